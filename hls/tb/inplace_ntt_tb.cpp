// Each polynomial in both directions, in either order.
#include "bench.hpp"

int main() {
  static hls::stream<bool> inverse;
  static top::Pairs source;
  static top::Pairs result;

  std::vector<tb::Poly> expected;
  for (const tb::Poly& f : tb::test_polys()) {
    const tb::Poly sides[] = {f, reference::kKyber.of(f)};
    const int first = tb::random_below(2);
    for (const int side : {first, 1 - first}) {
      inverse.write(side == 1);
      tb::write_poly(source, sides[side]);
      expected.push_back(sides[1 - side]);
    }
  }
  kemflow_inplace_ntt(inverse, source, result);

  tb::Checks checks;
  for (const tb::Poly& f : expected) checks.equal("transform", tb::read_poly(result), f);
  return checks.verdict();
}
