// NTT and its inverse in place, on a few unified butterflies. By default this is the architecture
// of Xing & Li (TCHES 2021(2), sections 3.1, 3.2 and 3.4):
//
// - A word is an even coefficient and the next. Word i is at address i / 2 of one of two RAMs of
//   64 x 24 bits, chosen by the parity of i's bits. Each has a read port and a write port.
// - In each cycle two words are read, pass two butterflies with one twiddle, and go back to where
//   they came from. A butterfly has one 12 x 12 multiplier and a shift-and-add Barrett reduction.
//   The inverse halves both results in each layer: the sum by an adder, the product by its twiddle.
// - One ROM of 256 x 12 bits has FIPS 203's zetas, and then half the inverse of each. It and the
//   RAMs are in LUTs, unless `ntt_ram` puts the RAMs in block RAM as they do.
// - A transform takes 1 cycle for its direction, 128 to load, 7 x 64 = 448 for the layers, and 128
//   to unload, all in natural order. A word is read at least 32 cycles after it was written, so no
//   layer waits for the pipeline. One transform does not overlap the next.
//
// More `butterflies` take as many banks. With `merged_layers`, their results go through further
// rows of butterflies before they are stored (Greconici), which takes no more banks.
#pragma once
#include "ntt/inplace_engine.hpp"

namespace kem {

// For each direction, true for the inverse, transforms a polynomial.
template <class Ring, int L, class Id = void, class Policy = DefaultPolicy>
void inplace_transform(hls::stream<bool>& directions, hls::stream<Beat<Ring, L>>& in,
                       hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Engine = InPlace<Ring, L, Id, Policy>;
  auto& banks = Engine::Memory::contents();
  static Engine engine;
  static bool busy = false;
  static bool inverse = false;
#pragma HLS dependence variable=banks type=inter direction=RAW dependent=true distance=Engine::kDistance
#pragma HLS reset variable=engine
#pragma HLS reset variable=busy
  if (!busy) {
    inverse = directions.read();
    busy = true;
    return;
  }

  auto beat = Beat<Ring, L>::zero();
  if (engine.loads()) beat = in.read();
  beat = engine.fire(banks, inverse, beat);
  if (engine.unloads()) out.write(beat);
  busy = engine.advance();
}

// In one direction, so half of each butterfly falls away.
template <class Ring, int L, bool INVERSE, class Id = void, class Policy = DefaultPolicy>
void inplace_one_way(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  struct Instance;
  using Engine = InPlace<Ring, L, Instance, Policy>;
  auto& banks = Engine::Memory::contents();
  static Engine engine;
#pragma HLS dependence variable=banks type=inter direction=RAW dependent=true distance=Engine::kDistance
#pragma HLS reset variable=engine
  auto beat = Beat<Ring, L>::zero();
  if (engine.loads()) beat = in.read();
  beat = engine.fire(banks, INVERSE, beat);
  if (engine.unloads()) out.write(beat);
  engine.advance();
}

}  // namespace kem
