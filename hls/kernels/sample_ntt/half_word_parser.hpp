// A parser for sample_ntt that takes its candidates from 16-bit words.
#pragma once
#include "../modular.hpp"
#include "parsers.hpp"

namespace kem {

// The low BITS of each are accepted below the last multiple of q that fits, and taken modulo q.
template <class Ring, int BITS>
struct HalfWordParser {
  static constexpr int kMost = kWordBits / 16;
  static constexpr uint64_t kLargest = power_of_two(BITS) - 1;
  static constexpr int kBound = kLargest / Ring::q * Ring::q;

  sample_detail::Parsed<Ring, kMost> parse(hls::stream<Squeezed>& in) const {
#pragma HLS inline
    const Squeezed word = in.read();
    sample_detail::Parsed<Ring, kMost> parsed{{}, 0, word.resumed, word.last};
    for (int i = 0; i < kMost; ++i) {
      const ap_uint<BITS> raw = word.data >> 16 * i;
      parsed.candidates[i] =
          kBound == Ring::q ? Coeff<Ring>(raw) : Modular<Ring>::template reduce<kLargest>(raw);
      parsed.accepted[i] = raw < kBound;
    }
    return parsed;
  }
};

}  // namespace kem
