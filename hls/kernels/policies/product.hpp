// A multiplier, in a DSP or in LUTs.
#pragma once
#include "../types.hpp"
#include "policy.hpp"

namespace kem {

constexpr int kMultiplierBits = 24;  // a DSP48E1's wider operand, if unsigned

template <Binding BINDING>
struct Product {
  // Both flows choose a DSP unasked, and are then free to put the next adder in it too.
  template <int A, int B>
  static ap_uint<A + B> of(ap_uint<A> a, ap_uint<B> b) {
#pragma HLS inline
    return a * b;
  }

  // With no such adder. The DSP needs both its registers, or its input path includes that adder.
  template <int A, int B>
  static ap_uint<A + B> alone(ap_uint<A> a, ap_uint<B> b) {
#pragma HLS inline
    ap_uint<A + B> product = a * b;
#pragma HLS bind_op variable=product op=mul impl=dsp latency=2
    return product;
  }
};

template <>
struct Product<Binding::fabric> {
  template <int A, int B>
  static ap_uint<A + B> of(ap_uint<A> a, ap_uint<B> b) {
#pragma HLS inline
    ap_uint<A + B> product = a * b;
#pragma HLS bind_op variable=product op=mul impl=fabric latency=1
    return product;
  }

  template <int A, int B>
  static ap_uint<A + B> alone(ap_uint<A> a, ap_uint<B> b) {
#pragma HLS inline
    return of(a, b);
  }
};

}  // namespace kem
