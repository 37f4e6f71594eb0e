// Plays a job's program: the mover's moves, and beside them the arithmetic's passes.
//
// The queue of passes holds a whole job's, so only the mover sets the pace. A program has more
// moves than passes at every point, so no move waits for a pass that is yet to be sent.
#pragma once
#include "../workers/sequencer.hpp"
#include "roms.hpp"

namespace kem {
namespace small {

// Where a program is in the tables.
struct Bookmark {
  UpTo<kRows - 1> first_row;
  UpTo<kRows - 1> last_row;
  UpTo<kOperations * kMaxK - 1> passes;
};

// The reply of identify, or of a refused job.
struct Answer {
  uint16_t words;
  Status status;
};

// Identify runs with the header's counts, and so does a refused job, which has the same program.
struct Order {
  Bookmark program;
  bool only_identifies;
  uint16_t request_words;
  Answer answer;
};

template <class Config>
Order order_for(const Header& header, Status status) {
#pragma HLS inline
  const Operation operation = status == Status::ok ? header.operation : Operation::identify;
  const unsigned number = program_number(operation, header.scheme);
  const Extent rows = Roms<Config>::Extents::at(number);
  return {{rows.first, rows.last, number / kSchemeCodes * kMaxK + number % kMaxK},
          number < kSchemeCodes,
          header.request_words,
          {header.reply_words, status}};
}

template <class Config>
void sequencer(hls::stream<Order>& orders, hls::stream<Move>& mover,
               hls::stream<uint16_t>& words_to_skip, hls::stream<Answer>& answers,
               hls::stream<Pass>& arithmetic) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Bookmark rest;                 // of the program
  static UpTo<kMaxSteps - 1> pass = 0;  // stops at the last, which no job has
  static bool busy = false;
#pragma HLS reset variable=busy
  if (!busy) {
    const Order order = orders.read();
    if (order.only_identifies) {
      words_to_skip.write(order.request_words);
      answers.write(order.answer);
    }
    rest = order.program;
    pass = 0;
    busy = true;
    return;
  }

  const Row row = Roms<Config>::Rows::at(rest.first_row);
  Move move = Roms<Config>::Forms::at(row.form);
  move.at = row.seed * kSeedWords;
  move.suffix = row.suffix;
  mover.write(move);
  if (pass != kMaxSteps - 1) {
    arithmetic.write(Roms<Config>::Passes::at((rest.passes, pass)));
    ++pass;
  }

  busy = rest.first_row != rest.last_row;
  ++rest.first_row;
}

}  // namespace small
}  // namespace kem
