// Prints the type and a digest of the values of every operator of ap_int.h, a line for each.
#include <ap_int.h>

#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

namespace {

// Cut to a type, these give its extremes and a few values between.
constexpr int64_t kPatterns[] = {0,         1,         -1,        2,         5,
                                 -6,        16,        2047,      -2048,     3329,
                                 INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN, 0x1234'5678'9abc'def1};

template <class T>
struct Type {
  static void print() {
    std::printf("%cint%zu", std::is_signed<T>::value ? ' ' : 'u', 8 * sizeof(T));
  }
  static T sample(int64_t pattern) { return static_cast<T>(pattern); }
  static uint64_t fold(T x) { return static_cast<uint64_t>(x); }
};

template <class T, int W, bool SIGNED>
struct ApType {
  static void print() { std::printf("ap_%sint<%d>", SIGNED ? "" : "u", W); }
  static T sample(int64_t pattern) {
    const T low = static_cast<long long>(pattern);
    return W > 64 && pattern > 3329 ? T(low << 9) : low;
  }
  static uint64_t fold(T x) {
    const ap_int<192> wide = x;
    return wide.to_uint64() + 3 * (wide >> 64).to_uint64() + 5 * (wide >> 128).to_uint64();
  }
};
template <int W>
struct Type<ap_int<W>> : ApType<ap_int<W>, W, true> {};
template <int W>
struct Type<ap_uint<W>> : ApType<ap_uint<W>, W, false> {};

template <class A, class B, class Operator>
void report(const char* name, Operator apply) {
  using Result = decltype(apply(A(0), B(0)));
  uint64_t digest = 0;
  for (const int64_t a : kPatterns) {
    for (const int64_t b : kPatterns) {
      digest = digest * 1000003 + Type<Result>::fold(apply(Type<A>::sample(a), Type<B>::sample(b)));
    }
  }
  Type<A>::print();
  std::printf(", ");
  Type<B>::print();
  std::printf(": %s -> ", name);
  Type<Result>::print();
  std::printf(" %llx\n", static_cast<unsigned long long>(digest));
}

#define REPORT(...) \
  report<A, B>(#__VA_ARGS__, [](A a, B b) { return (void)a, (void)b, (__VA_ARGS__); })

template <class A, class B>
void binary() {
  REPORT(a + b);
  REPORT(a - b);
  REPORT(a * b);
  REPORT(a & b);
  REPORT(a | b);
  REPORT(a ^ b);
  REPORT(a == b);
  REPORT(a != b);
  REPORT(a < b);
  REPORT(a <= b);
  REPORT(a > b);
  REPORT(a >= b);
}

template <class A, class B>
void assigning() {
  REPORT(A(b));
  REPORT(A(a += b));
  REPORT(A(a -= b));
  REPORT(A(a *= b));
  REPORT(A(a &= b));
  REPORT(A(a |= b));
  REPORT(A(a ^= b));
}

template <class A, class B = ap_int<8>>
void alone() {
  constexpr int top = A::width - 1;
  REPORT(~a);
  REPORT(-a);
  REPORT(!a);
  REPORT(A(++a));
  REPORT(A(--a));
  REPORT(A(a++));
  REPORT(A(a--));
  REPORT(a / 4);
  REPORT(a % 4);
  REPORT(a / ap_int<13>(3329));
  REPORT(a / ap_uint<2>(3));
  REPORT(a % ap_int<5>(7));
  REPORT(a << b);
  REPORT(a >> b);
  REPORT(a << b.to_int());
  REPORT(a >> ap_uint<7>(b).to_uint());
  REPORT(A(a <<= 3));
  REPORT(A(a >>= 3));
  REPORT(a.to_int());
  REPORT(a.to_uint());
  REPORT(a.to_int64());
  REPORT(a.to_uint64());
  REPORT(static_cast<int>(a));
  REPORT(a.or_reduce());
  REPORT(a.and_reduce());
  REPORT(static_cast<bool>(a[top]));
  REPORT((void)(a[top / 2] = b[0]), a);
  REPORT(ap_int<80>(a.range(top, top / 2)));
  REPORT((void)(a.range(top, top / 3) = b), a);
  REPORT(ap_uint<A::width + 8>((a, b)));
}

template <class A, class... Others>
void with_each() {
  alone<A>();
  (void)std::initializer_list<int>{(binary<A, Others>(), assigning<A, Others>(), 0)...};
  binary<int, A>();
  binary<unsigned, A>();
}

template <class... Numbers>
void all_pairs() {
  (void)std::initializer_list<int>{
      (with_each<Numbers, Numbers..., bool, uint8_t, int, unsigned, uint64_t>(), 0)...};
}

}  // namespace

int main() { all_pairs<ap_uint<1>, ap_int<5>, ap_uint<12>, ap_int<32>, ap_uint<64>, ap_int<70>>(); }
