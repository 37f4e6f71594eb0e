// The transforms are templates: they work in rings that are not Kyber's.
#include "../../hls/kernels/ntt.hpp"
#include "../../hls/tb/bench.hpp"

namespace {

template <int N, int Q, int ZETA, int LAYERS>
void check(tb::Checks& checks) {
  using Ring = kem::Ring<N, Q, ZETA, LAYERS>;
  static hls::stream<kem::Beat<Ring, top::kLanes>> streams[4];
  kem::ntt<Ring, top::kLanes>(streams[0], streams[1]);
  kem::inverse_ntt<Ring, top::kLanes>(streams[2], streams[3]);
  for (int round = 0; round < 8; ++round) {
    tb::Poly f(N);
    for (int& x : f) x = round == 0 ? Q - 1 : tb::random_below(Q);
    const tb::Poly transformed = reference::Transform{Q, ZETA, LAYERS}.of(f);
    tb::write_poly(streams[0], f);
    tb::write_poly(streams[2], transformed);
    checks.equal("NTT", tb::read_poly(streams[1], N), transformed);
    checks.equal("inverse NTT", tb::read_poly(streams[3], N), f);
  }
}

}  // namespace

int main() {
  tb::Checks checks;
  check<256, 7681, 62, 8>(checks);      // round-1 Kyber
  check<512, 12289, 10968, 9>(checks);  // NewHope512
  return checks.verdict();
}
