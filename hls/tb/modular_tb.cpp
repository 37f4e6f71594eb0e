// Every residue against the edges, and the reducer on both sides of every multiple of q.
#include "bench.hpp"

int main() {
  using reference::mod;
  using tb::q;
  static hls::stream<top::Operands> operands;
  static hls::stream<top::Residues> residues;
  constexpr int edges[] = {0, 1, q / 2, q - 1};
  constexpr int cases = 2 * (top::kMostReduced / q + 1);

  std::vector<tb::Poly> given;
  for (int i = 0; i < cases; ++i) {
    const int b = i / q < 4 ? edges[i / q] : tb::random_below(q);
    const int wide = std::min<int>(i / 2 * q + i % 2 * (q - 1), top::kMostReduced);
    given.push_back({i % q, b, wide});
    operands.write({i % q, b, top::Multiplier::factor(b), wide});
  }
  kemflow_modular(operands, residues);

  tb::Checks checks;
  for (const tb::Poly& x : given) {
    const top::Residues got = residues.read();
    const int unscaled = mod(got.a_scaled.to_int() << top::Ring::layers, q);
    checks.equal<int>("sum, difference, product, scaling, its range, reduction",
                      {got.sum.to_int(), got.difference.to_int(), got.product.to_int(), unscaled,
                       got.a_scaled.to_int() / q, got.wide_reduced.to_int()},
                      {mod(x[0] + x[1], q), mod(x[0] - x[1], q), mod(int64_t{x[0]} * x[1], q), x[0],
                       0, mod(x[2], q)});
  }
  return checks.verdict();
}
