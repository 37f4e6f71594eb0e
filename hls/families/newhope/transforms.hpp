// NewHope's transforms. Its two rings have unrelated roots, so each has its own pipelines.
//
// Its NTT domain is in the natural order of the roots, and its noise is taken to be bit-reversed
// already. Ours is the other way about, which a bit reversal on each such side makes up for.
#pragma once
#include "../../kem/workers/fork.hpp"
#include "../../kernels/ntt.hpp"
#include "../../kernels/ntt/bit_reverse.hpp"

namespace kem {
namespace newhope {

using SmallRing = Ring<512, 12289, 10968, 9>;
using LargeRing = Ring<1024, 12289, 7, 10>;

// A step is for one piece, and its count is the pieces that are transformed together.
constexpr uint8_t kUntransformed = 1;

template <class Config, class Whole>
struct Pipelines {
  using Beats = BeatsOf<Config>;
  static constexpr int L = Config::lanes;

  static void forward(Beats& in, Beats& out) {
#pragma HLS inline
    struct Before;
    struct After;
    hls_thread_local Beats ntt_ordered;
    hls_thread_local Beats ntt_reversed;
#pragma HLS stream variable=ntt_ordered depth=2
#pragma HLS stream variable=ntt_reversed depth=2
    hls_thread_local hls::task ntt_in_bit_reverse(bit_reverse<Whole, L, Before>, in, ntt_ordered);
    ntt<Whole, L, Config, Config>(ntt_ordered, ntt_reversed);
    hls_thread_local hls::task ntt_out_bit_reverse(bit_reverse<Whole, L, After>, ntt_reversed, out);
  }

  static void inverse(Beats& in, Beats& out) {
#pragma HLS inline
    hls_thread_local Beats intt_reversed;
#pragma HLS stream variable=intt_reversed depth=2
    hls_thread_local hls::task intt_in_bit_reverse(bit_reverse<Whole, L, Config>, in,
                                                   intt_reversed);
    inverse_ntt<Whole, L, Config, Config>(intt_reversed, out);
  }
};

// Pieces take one of two ways, and come back in their order.
template <class Config, class Ways>
struct Either {
  using Beats = BeatsOf<Config>;
  using Place = Cursor<ForkStep, kBeatsOf<Config>>;

  static void deal(hls::stream<ForkStep>& steps, Beats& in, hls::stream<ForkStep>& order,
                   Beats& first, Beats& second) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Place cursor;
#pragma HLS reset variable=cursor
    if (!cursor.busy) {
      cursor.load(steps);
      return order.write(cursor.step);
    }
    const auto beat = in.read();
    if (Ways::is_first(cursor.step)) {
      first.write(beat);
    } else {
      second.write(beat);
    }
    cursor.advance();
  }

  static void collect(hls::stream<ForkStep>& order, Beats& first, Beats& second, Beats& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Place cursor;
#pragma HLS reset variable=cursor
    if (!cursor.busy) return cursor.load(order);
    const auto beat = Ways::is_first(cursor.step) ? first.read() : second.read();
    out.write(beat);
    cursor.advance();
  }

  // `Ways` connects each way's two ends.
  template <class... More>
  static void connect(hls::stream<ForkStep>& steps, Beats& in, Beats& out, More&... more) {
#pragma HLS inline
    hls_thread_local hls::stream<ForkStep> way_steps;
    hls_thread_local Beats first_in;
    hls_thread_local Beats second_in;
    hls_thread_local Beats first_out;
    hls_thread_local Beats second_out;
#pragma HLS stream variable=way_steps depth=kMaxSteps
#pragma HLS stream variable=first_in depth=2
#pragma HLS stream variable=second_in depth=2
#pragma HLS stream variable=first_out depth=2
#pragma HLS stream variable=second_out depth=2
    hls_thread_local hls::task way_deal(deal, steps, in, way_steps, first_in, second_in);
    Ways::connect(first_in, first_out, second_in, second_out, more...);
    hls_thread_local hls::task way_collect(collect, way_steps, first_out, second_out, out);
  }
};

template <class Config>
struct Transforms {
  using Beats = BeatsOf<Config>;
  using Steps = hls::stream<ForkStep>;

  struct BySize {
    static bool is_first(ForkStep step) {
#pragma HLS inline
      return step.count == SmallRing::n / Config::Ring::n;
    }
  };
  struct Forward : BySize {
    static void connect(Beats& small_in, Beats& small_out, Beats& large_in, Beats& large_out) {
#pragma HLS inline
      Pipelines<Config, SmallRing>::forward(small_in, small_out);
      Pipelines<Config, LargeRing>::forward(large_in, large_out);
    }
  };
  struct Inverse : BySize {
    static void connect(Beats& small_in, Beats& small_out, Beats& large_in, Beats& large_out) {
#pragma HLS inline
      Pipelines<Config, SmallRing>::inverse(small_in, small_out);
      Pipelines<Config, LargeRing>::inverse(large_in, large_out);
    }
  };

  // u is sent in the NTT domain, so it goes past the transform.
  struct PastOrThrough {
    static bool is_first(ForkStep step) {
#pragma HLS inline
      return step.count == kUntransformed;
    }
    static void connect(Beats& past_in, Beats& past_out, Beats& in, Beats& out, Steps& steps) {
#pragma HLS inline
      constexpr int L = Config::lanes;
      hls_thread_local hls::task ntt_bypass_narrow(narrow<Coeff<LargeRing>, L, L, PastOrThrough>,
                                                   past_in, past_out);
      Either<Config, Forward>::connect(steps, in, out);
    }
  };

  static void direct(Steps& in, Steps& entering, Steps& forward, Steps& leaving, Steps& inverse) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const ForkStep step = in.read();
    if (!step.is_inverse()) {
      entering.write(step);
      if (step.count != kUntransformed) forward.write(step);
      leaving.write(step);
    } else {
      inverse.write(step);
    }
  }

  static void connect(Steps& steps, Beats& ntt_in, Beats& vector, Beats& addends, Beats& intt_in,
                      Beats& intt_out) {
#pragma HLS inline
    hls_thread_local Steps entering_steps;
    hls_thread_local Steps forward_steps;
    hls_thread_local Steps leaving_steps;
    hls_thread_local Steps inverse_steps;
    hls_thread_local Beats ntt_out;
#pragma HLS stream variable=entering_steps depth=kMaxSteps
#pragma HLS stream variable=forward_steps depth=kMaxSteps
#pragma HLS stream variable=leaving_steps depth=kMaxSteps
#pragma HLS stream variable=inverse_steps depth=kMaxSteps
#pragma HLS stream variable=ntt_out depth=Config::fifo_depth
    hls_thread_local hls::task direct(Transforms::direct, steps, entering_steps, forward_steps,
                                      leaving_steps, inverse_steps);
    Either<Config, PastOrThrough>::connect(entering_steps, ntt_in, ntt_out, forward_steps);
    hls_thread_local hls::task ntt_fork(fork<Config, Transforms>, leaving_steps, ntt_out, vector,
                                        addends);
    Either<Config, Inverse>::connect(inverse_steps, intt_in, intt_out);
  }
};

}  // namespace newhope
}  // namespace kem
