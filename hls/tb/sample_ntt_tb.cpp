// Synthetic XOF output. A real seed needs a fifth block with probability 2^-105, so no KEM vector
// reaches one; these streams reject enough to need up to a dozen.
#include "bench.hpp"

namespace {

hls::stream<kem::Squeezed> xof;
hls::stream<bool> completed;
top::Beats samples;

constexpr int kBlockCandidates = kem::kMaxRate * kem::kWordBits / 12;

// Appends what Algorithm 7 would accept.
void send_burst(int blocks, bool resumed, int rejected_percent, tb::Poly& accepted) {
  tb::Poly candidates(static_cast<size_t>(blocks) * kBlockCandidates);
  for (int& x : candidates) {
    const bool on_edge = tb::random_below(8) == 0;
    if (tb::random_below(100) < rejected_percent) {
      x = on_edge ? tb::q : tb::q + tb::random_below(4096 - tb::q);
    } else {
      x = on_edge ? tb::q - 1 : tb::random_below(tb::q);
      if (accepted.size() < tb::n) accepted.push_back(x);
    }
  }
  const tb::Words words = reference::pack(candidates, 12);
  for (size_t i = 0; i < words.size(); ++i)
    xof.write({words[i], 0, resumed, i + 1 == words.size()});
}

}  // namespace

int main() {
  std::vector<tb::Poly> expected;
  std::vector<bool> reports;
  for (int round = 0; round < 8; ++round) {
    for (const int rejected_percent : {0, 19, 24, 24, 45, 80, 100}) {
      tb::Poly accepted;
      send_burst(3, false, rejected_percent, accepted);
      reports.push_back(accepted.size() == tb::n);
      tb::Poly ignored;
      if (!reports.back()) send_burst(3, false, 19, ignored);
      while (!reports.back()) {
        send_burst(1, true, rejected_percent % 100, accepted);
        reports.push_back(accepted.size() == tb::n);
      }
      expected.push_back(accepted);
    }
  }
  kemflow_sample_ntt(xof, completed, samples);

  tb::Checks checks;
  for (const tb::Poly& f : expected) checks.equal("samples", tb::read_poly(samples), f);
  std::vector<bool> got;
  while (got.size() < reports.size()) got.push_back(completed.read());
  checks.equal("reports", got, reports);
  return checks.verdict();
}
