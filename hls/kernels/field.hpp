// Alkim et al.'s finite-field unit (TCHES 2020, section 4.2): an instruction in each cycle.
//
// Every operation forms a value of up to twice the prime's bits, and one reducer serves them all.
#pragma once
#include "policies/reducer.hpp"

namespace kem {

// Each has one answer. That of `set_prime` is the prime then in use, which a fixed unit keeps.
enum class FieldOp : uint8_t { add, subtract, multiply, reduce, set_prime };

// Operands are in [0, q), but `reduce` takes any `a` with up to twice as many bits as q.
template <int BITS>
struct FieldInstruction {
  FieldOp op;
  ap_uint<2 * BITS> a;
  ap_uint<BITS> b;
};

// It reduces as the policy says.
template <int Q, class Policy = DefaultPolicy>
struct FixedPrime {
  using Field = Ring<1, Q, Q - 1, 0>;
  static constexpr int bits = Field::bits;

  static ap_uint<bits> q() {
#pragma HLS inline
    return Q;
  }
  static void set(const FieldInstruction<bits>& /*ignored*/) {
#pragma HLS inline
  }
  static ap_uint<bits> reduce(ap_uint<2 * bits> x) {
#pragma HLS inline
    return Reducer<Field, Policy, power_of_two(2 * bits) - 1>::reduce(x);
  }
};

// Any odd q from 3 to 2^15 - 1, by Barrett's reduction. With 15 bits, each product fits one DSP.
//
// If q has k bits, x / q is about (x >> (k - 2)) times a reciprocal of 17 bits. Each of the two
// truncations costs under a half, so the quotient is exact or one too small. The paper's
// Algorithm 3 keeps a bit less of x, and can be two short.
template <class Policy = DefaultPolicy>
struct RunTimePrime {
  static constexpr int bits = 15;
  static constexpr int kFactorBits = bits + 2;
  static constexpr int kPoint = kFactorBits + 1;

  ap_uint<bits> prime = KyberRing::q;
  UpTo<bits - 2> shift = shift_for(KyberRing::q);
  ap_uint<kFactorBits> reciprocal = reciprocal_for(KyberRing::q);

  static constexpr int shift_for(int q) { return bits_for(q) - 2; }
  static constexpr uint64_t reciprocal_for(int q) {
    return power_of_two(shift_for(q) + kPoint) / q;
  }

  // As in the paper, the caller does the one division.
  static FieldInstruction<bits> setting(int q) {
    return {FieldOp::set_prime, reciprocal_for(q) | uint64_t(shift_for(q)) << kFactorBits, q};
  }

  ap_uint<bits> q() const {
#pragma HLS inline
    return prime;
  }
  void set(const FieldInstruction<bits>& instruction) {
#pragma HLS inline
    prime = instruction.b;
    shift = instruction.a >> kFactorBits;
    reciprocal = instruction.a;
  }
  ap_uint<bits> reduce(ap_uint<2 * bits> x) const {
#pragma HLS inline
    using Multiplier = Product<Policy::multiplier>;
    const ap_uint<kFactorBits> top = x >> shift;
    const ap_uint<bits + 1> quotient = Multiplier::alone(top, reciprocal) >> kPoint;
    // ~quotient is -(quotient + 1), so the DSP's own adder leaves a value in [-q, q).
    const ap_int<bits + 1> excess = Multiplier::of(~quotient, prime) + ap_uint<bits + 1>(x);
    return excess + (excess < 0 ? prime : ap_uint<bits>(0));
  }
};

template <class Prime, class Policy = DefaultPolicy, class Id = void>
void field_unit(hls::stream<FieldInstruction<Prime::bits>>& in,
                hls::stream<ap_uint<Prime::bits>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Value = ap_uint<Prime::bits>;
  static Prime prime;
#pragma HLS reset variable=prime

  const FieldInstruction<Prime::bits> instruction = in.read();
  const FieldOp op = instruction.op;
  Prime now = prime;
  if (op == FieldOp::set_prime) now.set(instruction);
  prime = now;

  const Value a = instruction.a;
  const Value b = instruction.b;
  ap_uint<2 * Prime::bits> x = instruction.a;
  if (op == FieldOp::add || op == FieldOp::subtract) {
    x = a + (op == FieldOp::add ? b : Value(now.q() - b));
  }
  const auto product = Product<Policy::multiplier>::alone(a, b);
  const Value residue = now.reduce(op == FieldOp::multiply ? product : x);
  out.write(op == FieldOp::set_prime ? now.q() : residue);
}

}  // namespace kem
