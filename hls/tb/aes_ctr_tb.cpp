// The expected key streams are from OpenSSL, through Python's `cryptography`.
#include "symmetric.hpp"

namespace {

// Word i is added to word i mod 4.
tb::Words folded(const tb::Words& words) {
  tb::Words sums(4, 0);
  for (size_t i = 0; i < words.size(); ++i) sums[i % 4] ^= words[i];
  return sums;
}

}  // namespace

int main() {
  static tb::SymmetricBench bench(kemflow_aes_ctr);
  constexpr kem::Hash xof = kem::Hash::shake128;

  for (int i = 0; i < 32; ++i) bench.submit(xof, 63, tb::counting(32 + i % 8, 8 * i), 32 + i % 8);
  constexpr const char* many_keys =
      "585a2a80b470e33437e924b9850a50edac94366fa270dc614b51a26e9eb36987";
  bench.equal("32 keys, with nonces of 0 to 7 bytes", folded(bench.run()), tb::from_hex(many_keys));

  // Jobs of 1 to 40 words start and end in both halves of a block, and the counter passes 255.
  bench.submit(xof, 1, tb::counting(34), 34);
  for (int words = 2; words <= 40; ++words) bench.resume(words);
  bench.resume(255);
  constexpr const char* one_key =
      "d47a164dfcdf10a95ebf9a8cd3a9f95d3a99debc227037253b221722f9f5a030";
  bench.equal("a resumed stream", folded(bench.run()), tb::from_hex(one_key));

  // The kernel falls idle before each of these.
  tb::Words singly;
  bench.submit(xof, 1, tb::counting(33, 7), 33);
  for (int i = 0; i < 8; ++i) {
    if (i > 0) bench.resume(1);
    singly.push_back(bench.run().front());
  }
  constexpr const char* start =
      "1353393d6f398db0857b473674ea9e7688b8a8f165b0c60a7ef6c48a5738259d"
      "9158f2ae65090f68b3da440cfbf704bd2c674fce1ce1e5a22fd27a75364f96cd";
  bench.equal("a word at a time", singly, tb::from_hex(start));
  return bench.verdict();
}
