// Every input of every modular operation.
#include "../../hls/tb/bench.hpp"

int main() {
  using Mod = kem::Modular<top::Ring>;
  using tb::q;
  tb::Checks checks;
  for (int b = 0; b < q; ++b) {
    tb::Poly got;
    tb::Poly expected;
    for (int a = 0; a < q; ++a) {
      got.insert(got.end(), {Mod::add(a, b).to_int(), Mod::subtract(a, b).to_int(),
                             Mod::multiply(a, Mod::factor(b)).to_int()});
      expected.insert(expected.end(), {(a + b) % q, (a - b + q) % q, a * b % q});
      for (const int sign : {1, -1}) {
        got.push_back(Mod::add_or_subtract(a, b, sign < 0).to_int());
        expected.push_back((a + sign * b + q) % q);
      }
    }
    checks.equal("sum, difference and product", got, expected);
  }

  std::vector<uint64_t> wrong;
  for (uint64_t x = 0; x <= top::kMostReduced; ++x) {
    if (Mod::reduce<top::kMostReduced>(x).to_uint64() != x % q) wrong.push_back(x);
  }
  checks.equal("reduction", wrong, {});
  return checks.verdict();
}
