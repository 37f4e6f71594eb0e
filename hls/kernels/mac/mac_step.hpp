// What both forms of the multiply-accumulate kernel use.
#pragma once
#include "../policies/memory.hpp"
#include "../policies/pointwise.hpp"
#include "../policies/twiddles.hpp"
#include "../stream/cursor.hpp"

namespace kem {

struct MacStep {
  uint8_t count;    // polynomials in the row
  bool new_vector;  // take the vector from its stream, and keep it for the next rows
  bool no_row;      // only do that

  static constexpr MacStep row_by_kept_vector(int count) {
    MacStep step{};
    step.count = count;
    return step;
  }
  static constexpr MacStep row_by_new_vector(int count) {
    MacStep step = row_by_kept_vector(count);
    step.new_vector = true;
    return step;
  }
  static constexpr MacStep load_vector(int count) {
    MacStep step = row_by_new_vector(count);
    step.no_row = true;
    return step;
  }
};

// This RAM has a name of its own, to be found in each compiler's reports.
template <class T, int WORDS, class Id, class Policy, Storage = Policy::vector_ram>
struct KeptVector {
  static auto& contents() {
#pragma HLS inline
    static T kept_vector[WORDS];
#pragma HLS aggregate variable=kept_vector compact=bit
#pragma HLS array_partition variable=kept_vector type=cyclic factor=Policy::vector_banks
#pragma HLS bind_storage variable=kept_vector type=ram_s2p impl=bram
#pragma HLS reset variable=kept_vector off
    return kept_vector;
  }
};

template <class T, int WORDS, class Id, class Policy>
struct KeptVector<T, WORDS, Id, Policy, Storage::lutram> {
  static auto& contents() {
#pragma HLS inline
    static T kept_vector[WORDS];
#pragma HLS aggregate variable=kept_vector compact=bit
#pragma HLS array_partition variable=kept_vector type=cyclic factor=Policy::vector_banks
#pragma HLS bind_storage variable=kept_vector type=ram_s2p impl=lutram
#pragma HLS reset variable=kept_vector off
    return kept_vector;
  }
};

template <class Ring>
struct GammaPowers {
  static constexpr int size = Ring::n / 2;
  static constexpr int runs = 1;
  static constexpr int at(int i) { return Ring::gamma(i); }
};

template <class Ring, int L>
Pair<Ring> pair_at(const Beat<Ring, L>& beat, int lane) {
#pragma HLS inline
  return {{beat.lane[lane]}, {beat.lane[lane + 1]}};
}

template <class Ring, int L>
void set_pair(Beat<Ring, L>& beat, int lane, Pair<Ring> pair) {
#pragma HLS inline
  beat.lane[lane] = pair.even.value;
  beat.lane[lane + 1] = pair.odd.value;
}

}  // namespace kem
