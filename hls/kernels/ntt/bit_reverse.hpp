// Moves coefficient i of a polynomial to the place whose index has i's bits in reverse order.
// A polynomial is stored whole and then sent, a beat in each firing.
#pragma once
#include "../policies/memory.hpp"
#include "../types.hpp"

namespace kem {

template <int BITS>
unsigned reversed(unsigned x) {
#pragma HLS inline
  unsigned result = 0;
  for (int i = 0; i < BITS; ++i) result |= (x >> i & 1) << (BITS - 1 - i);
  return result;
}

// A beat that enters shares the top bits of its indices, and one that leaves the bottom bits. So
// with the bank as the XOR of the two, either has a coefficient in each bank.
template <class Ring, int L, class Id = void>
void bit_reverse(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int beats = Ring::n / L;
  constexpr int lane_bits = bits_for(L - 1);
  constexpr int middle_bits = bits_for(beats - 1) - lane_bits;
  struct Instance;
  auto& words = Banks<Coeff<Ring>, L, beats, Storage::bram, Instance>::contents();
  static UpTo<2 * beats - 1> time = 0;
#pragma HLS reset variable=time

  const unsigned beat_number = time.to_uint() % beats;
  const unsigned top = beat_number >> middle_bits;
  Coeff<Ring> crossing[L];
#pragma HLS array_partition variable=crossing type=complete
  if (time < beats) {
    const Beat<Ring, L> beat = in.read();
    for (int i = 0; i < L; ++i) crossing[i] = beat.lane[i];
    for (int bank = 0; bank < L; ++bank) words[bank][beat_number] = crossing[bank ^ top];
  } else {
    const unsigned bottom = reversed<lane_bits>(top);
    for (int bank = 0; bank < L; ++bank) {
      const unsigned row = (bank ^ bottom) << middle_bits | reversed<middle_bits>(beat_number);
      crossing[bank] = words[bank][row];
    }
    auto beat = Beat<Ring, L>::zero();
    for (int i = 0; i < L; ++i) beat.lane[i] = crossing[reversed<lane_bits>(i) ^ bottom];
    out.write(beat);
  }
  ++time;
}

}  // namespace kem
