// Every value at every width, those of twelve bits that are not below q included.
#include "bench.hpp"

int main() {
  static hls::stream<kem::CodecStep> steps;
  static top::Words encoded;
  static top::Beats plain;

  std::vector<tb::Poly> expected;
  for (int choice = 0; choice < top::Widths::size; ++choice) {
    const auto d = static_cast<uint8_t>(top::Widths::at(choice));
    std::vector<tb::Poly> polys = tb::all_values(1 << d);
    polys.push_back(tb::random_poly(1 << d));
    for (tb::Poly& f : polys) {
      steps.write({1, d});
      tb::write_words(encoded, reference::pack(f, d));
      for (int& y : f) y = d == 12 ? y % tb::q : reference::decompress(y, d, tb::q);
      expected.push_back(f);
    }
  }
  kemflow_decode(steps, encoded, plain);

  tb::Checks checks;
  for (const tb::Poly& f : expected) checks.equal("decoding", tb::read_poly(plain), f);
  return checks.verdict();
}
