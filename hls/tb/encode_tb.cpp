// Every residue at every width.
#include "bench.hpp"

int main() {
  static hls::stream<kem::CodecStep> steps;
  static top::Beats plain;
  static top::Words encoded;

  std::vector<tb::Poly> polys = tb::all_values(tb::q);
  polys.push_back(tb::random_poly());
  std::vector<tb::Words> expected;
  for (const tb::Poly& f : polys) {
    for (int choice = 0; choice < top::Widths::size; ++choice) {
      const auto d = static_cast<uint8_t>(top::Widths::at(choice));
      steps.write({1, d});
      tb::write_poly(plain, f);
      tb::Poly compressed = f;
      for (int& x : compressed) x = d == 12 ? x : reference::compress(x, d, tb::q);
      expected.push_back(reference::pack(compressed, d));
    }
  }
  kemflow_encode(steps, plain, encoded);

  tb::Checks checks;
  for (const tb::Words& words : expected) {
    checks.equal("encoding", tb::read_words(encoded, words.size()), words);
  }
  return checks.verdict();
}
