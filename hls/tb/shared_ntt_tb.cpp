// Runs of each direction, of random lengths.
#include "bench.hpp"

int main() {
  static hls::stream<kem::TransformStep> steps;
  static top::Pairs forward_in;
  static top::Pairs forward_out;
  static top::Pairs inverse_in;
  static top::Pairs inverse_out;

  const std::vector<tb::Poly> polys = tb::test_polys();
  for (const tb::Poly& f : polys) {
    tb::write_poly(forward_in, f);
    tb::write_poly(inverse_in, reference::kKyber.of(f));
  }
  size_t left[2] = {polys.size(), polys.size()};
  while (left[0] + left[1] != 0) {
    const int inverse = tb::random_below(2);
    if (left[inverse] == 0) continue;
    --left[inverse];
    steps.write({1, inverse != 0});
  }
  kemflow_shared_ntt(steps, forward_in, forward_out, inverse_in, inverse_out);

  tb::Checks checks;
  for (const tb::Poly& f : polys) {
    checks.equal("NTT", tb::read_poly(forward_out), reference::kKyber.of(f));
    checks.equal("inverse NTT", tb::read_poly(inverse_out), f);
  }
  return checks.verdict();
}
