// Slow jobs come before quick ones, and a stream resumes after a hash. The expected digest is from
// Python's hashlib and `cryptography`.
#include "symmetric.hpp"

int main() {
  using kem::Hash;
  static tb::SymmetricBench bench(kemflow_symmetric_90s);
  for (int i = 0; i < 8; ++i) {
    bench.submit(Hash::sha3_512, 8, tb::counting(64, i), 64);
    bench.submit(Hash::shake128, 63, tb::counting(34, i), 34);
    bench.submit(Hash::sha3_256, 4, tb::counting(800, i), 800);
    bench.resume(21);
    bench.submit(Hash::shake256, 16, tb::counting(33, i), 33);
    bench.submit(Hash::sha3_256, 4, tb::counting(32, i), 32);
  }
  const tb::Words answers = bench.run();
  bench.submit(Hash::sha3_256, 4, answers, 8 * static_cast<int>(answers.size()));
  constexpr const char* expected =
      "8e8fb21362ca51b92d901cb08d983eb06210bd299ffe35c6d5e235152f562bea";
  bench.equal("digest of the answers", bench.run(), tb::from_hex(expected));
  return bench.verdict();
}
