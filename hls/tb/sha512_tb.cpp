// The expected digest is from Python's hashlib.
#include "symmetric.hpp"

int main() {
  static tb::SymmetricBench bench(kemflow_sha512);
  constexpr const char* expected =
      "5a28682ab7c22b88fd367bf5634efab74634626db538bcaf87d1e1f7e2f22618"
      "7a57503595ac9cae435fca15a5f6d2b9387d85161b4101b45e7b1480597a438e";
  bench.equal("digest of digests", bench.digest_of_digests(kem::Hash::sha3_512, 8, 128),
              tb::from_hex(expected));
  return bench.verdict();
}
