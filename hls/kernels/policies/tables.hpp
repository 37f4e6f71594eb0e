// Multiplication by one of a few known factors, with no multiplier and no reduction.
//
// A LUT has six inputs. Those that do not choose the factor take a digit of the operand, and a
// table gives that digit's share of the product modulo q. A tree of modular adders sums the shares.
#pragma once
#include "../types.hpp"
#include "rom.hpp"

namespace kem {

constexpr int kTableInputs = 6;

// `Powers` has `size` factors, as in twiddles.hpp. The operand is at most MOST.
template <class Ring, uint64_t MOST, class Powers>
struct TableProduct {
  using Factor = UpTo<Powers::size - 1>;  // which of them

  static Coeff<Ring> multiply(UpTo<MOST> a, Factor which) {
#pragma HLS inline
    return Shares<0, kDigits, /*NEGATIVE=*/false>::sum(a, which);
  }

 private:
  static constexpr int kDigitBits = kTableInputs + 1 - bits_for(Powers::size);
  static constexpr int kDigits = (bits_for(MOST) + kDigitBits - 1) / kDigitBits;
  using Signed = ap_int<Ring::bits + 1>;

  // Of COUNT digits from FIRST: in [0, q), or else in [-q, 0). Adding one of each leaves a single
  // correction, whose sign is that of the sum.
  template <int FIRST, int COUNT, bool NEGATIVE>
  struct Shares {
    static Signed sum(UpTo<MOST> a, Factor which) {
#pragma HLS inline
      const Coeff<Ring> low = Shares<FIRST, COUNT / 2, false>::sum(a, which);
      const Coeff<Ring> high = Shares<FIRST + COUNT / 2, COUNT - COUNT / 2, true>::sum(a, which);
      const Signed both = low + Signed((ap_uint<1>(1), high));
      return both + Signed(both < 0 ? (NEGATIVE ? 0 : Ring::q) : (NEGATIVE ? -Ring::q : 0));
    }
  };

  template <int DIGIT, bool NEGATIVE>
  struct Shares<DIGIT, 1, NEGATIVE> {
    int32_t words[1 << kTableInputs];

    constexpr Shares() : words{} {
      for (int i = 0; i < 1 << kTableInputs; ++i) {
        const int digit = Ring::multiply(i % (1 << kDigitBits), 1 << (DIGIT * kDigitBits));
        words[i] = Ring::multiply(digit, Powers::at(i >> kDigitBits)) - (NEGATIVE ? Ring::q : 0);
      }
    }

    static Signed sum(UpTo<MOST> a, Factor which) {
#pragma HLS inline
      const ap_uint<kDigitBits> digit = a >> DIGIT * kDigitBits;
      return Rom<Shares>::at(ap_uint<kTableInputs>((which, digit)));
    }
  };
};

}  // namespace kem
