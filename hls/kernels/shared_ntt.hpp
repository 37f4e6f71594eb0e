// One pipeline of two lanes for both the NTT and its inverse.
//
// The inverse also uses the forward butterfly, so no butterfly has a multiplexer. It is a cyclic
// transform by decimation in time, after which coefficient i of each half is multiplied by
// zeta^-i / 2^layers. Only the twiddles and the commutators' delays depend on the direction.
#pragma once
#include "cursor.hpp"
#include "ntt.hpp"
#include "rom.hpp"

namespace kem {

struct TransformStep {
  uint8_t count;  // one polynomial
  bool inverse;
};

namespace shared_detail {

template <class Ring>
constexpr int zeta_to_the_minus(int exponent) {
  return Ring::power(Ring::zeta(1 << (Ring::layers - 1)), (2 << Ring::layers) - exponent);
}

// Chooses between two delays, of which one may be zero.
template <class Ring, int FORWARD, int INVERSE, class Id>
Flight<Ring, 2> exchange(const Flight<Ring, 2>& in, bool inverse) {
#pragma HLS inline
  constexpr int longer = FORWARD > INVERSE ? FORWARD : INVERSE;
  constexpr int shorter = FORWARD + INVERSE - longer;
  const bool is_short = inverse == (INVERSE < FORWARD);
  const bool bypasses = shorter == 0 && is_short;
  const Flight<Ring, 2> out =
      Commutator<Ring, 2, longer, Id, (shorter == 0 ? longer : shorter)>::pass(
          {in.beat, in.valid && !bypasses}, is_short);
  return bypasses ? in : out;
}

// Layers 1 to LAYER, each with the commutator that follows it.
template <class Ring, int LAYER, class Id, bool IN_BLOCK_RAM = false>
struct Layers {
  using Mod = Modular<Ring>;
  static constexpr int kTwiddles = 1 << (LAYER - 1);  // in either direction
  static constexpr int kDegree = Ring::n >> Ring::layers;

  struct Twiddles {
    uint32_t words[2 * kTwiddles];  // forward, then inverse
    constexpr Twiddles() : words{} {
      for (int i = 0; i < kTwiddles; ++i) {
        words[i] = Mod::factor(Ring::zeta(kTwiddles + i));
        words[kTwiddles + i] =
            Mod::factor(zeta_to_the_minus<Ring>((i << Ring::layers) / kTwiddles));
      }
    }
  };

  static Flight<Ring, 2> pass(const Flight<Ring, 2>& in, bool inverse) {
#pragma HLS inline
    static UpTo<Ring::n / 2 - 1> time = 0;
#pragma HLS reset variable=time
    Flight<Ring, 2> flight = Layers<Ring, LAYER - 1, Id>::pass(in, inverse);

    // Forward, a twiddle belongs to a group of butterflies. Inverse, to a place in every group.
    const unsigned group = time.to_uint() / (Ring::n >> LAYER);
    const unsigned place = time.to_uint() / kDegree % kTwiddles;
    const auto zeta = Rom<Twiddles, IN_BLOCK_RAM>::at(inverse ? kTwiddles + place : group);
    cooley_tukey<Ring>(zeta, flight.beat.lane[0], flight.beat.lane[1]);
    if (flight.valid) ++time;

    constexpr int next_inverse = LAYER == Ring::layers ? 0 : kDegree << (LAYER - 1);
    return exchange<Ring, (Ring::n / 2 >> LAYER), next_inverse, Layers>(flight, inverse);
  }
};

template <class Ring, class Id>
struct Layers<Ring, 0, Id, false> {
  static Flight<Ring, 2> pass(const Flight<Ring, 2>& in, bool inverse) {
#pragma HLS inline
    return exchange<Ring, 0, (Ring::n / 2 >> Ring::layers), Layers>(in, inverse);
  }
};

template <class Ring>
struct Twists {
  uint32_t of_residue[1 << Ring::layers];
  constexpr Twists() : of_residue{} {
    const int scale = Ring::power(1 << Ring::layers, Ring::q - 2);
    for (int i = 0; i < 1 << Ring::layers; ++i) {
      of_residue[i] = Modular<Ring>::factor(Ring::multiply(zeta_to_the_minus<Ring>(i), scale));
    }
  }
};

}  // namespace shared_detail

// Orders are those of `transform`. The pipeline drains before it changes direction.
template <class Ring, class Id = void, bool LAST_TWIDDLES_IN_BLOCK_RAM = false>
void shared_transform(hls::stream<TransformStep>& steps, hls::stream<Beat<Ring, 2>>& forward_in,
                      hls::stream<Beat<Ring, 2>>& forward_out,
                      hls::stream<Beat<Ring, 2>>& inverse_in,
                      hls::stream<Beat<Ring, 2>>& inverse_out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  constexpr int beats = Ring::n / 2;
  static constexpr shared_detail::Twists<Ring> twists{};
  static Cursor<TransformStep, beats> cursor;
  static UpTo<beats - 1> draining = 0;
  static UpTo<beats - 1> out_time = 0;
  static bool is_inverse = false;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=draining
#pragma HLS reset variable=out_time

  const bool empty = draining == 0;
  const bool inverse = is_inverse;
  Flight<Ring, 2> flight{Beat<Ring, 2>::zero(), false};
  if (!cursor.busy) {
    if (empty || !steps.empty()) cursor.load(steps);
  } else if (cursor.step.inverse != inverse) {
    if (empty) is_inverse = !inverse;
  } else if (inverse) {
    flight.valid = empty || !inverse_in.empty();
    if (flight.valid) flight.beat = inverse_in.read();
  } else {
    flight.valid = empty || !forward_in.empty();
    if (flight.valid) flight.beat = forward_in.read();
  }
  if (flight.valid) cursor.advance();
  draining = flight.valid ? beats - 1 : empty ? 0 : draining.to_int() - 1;

  flight = shared_detail::Layers<Ring, Ring::layers, Id, LAST_TWIDDLES_IN_BLOCK_RAM>::pass(flight,
                                                                                           inverse);
  if (!flight.valid) return;
  if (inverse) {
    for (int i = 0; i < 2; ++i) {
      const unsigned residue = (i * beats + out_time.to_uint()) / (Ring::n >> Ring::layers);
      flight.beat.lane[i] =
          Modular<Ring>::multiply(flight.beat.lane[i], twists.of_residue[residue]);
    }
    inverse_out.write(flight.beat);
  } else {
    forward_out.write(flight.beat);
  }
  ++out_time;
}

}  // namespace kem
