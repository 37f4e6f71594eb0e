#include <bitset>

#include "bench.hpp"

int main() {
  static hls::stream<kem::CbdStep> steps;
  static top::Words prf;
  static hls::stream<top::Noise> noise;

  std::vector<tb::Poly> expected;
  for (int round = 0; round < 24; ++round) {
    const auto eta = static_cast<uint8_t>(top::Etas::at(tb::random_below(top::Etas::size)));
    const tb::Words words = tb::random_words(8 * eta);
    steps.write({1, eta});
    tb::write_words(prf, words);

    const tb::Poly groups = reference::unpack(words, eta);
    const auto ones = [&](int i) { return static_cast<int>(std::bitset<8>(groups[i]).count()); };
    expected.emplace_back();
    for (int i = 0; i < tb::n; ++i) expected.back().push_back(ones(2 * i) - ones(2 * i + 1));
  }
  kemflow_sample_cbd(steps, prf, noise);

  tb::Checks checks;
  for (const tb::Poly& f : expected) checks.equal("noise", tb::read_poly(noise), f);
  return checks.verdict();
}
