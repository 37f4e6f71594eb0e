// Each function hashes messages of every length up to three blocks, so that the padding meets
// every position. Their outputs are hashed in turn, and compared with Python's hashlib.
#include "../known_answers.hpp"
#include "bench.hpp"

namespace {

hls::stream<kem::Chunk> message;
hls::stream<kem::Squeezed> digest;

struct Case {
  kem::Hash hash;
  uint8_t output_words;
  const char* expected;  // SHA3-256 of all the outputs; byte i of a message is i mod 256
};
constexpr Case kCases[] = {
    {kem::Hash::sha3_256, 4, "9639a89847e4943bce3f3e2618889a3e4d1e92b0af26845cf241fde2f4cb564e"},
    {kem::Hash::sha3_512, 8, "c067c00278b4ff595e66abb00ccbe5c0dcbb6db4e8b0c068a33e6cc439fdb3a3"},
    {kem::Hash::shake128, 43, "5d41bac6571b2b64159ffa42c02ca034f616c166a63e84bf5721fe88e3e1f833"},
    {kem::Hash::shake256, 34, "32d576bfed0d0663267c6dc14f4b7d22b2fba9d51819596212b037355560b4ee"},
};
constexpr int kLongestMessage = 3 * 8 * kem::kMaxRate;

void absorb(kem::HashJob job, const tb::Words& words, int bytes) {
  for (int i = 0; i < bytes / 8; ++i) message.write({words[i], job, false, 0});
  const uint64_t rest = bytes % 8 == 0 ? 0 : words[bytes / 8] % kem::power_of_two(bytes % 8 * 8);
  message.write({rest, job, true, bytes % 8});
}

void squeeze(tb::Words& output) {
  for (bool last = false; !last;) {
    const kem::Squeezed word = digest.read();
    output.push_back(word.data.to_uint64());
    last = word.last;
  }
}

}  // namespace

int main() {
  tb::Poly bytes(kLongestMessage);
  for (int i = 0; i < kLongestMessage; ++i) bytes[i] = i % 256;
  const tb::Words counting = reference::pack(bytes, 8);

  tb::Checks checks;
  for (const Case& test : kCases) {
    for (int length = 0; length < kLongestMessage; ++length) {
      absorb({test.hash, test.output_words, false, 0}, counting, length);
    }
    kemflow_sponge(message, digest);
    tb::Words outputs;
    for (int length = 0; length < kLongestMessage; ++length) squeeze(outputs);

    absorb({kem::Hash::sha3_256, 4, false, 0}, outputs, 8 * static_cast<int>(outputs.size()));
    kemflow_sponge(message, digest);
    tb::Words got;
    squeeze(got);
    tb::Words expected;
    for (int i = 0; i < 4; ++i) expected.push_back(kem::hex_word(test.expected, i));
    checks.equal("digest of digests", got, expected);
  }

  absorb({kem::Hash::shake128, 3 * kem::kMaxRate, false, 0}, counting, 34);
  absorb({kem::Hash::shake128, kem::kMaxRate, false, 0}, counting, 34);
  for (int i = 0; i < 2; ++i) absorb({kem::Hash::shake128, kem::kMaxRate, true, 0}, {}, 0);
  kemflow_sponge(message, digest);
  tb::Words at_once;
  tb::Words resumed;
  squeeze(at_once);
  for (int i = 0; i < 3; ++i) squeeze(resumed);
  checks.equal("resumed output", resumed, at_once);
  return checks.verdict();
}
