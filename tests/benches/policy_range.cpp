// Every policy's arithmetic on every input, at each bound that a kernel gives it.
#include "../../hls/kem/small/butterfly.hpp"
#include "../../hls/tb/bench.hpp"

namespace {

using kem::Pointwise;
using kem::Reduction;
using kem::Sums;
using tb::q;
using top::Ring;
constexpr uint64_t kTop = q - 1;

template <Reduction REDUCTION, Sums SUMS = Sums::eager, Pointwise POINTWISE = Pointwise::toeplitz>
struct Policy : kem::DefaultPolicy {
  static constexpr Reduction reduction = REDUCTION;
  static constexpr Sums ntt_sums = SUMS;
  static constexpr Sums mac_sums = SUMS;
  static constexpr Pointwise pointwise = POINTWISE;
};

tb::Checks checks;

void expect_none(const std::string& what, uint64_t most, int wrong) {
  checks.equal<int>(what + " up to " + std::to_string(most), {wrong}, {0});
}

template <Reduction REDUCTION, uint64_t MOST>
void check_products() {
  using Multiplier = kem::Reducer<Ring, Policy<REDUCTION>, MOST>;
  int wrong = 0;
  for (unsigned w = 0; w < q; ++w) {
    const typename Multiplier::Factor factor = Multiplier::factor(w);
    wrong += Multiplier::factor_of_scaled(Multiplier::scaled(w)) != factor;
    for (unsigned a = 0; a <= MOST; ++a) {
      wrong += Multiplier::multiply(a, factor).to_uint() != a * w % q;
    }
  }
  expect_none("products", MOST, wrong);
}

template <Reduction REDUCTION, uint64_t MOST>
void check_reduction() {
  int wrong = 0;
  for (unsigned x = 0; x <= MOST; ++x) {
    wrong += kem::Reducer<Ring, Policy<REDUCTION>, MOST>::reduce(x).to_uint() != x % q;
  }
  expect_none("reduction", MOST, wrong);
}

// Each operand is one of the extremes that reach a sum's bound, or random.
template <Reduction REDUCTION, Sums SUMS, Pointwise POINTWISE>
void check_base_case() {
  using Case = kem::BaseCase<Ring, Policy<REDUCTION, SUMS, POINTWISE>>;
  int wrong = 0;
  for (int choice = 0; choice < 1 << 14; ++choice) {
    int64_t x[7];
    for (int i = 0; i < 7; ++i) {
      const int values[] = {0, 1, q - 1, tb::random_below(q)};
      x[i] = values[choice >> 2 * i & 3];
    }
    const auto got = Case::multiply_add({{x[0]}, {x[1]}}, {{x[2]}, {x[3]}},
                                        Case::Multiplier::factor(x[6]), {{x[4]}, {x[5]}});
    wrong += got.even.value.to_int() != (x[0] * x[2] + x[1] * x[3] * x[6] + x[4]) % q;
    wrong += got.odd.value.to_int() != (x[0] * x[3] + x[1] * x[2] + x[5]) % q;
  }
  expect_none("base case", kTop, wrong);
}

template <Reduction REDUCTION, Sums SUMS>
void check_base_cases() {
  check_base_case<REDUCTION, SUMS, Pointwise::toeplitz>();
  check_base_case<REDUCTION, SUMS, Pointwise::schoolbook>();
  check_base_case<REDUCTION, SUMS, Pointwise::karatsuba>();
}

template <Reduction REDUCTION, uint64_t... MULTIPLES>
void check_products_below() {
  for (const auto check : {check_products<REDUCTION, MULTIPLES * q - 1>...}) check();
}

template <Reduction REDUCTION, uint64_t... MOST>
void check_reductions() {
  for (const auto check : {check_reduction<REDUCTION, MOST>...}) check();
}

template <Reduction REDUCTION>
void check_policy() {
  check_products_below<REDUCTION, 1>();
  if (kem::Config::ntt_sums == Sums::lazy) {  // these take far longer
    check_products_below<REDUCTION, 2, 3, 4, 5, 6, 7, 8, 14>();
    check_products<REDUCTION, 2 * kTop + 2 * q>();  // the inverse's differences
    check_products<REDUCTION, 4 * kTop + 4 * q>();
    check_products<REDUCTION, 8 * kTop + 8 * q>();
  }
  constexpr uint64_t square = kTop * kTop;
  check_reductions<REDUCTION, square, 2 * square, 4 * square>();  // eager products
  check_reductions<REDUCTION, square + 2 * kTop, 2 * square + kTop, 3 * square + kTop>();
  check_base_cases<REDUCTION, Sums::eager>();
  check_base_cases<REDUCTION, Sums::lazy>();
}

template <int SIZE>
struct SomeZetas {
  static constexpr int size = SIZE;
  static constexpr int at(int i) { return Ring::zeta(SIZE + i); }
};

template <uint64_t MOST, int SIZE>
void check_tables() {
  int wrong = 0;
  for (int i = 0; i < SIZE; ++i) {
    for (unsigned x = 0; x <= MOST; ++x) {
      const unsigned got = kem::TableProduct<Ring, MOST, SomeZetas<SIZE>>::multiply(x, i);
      wrong += got != x * SomeZetas<SIZE>::at(i) % q;
    }
  }
  expect_none("products by tables", MOST, wrong);
}

struct WithNoTables : kem::DefaultPolicy {
  static constexpr int table_factors = 0;
};

void check_quotients() {
  constexpr uint64_t most = kTop * kTop;
  int wrong = 0;
  for (unsigned x = 0; x <= most; ++x) {
    wrong += kem::barrett::Division<Ring, most>(x).quotient.to_uint() != x / q;
    wrong += kem::small::divide<Ring>(x, /*wants_quotient=*/true).to_uint() != x / q;
    wrong += kem::small::divide<Ring>(x, /*wants_quotient=*/false).to_uint() != x % q;
  }
  for (const int d : {1, 4, 5, 10, 11}) {
    for (int x = 0; x < q; ++x) {
      for (const auto got : {kem::compress_by_division<Ring, top::Widths>(x, d),
                             kem::compress_by_tables<Ring, top::Widths>(x, d),
                             kem::compress<Ring, top::Widths, WithNoTables>(x, d)}) {
        wrong += got.to_int() % (1 << d) != reference::compress(x, d, q);
      }
    }
  }
  expect_none("quotients and Compress", most, wrong);

  // Xing & Li's terms.
  const kem::barrett::Reciprocal terms = kem::barrett::reciprocal(q, most);
  checks.equal<uint64_t>("terms", {terms.plus, terms.minus},
                         {1 << 12 | 1 << 14, 1 << 18 | 1 << 20});
}

template <uint64_t MOST>
void check_grown_sums() {
  using Mod = kem::Modular<Ring>;
  int wrong = 0;
  for (unsigned x = 0; x <= MOST; ++x) {
    const auto half = kem::halved<Ring>(kem::Bounded<MOST>{x});
    wrong += half.value.to_uint() * 2 % q != x % q || half.value.to_uint() > half.kMost;
    wrong += kem::settled<Ring, MOST>(x).to_uint() != x % q;
    const unsigned scaled = Mod::divide_by_power_of_two<Ring::layers, MOST>(x);
    wrong += (scaled << Ring::layers) % q != x % q || scaled >= q;
  }
  expect_none("halving, settling and scaling", MOST, wrong);
}

}  // namespace

int main() {
  check_policy<Reduction::mixed>();
  check_policy<Reduction::barrett>();
  check_policy<Reduction::montgomery>();
  check_policy<Reduction::plantard>();
  check_quotients();
  check_tables<kTop, 1>();
  check_tables<kTop, 4>();
  check_tables<8 * kTop, 8>();
  check_tables<kTop, 32>();
  check_grown_sums<kTop>();
  check_grown_sums<8 * kTop>();
  check_grown_sums<8 * q - 1>();
  check_grown_sums<14 * q - 2>();
  check_grown_sums<16 * kTop>();
  return checks.verdict();
}
