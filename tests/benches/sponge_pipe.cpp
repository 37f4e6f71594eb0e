// Hashes each line of the input: the function, the output's words, the message's bytes, and
// then one word more than the message fills.
#include <iostream>

#include "../../hls/tb/bench.hpp"

int main() {
  static hls::stream<kem::Chunk> message;
  static hls::stream<kem::Squeezed> digest;
  kemflow_sponge(message, digest);
  for (int hash = 0, words = 0, bytes = 0; std::cin >> hash >> words >> bytes;) {
    const kem::HashJob job{static_cast<kem::Hash>(hash), static_cast<uint8_t>(words), false, 0};
    for (uint64_t word = 0; bytes >= 0 && std::cin >> word; bytes -= 8) {
      message.write({word, job, bytes < 8, bytes % 8});
    }
    while (words-- > 0) std::cout << digest.read().data.to_uint64() << ' ';
    std::cout << '\n';
  }
}
