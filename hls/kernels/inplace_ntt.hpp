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
#include <algorithm>

#include "ntt/bank_walk.hpp"
#include "ntt/butterfly.hpp"
#include "policies/memory.hpp"
#include "policies/twiddles.hpp"

namespace kem {

// A transform's progress, and what each firing does.
template <class Ring, int L, class Id, class Policy>
class InPlace {
  struct Arithmetic : Policy {
    static constexpr Reduction reduction =
        Policy::reduction == Reduction::mixed ? Reduction::barrett : Policy::reduction;
  };
  using Butterfly = UnifiedButterfly<Ring, Arithmetic>;
  static constexpr int kDegree = Ring::degree;
  static constexpr int kBanks = 2 * Policy::butterflies / kDegree;
  static constexpr int kMerged = Policy::merged_layers;
  using Walk = BankWalk<Ring::layers, kBanks, kMerged, L / kDegree>;
  using Index = UpTo<Walk::kWords - 1>;
  using Cell = Lanes<UpTo<Butterfly::kMost>, kDegree>;

  // A pass ends with a pause if the next would else overtake a pipeline of kStages.
  static constexpr int kStages = 12 * kMerged;
  static constexpr int kReuse = std::min(Walk::soonest_reuse(false), Walk::soonest_reuse(true));
  static constexpr int kPause = kReuse < kStages ? kStages - kReuse : 0;
  static_assert(kReuse > 0, "each pass must visit each word once, with no two in a bank");

 public:
  // Vitis resets no private member.
  UpTo<Walk::kUnload> pass;
  UpTo<Ring::n / L + kPause - 1> time;

  bool loads() const {
#pragma HLS inline
    return pass == 0 && !pauses();
  }
  bool unloads() const {
#pragma HLS inline
    return pass == Walk::kUnload;
  }

  // Returns whether the transform goes on.
  bool advance() {
#pragma HLS inline
    const bool ends = unloads() && time == Walk::firings(0) - 1;
    const bool turns = ends || (Walk::transfers(pass) ? time == Walk::firings(0) + kPause - 1
                                                      : time == Walk::firings(1) + kPause - 1);
    time = turns ? 0 : time.to_uint() + 1;
    if (turns) pass = ends ? 0 : pass.to_uint() + 1;
    return !ends;
  }

  // Takes a beat if it loads, and gives one if it unloads.
  Beat<Ring, L> fire(bool inverse, const Beat<Ring, L>& beat) const {
#pragma HLS inline
    auto& words = Banks<Cell, kBanks, Walk::kWords / kBanks, Policy::ntt_ram, InPlace>::contents();
#pragma HLS dependence variable=words type=inter direction=RAW dependent=true distance=(kReuse + kPause)
    Index index[kBanks];             // by place
    UpTo<kBanks - 1> place[kBanks];  // by bank
    Cell fetched[kBanks];            // by bank
    Cell cells[kBanks];              // by place
#pragma HLS array_partition variable=index type=complete
#pragma HLS array_partition variable=place type=complete
#pragma HLS array_partition variable=fetched type=complete
#pragma HLS array_partition variable=cells type=complete
    locate(inverse, index, place);

    for (int bank = 0; bank < kBanks; ++bank) {
      fetched[bank] = Cell::zero();
      if (pass != 0 && uses(place[bank])) fetched[bank] = words[bank][row(index[place[bank]])];
    }
    for (int i = 0; i < kBanks; ++i) cells[i] = fetched[Walk::bank(index[i])];
    auto unloaded = Lanes<UpTo<Butterfly::kMost>, L>::zero();
    for (int i = 0; i < L; ++i) unloaded.lane[i] = cells[i / kDegree].lane[i % kDegree].to_uint();

    for (int k = 0; k < kMerged; ++k) layer(inverse, k, index, cells);
    for (int i = 0; i < L; ++i) {
      if (pass == 0) cells[i / kDegree].lane[i % kDegree] = beat.lane[i];
    }
    for (int bank = 0; bank < kBanks; ++bank) {
      const Cell cell = cells[place[bank]];
      if (!unloads() && uses(place[bank])) words[bank][row(index[place[bank]])] = cell;
    }
    return settled<Ring, Butterfly::kMost>(unloaded);
  }

