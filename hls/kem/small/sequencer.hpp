// Plays a job's program: the mover's moves, and beside them the arithmetic's passes.
//
// The queue of passes holds a whole job's, so only the mover sets the pace. A job has fewer passes
// than moves at every point, so no move waits for a pass that is yet to be sent.
#pragma once
#include "../workers/sequencer.hpp"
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
    // Identify, and any refused job. These two counts come from the header.
    p.moves.add(Move::from(Source::request, 0));
    p.moves.add(Move::only(Duty::send_properties));
  }
  p.end_job();
  return p;
}

constexpr int kMoveRows = 1024;

// The rows of MoveRom that one program has.
struct Rows {
  uint16_t first;
  uint16_t last;
};

// The moves of every program, one after another. Identify's are the first.
template <class Config>
struct MoveRom {
  Move words[kMoveRows];
  Rows rows[kPrograms];

  constexpr MoveRom() : words{}, rows{} {
    uint16_t row = 0;
    for (int number = 0; number < kPrograms; ++number) {
      rows[number] = rows[0];
      if (number != 0 && (number < kSchemeCodes || !is_scheme(number % kSchemeCodes))) continue;
      const Program program = program_for<Config>(number);
      rows[number].first = row;
      for (int i = 0; i < program.moves.size; ++i) words[row++] = program.moves.steps[i];
      rows[number].last = row - 1;
    }
  }
};

template <class Config>
struct RowsRom {
  Rows words[kPrograms];

  constexpr RowsRom() : words{} {
    const MoveRom<Config> rom{};
    for (int i = 0; i < kPrograms; ++i) words[i] = rom.rows[i];
  }
};

// The passes depend on the operation and k alone.
template <class Config>
struct PassRom {
  Pass words[kOperations * kMaxK * kMaxSteps];

  constexpr PassRom() : words{} {
    for (int i = kMaxK; i < kOperations * kMaxK; ++i) {
      // A code that is no scheme never runs. Repeating its neighbour makes the ROM smaller.
      const int code = i % kMaxK == 0 ? 1 : i % kMaxK;
      const Program program = program_for<Config>(i / kMaxK * kSchemeCodes + code);
      for (int row = 0; row < program.passes.size; ++row) {
        words[i * kMaxSteps + row] = program.passes.steps[row];
      }
    }
  }
};

// What the sequencer needs of a header.
struct Order {
  Rows rows;
  UpTo<kOperations * kMaxK - 1> passes;  // their place in PassRom
  uint16_t request_words;
  uint16_t reply_words;
};

template <class Config>
Order order_for(const Header& header, Status status) {
#pragma HLS inline
  const Operation operation = status == Status::ok ? header.operation : Operation::identify;
  const unsigned number = program_number(operation, header.scheme);
  const unsigned passes = number / kSchemeCodes * kMaxK + number % kMaxK;
  return {Rom<RowsRom<Config>>::at(number), passes, header.request_words, header.reply_words};
}

template <class Config>
void sequencer(hls::stream<Order>& orders, hls::stream<Move>& mover,
               hls::stream<Pass>& arithmetic) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Order order;
  static UpTo<kMoveRows - 1> row = 0;
  static UpTo<kMaxSteps - 1> pass = 0;  // stops at the last, which no job has
  static bool busy = false;
#pragma HLS reset variable=busy
  if (!busy) {
    const Order given = orders.read();
    order = given;
    row = given.rows.first;
    pass = 0;
    busy = true;
    return;
  }

  Move move = Rom<MoveRom<Config>, /*IN_BLOCK_RAM=*/true>::at(row);
  if (row == 0) move.count = order.request_words;
  if (row == 1) move.count = order.reply_words;
  issue(mover, move);
  issue(arithmetic, Rom<PassRom<Config>>::at((order.passes, pass)));
  busy = row != order.rows.last;
  ++row;
  if (pass != kMaxSteps - 1) ++pass;
}

}  // namespace small
}  // namespace kem
