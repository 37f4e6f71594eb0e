#include "bench.hpp"

int main() {
  static top::Beats transformed;
  static top::Beats plain;
  const std::vector<tb::Poly> polys = tb::test_polys();
  for (const tb::Poly& f : polys) tb::write_poly(transformed, reference::kKyber.of(f));
  kemflow_intt(transformed, plain);

  tb::Checks checks;
  for (const tb::Poly& f : polys) checks.equal("inverse NTT", tb::read_poly(plain), f);
  return checks.verdict();
}