 private:
  struct Zetas {
    static constexpr int size = 2 * Walk::kWords;
    static constexpr int runs = 2;  // forward, then inverse
    static constexpr int at(int i) {
      const int zeta = Ring::zeta(i % Walk::kWords);
      return i < Walk::kWords ? zeta : Ring::power(2 * zeta, Ring::q - 2);
    }
  };

  bool pauses() const {
#pragma HLS inline
    return kPause != 0 && time >= Walk::firings(pass);
  }
  bool uses(unsigned place) const {
#pragma HLS inline
    return !pauses() && (place < L / kDegree || !Walk::transfers(pass));
  }
  unsigned looked_up(bool inverse, int column) const {
#pragma HLS inline
    return Rom<typename Walk::Table>::at(column * Walk::kRows + 2 * pass.to_uint() +
                                         (inverse ? 1 : 0));
  }
  static unsigned row(unsigned index) { return index / kBanks; }

  void locate(bool inverse, Index (&index)[kBanks], UpTo<kBanks - 1> (&place)[kBanks]) const {
#pragma HLS inline
    const unsigned below = looked_up(inverse, Walk::kBankBits);
    for (int i = 0; i < kBanks; ++i) {
      index[i] = Walk::first_index(Walk::transfers(pass), below, time);
      for (int k = 0; k < Walk::kBankBits; ++k) index[i] ^= (i >> k & 1) << looked_up(inverse, k);
    }
    for (unsigned bank = 0; bank < kBanks; ++bank) {
      place[bank] = 0;
      for (int i = 1; i < kBanks; ++i) place[bank] |= Walk::bank(index[i]) == bank ? i : 0;
    }
  }

  // Row k of the butterflies. The last pass may have no layer left for it.
  void layer(bool inverse, int k, const Index (&index)[kBanks], Cell (&cells)[kBanks]) const {
#pragma HLS inline
    static constexpr Twiddles<Ring, Arithmetic, Zetas, typename Butterfly::Multiplier> zetas{};
    const bool idles = k > (Ring::layers - 1) % kMerged && pass == Walk::kUnload - 1;
    for (int i = 0; i < kBanks; ++i) {
      if ((i >> k & 1) != 0) continue;
      const Index group = (Walk::kWords + index[i].to_uint()) / 2 >> looked_up(inverse, k);
      const auto zeta = zetas.at((inverse ? Walk::kWords : 0) + group.to_uint());
      for (int lane = 0; lane < kDegree; ++lane) {
        auto& x = cells[i].lane[lane];
        auto& y = cells[i + (1 << k)].lane[lane];
        const auto results = Butterfly::of(inverse, zeta, {x}, {y});
        if (idles) continue;
        x = results.lane[0];
        y = results.lane[1];
      }
    }
  }
};

// For each direction, true for the inverse, transforms a polynomial.
template <class Ring, int L, class Id = void, class Policy = DefaultPolicy>
void inplace_transform(hls::stream<bool>& directions, hls::stream<Beat<Ring, L>>& in,
                       hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static InPlace<Ring, L, Id, Policy> engine;
  static bool busy = false;
  static bool inverse = false;
#pragma HLS reset variable=engine
#pragma HLS reset variable=busy
  if (!busy) {
    inverse = directions.read();
    busy = true;
    return;
  }

  auto beat = Beat<Ring, L>::zero();
  if (engine.loads()) beat = in.read();
  beat = engine.fire(inverse, beat);
  if (engine.unloads()) out.write(beat);
  busy = engine.advance();
}

// In one direction, so half of each butterfly falls away.
template <class Ring, int L, bool INVERSE, class Id = void, class Policy = DefaultPolicy>
void inplace_one_way(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  struct Instance;
  static InPlace<Ring, L, Instance, Policy> engine;
#pragma HLS reset variable=engine
  auto beat = Beat<Ring, L>::zero();
  if (engine.loads()) beat = in.read();
  beat = engine.fire(INVERSE, beat);
  if (engine.unloads()) out.write(beat);
  engine.advance();
}

}  // namespace kem
