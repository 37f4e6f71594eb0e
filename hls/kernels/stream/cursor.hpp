// A process's place in its stream of steps.
#pragma once
#include "../types.hpp"

namespace kem {

// A step covers `step.count` items, from 1 to MAX_COUNT, and an item takes TURNS firings.
// Loading a step has a firing to itself: so no firing both writes a result and waits for the next
// step, and no FIFO output decides the next read.
template <class Step, int TURNS, int MAX_COUNT = 1>
struct Cursor {
  using Turn = UpTo<uint64_t{TURNS} * MAX_COUNT - 1>;

  Step step;
  Turn turn;
  Turn final_turn;
  bool busy;

  void load(hls::stream<Step>& steps) {
#pragma HLS inline
    step = steps.read();
    turn = 0;
    final_turn = step.count * TURNS - 1;
    busy = true;
  }

  bool at_end() const {
#pragma HLS inline
    return turn == (MAX_COUNT == 1 ? Turn(TURNS - 1) : final_turn);
  }

  void advance() {
#pragma HLS inline
    busy = !at_end();
    ++turn;
  }
};

}  // namespace kem
