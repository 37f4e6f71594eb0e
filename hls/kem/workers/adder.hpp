// Adds a product, or its inverse NTT, to the polynomial that waits for it.
#pragma once
#include "../../kernels/modular.hpp"
#include "../../kernels/stream/cursor.hpp"
#include "../program/steps.hpp"
#include "streams.hpp"

namespace kem {

template <class Config>
void adder(hls::stream<AddStep>& steps, BeatsOf<Config>& transformed_addends,
           BeatsOf<Config>& products, BeatsOf<Config>& addends, BeatsOf<Config>& inverses,
           BeatsOf<Config>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Ring = typename Config::Ring;
  constexpr int L = Config::lanes;
  static Cursor<AddStep, kBeatsOf<Config>> cursor;
#pragma HLS reset variable=cursor
  if (!cursor.busy) return cursor.load(steps);

  const Term kind = cursor.step.term;
  auto sum = Beat<Ring, L>::zero();
  auto term = Beat<Ring, L>::zero();
  if (kind >= Term::inverse_ntt) {
    sum = addends.read();
    term = inverses.read();
  } else {
    sum = transformed_addends.read();
    if (kind == Term::product) term = products.read();
  }
  for (int i = 0; i < L; ++i) {
    sum.lane[i] = Modular<Ring>::add_or_subtract(sum.lane[i], term.lane[i],
                                                 kind == Term::negated_inverse_ntt);
  }
  out.write(sum);
  cursor.advance();
}

}  // namespace kem
