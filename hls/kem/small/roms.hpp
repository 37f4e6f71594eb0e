// Every job's program, as the tables that the sequencer reads.
#pragma once
#include "../workers/ingest.hpp"
#include "program.hpp"

namespace kem {
namespace small {

template <class Config>
constexpr Program program_for(int number) {
  const auto operation = static_cast<Operation>(number / kSchemeCodes);
  Program p(Config::set(scheme_of<Config>(number)));
  if (operation == Operation::keygen) {
    Config::Schedule::keygen(p);
  } else if (operation == Operation::encaps) {
    Config::Schedule::encaps(p);
  } else if (operation == Operation::decaps) {
    Config::Schedule::decaps(p);
  } else {
    p.answer_with_properties();
  }
  p.end_job();
  return p;
}

// The moves of all programs differ mostly in their address and their suffix. The rest of a move is
// its *form*, of which there are few. So a row takes 18 bits, and all fit half a block RAM.
constexpr int kRows = 1024;
constexpr int kForms = 128;

struct Row {
  uint8_t form;
  uint8_t seed;  // the address, in seeds
  uint8_t suffix;
};

// The rows of one program.
struct Extent {
  uint16_t first;
  uint16_t last;
};

template <class Config>
struct Listing {
  Row rows[kRows];
  Move forms[kForms];
  Extent extents[kPrograms];
  uint64_t keys[kForms];
  int form_count;

  // A number that is no job has the rows of identify, which are the first.
  constexpr Listing() : rows{}, forms{}, extents{}, keys{}, form_count(0) {
    uint16_t row = 0;
    for (int number = 0; number < kPrograms; ++number) {
      extents[number] = extents[0];
      if (number != 0 && (number < kSchemeCodes || !is_scheme(number % kSchemeCodes))) continue;
      const Program program = program_for<Config>(number);
      extents[number].first = row;
      for (int i = 0; i < program.moves.size; ++i) rows[row++] = row_of(program.moves.steps[i]);
      extents[number].last = row - 1;
    }
    // Forms that are never used repeat others, which makes their table smaller.
    for (int i = form_count; i < kForms; ++i) forms[i] = forms[i - kForms / 2];
  }

 private:
  constexpr Row row_of(Move move) {
    Row row{0, static_cast<uint8_t>(move.at / kSeedWords), move.suffix};
    keys[form_count] = move.form();
    while (keys[row.form] != keys[form_count]) ++row.form;
    if (row.form == form_count) forms[form_count++] = move;
    return row;
  }
};

template <class Config>
struct Roms {
  static constexpr Listing<Config> listing{};

  template <class T, int SIZE, T (Listing<Config>::*PART)[SIZE]>
  struct Part {
    T words[SIZE];
    constexpr Part() : words{} {
      for (int i = 0; i < SIZE; ++i) words[i] = (listing.*PART)[i];
    }
  };
  using Rows = Rom<Part<Row, kRows, &Listing<Config>::rows>, /*IN_BLOCK_RAM=*/true>;
  using Forms = Rom<Part<Move, kForms, &Listing<Config>::forms>>;
  using Extents = Rom<Part<Extent, kPrograms, &Listing<Config>::extents>>;

  // The passes depend on the operation and k alone.
  struct PassTable {
    Pass words[kOperations * kMaxK * kMaxSteps];

    constexpr PassTable() : words{} {
      for (int i = kMaxK; i < kOperations * kMaxK; ++i) {
        // A code that is no scheme never runs. Repeating its neighbour makes the table smaller.
        const int code = i % kMaxK == 0 ? 1 : i % kMaxK;
        const Program program = program_for<Config>(i / kMaxK * kSchemeCodes + code);
        for (int row = 0; row < program.passes.size; ++row) {
          words[i * kMaxSteps + row] = program.passes.steps[row];
        }
      }
    }
  };
  using Passes = Rom<PassTable>;
};

}  // namespace small
}  // namespace kem
