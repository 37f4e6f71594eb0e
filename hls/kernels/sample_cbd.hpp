// SamplePolyCBD (FIPS 203 Algorithm 8): 8 eta words of PRF output become a polynomial.
#pragma once
#include "stream/bit_stream.hpp"
#include "stream/cursor.hpp"

namespace kem {

struct CbdStep {
  uint8_t count;  // one polynomial
  uint8_t eta;
};

// Coefficients in [-eta, eta], not yet taken modulo q.
template <class Etas, int L>
using Noise = Lanes<ap_int<bits_for(Etas::largest()) + 1>, L>;

// Lines 3 to 5, for L coefficients, from the low 2 eta L bits.
template <class Etas, int L>
Noise<Etas, L> centered_binomial(ap_uint<2 * L * Etas::largest()> bits, unsigned chosen_eta) {
#pragma HLS inline
  constexpr int max_eta = Etas::largest();
  auto noise = Noise<Etas, L>::zero();
  for (int i = 0; i < L; ++i) {
    ap_uint<max_eta> x = 0;
    ap_uint<max_eta> y = 0;
    for (int choice = 0; choice < Etas::size; ++choice) {
      const int eta = Etas::at(choice);
      if (choice != 0 && static_cast<int>(chosen_eta) != eta) continue;
      x = bits.range(2 * i * eta + eta - 1, 2 * i * eta);
      y = bits.range(2 * i * eta + 2 * eta - 1, 2 * i * eta + eta);
    }
    int sum = 0;
    for (int j = 0; j < max_eta; ++j) sum += static_cast<int>(x[j]) - static_cast<int>(y[j]);
    noise.lane[i] = sum;
  }
  return noise;
}

template <class Ring, int L, class Etas, class Id = void>
void sample_cbd(hls::stream<CbdStep>& steps, hls::stream<Word>& in,
                hls::stream<Noise<Etas, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Reader = BitReader<2 * L, Etas::largest()>;
  static Cursor<CbdStep, Ring::n / L> cursor;
  static Reader reader;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=reader
  if (!cursor.busy) return cursor.load(steps);

  typename Reader::Group bits = 0;
  if (!reader.read(in, cursor.step.eta, bits)) return;
  out.write(centered_binomial<Etas, L>(bits, cursor.step.eta));
  cursor.advance();
}

}  // namespace kem
