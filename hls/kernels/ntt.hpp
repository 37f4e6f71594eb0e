// NTT and its inverse (FIPS 203 Algorithms 9 and 10) as feed-forward pipelines: L / 2 butterflies
// for each layer, a beat in every cycle, and no gap between polynomials.
#pragma once
#include "commutator.hpp"
#include "modular.hpp"
#include "reorder.hpp"

namespace kem {

enum class Direction : uint8_t { forward, inverse };

template <class Ring>
void cooley_tukey(typename Modular<Ring>::Factor zeta, Coeff<Ring>& x, Coeff<Ring>& y) {
#pragma HLS inline
  const Coeff<Ring> t = Modular<Ring>::multiply(y, zeta);
  y = Modular<Ring>::subtract(x, t);
  x = Modular<Ring>::add(x, t);
}

// One pass of the algorithms' outer loop. LEN is their `len`.
template <class Ring, int L, Direction DIRECTION, int LEN, class Id>
struct NttLayer {
  using Mod = Modular<Ring>;
  static constexpr bool kForward = DIRECTION == Direction::forward;
  static constexpr int kGroups = Ring::n / (2 * LEN);
  static constexpr int kStride = LEN < L ? LEN : L / 2;  // between the lanes of a butterfly
  // The inverse's last layer also divides by 2^layers (Algorithm 10, line 14).
  static constexpr bool kScales = !kForward && kGroups == 1;

  struct Twiddles {
    uint32_t of_group[kGroups];
    constexpr Twiddles() : of_group{} {
      const int scale = kScales ? Ring::power(1 << Ring::layers, Ring::q - 2) : 1;
      for (int group = 0; group < kGroups; ++group) {
        const int zeta = Ring::zeta(kForward ? kGroups + group : 2 * kGroups - 1 - group);
        of_group[group] = Mod::factor(Ring::multiply(zeta, scale));
      }
    }
  };

  static void butterfly(typename Mod::Factor zeta, Coeff<Ring>& x, Coeff<Ring>& y) {
#pragma HLS inline
    if (kForward) {
      cooley_tukey<Ring>(zeta, x, y);
    } else {
      const Coeff<Ring> sum = Mod::add(x, y);
      y = Mod::multiply(Mod::subtract(y, x), zeta);
      x = kScales ? Mod::template divide_by_power_of_two<Ring::layers>(sum) : sum;
    }
  }

  static Flight<Ring, L> pass(Flight<Ring, L> flight) {
#pragma HLS inline
    using Exchange = Commutator<Ring, L, LEN / L, NttLayer>;
    static constexpr Twiddles twiddles{};
    static UpTo<Ring::n / L - 1> time = 0;
#pragma HLS reset variable=time

    if (!kForward) flight = Exchange::pass(flight);
    for (int i = 0; i < L; ++i) {
      const unsigned group = (time.to_uint() * L + i) / (2 * LEN);
      if (i / kStride % 2 == 0) {
        butterfly(twiddles.of_group[group], flight.beat.lane[i], flight.beat.lane[i + kStride]);
      }
    }
    if (flight.valid) ++time;
    if (kForward) flight = Exchange::pass(flight);
    return flight;
  }
};

// The first COUNT layers.
template <class Ring, int L, Direction DIRECTION, int COUNT, class Id>
struct NttLayers {
  static Flight<Ring, L> pass(const Flight<Ring, L>& flight) {
#pragma HLS inline
    constexpr int depth = DIRECTION == Direction::forward ? COUNT : Ring::layers + 1 - COUNT;
    return NttLayer<Ring, L, DIRECTION, (Ring::n >> depth), Id>::pass(
        NttLayers<Ring, L, DIRECTION, COUNT - 1, Id>::pass(flight));
  }
};

template <class Ring, int L, Direction DIRECTION, class Id>
struct NttLayers<Ring, L, DIRECTION, 0, Id> {
  static Flight<Ring, L> pass(const Flight<Ring, L>& flight) {
#pragma HLS inline
    return flight;
  }
};

// The NTT domain is in natural order, and the other side in the paired order of reorder.hpp.
template <class Ring, int L, Direction DIRECTION, class Id>
void transform(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  // The commutators' tails add up to this many firings. After them the process may block.
  constexpr int drain_firings = Ring::n / L - 1;
  static UpTo<drain_firings> draining = 0;
#pragma HLS reset variable=draining

  Flight<Ring, L> flight{Beat<Ring, L>::zero(), draining == 0 || !in.empty()};
  if (flight.valid) {
    flight.beat = in.read();
    draining = drain_firings;
  } else {
    --draining;
  }
  flight = NttLayers<Ring, L, DIRECTION, Ring::layers, Id>::pass(flight);
  if (flight.valid) out.write(flight.beat);
}

// Natural order in and out. Give each instance its own Id.
template <class Ring, int L, class Id = void>
void ntt(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline
  hls_thread_local hls::stream<Beat<Ring, L>> ntt_paired;
#pragma HLS stream variable=ntt_paired depth=2
  Reorder<Ring, L, Id>::to_paired(in, ntt_paired);
  hls_thread_local hls::task ntt_layers(transform<Ring, L, Direction::forward, Id>, ntt_paired,
                                        out);
}

template <class Ring, int L, class Id = void>
void inverse_ntt(hls::stream<Beat<Ring, L>>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline
  hls_thread_local hls::stream<Beat<Ring, L>> intt_paired;
#pragma HLS stream variable=intt_paired depth=2
  hls_thread_local hls::task intt_layers(transform<Ring, L, Direction::inverse, Id>, in,
                                         intt_paired);
  Reorder<Ring, L, Id>::to_natural(intt_paired, out);
}

}  // namespace kem
