// The expected digest is from Python's hashlib.
#include "symmetric.hpp"

int main() {
  static tb::SymmetricBench bench(kemflow_sha256);
  constexpr const char* expected =
      "1919d7cb0acd035f3e1f5b4ab8a9ff08a46570326fbac8c26844fe9d32ba7065";
  bench.equal("digest of digests", bench.digest_of_digests(kem::Hash::sha3_256, 4, 64),
              tb::from_hex(expected));
  return bench.verdict();
}
