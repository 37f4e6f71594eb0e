#include "bench.hpp"

int main() {
  static top::Beats plain;
  static top::Beats transformed;
  const std::vector<tb::Poly> polys = tb::test_polys();
  for (const tb::Poly& f : polys) tb::write_poly(plain, f);
  kemflow_ntt(plain, transformed);

  tb::Checks checks;
  for (const tb::Poly& f : polys) {
    checks.equal("NTT", tb::read_poly(transformed), reference::kKyber.of(f));
  }
  return checks.verdict();
}
