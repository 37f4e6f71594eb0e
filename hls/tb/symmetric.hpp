// Jobs for the symmetric kernels of Kyber-90s, and their answers.
#pragma once
#include "../known_answers.hpp"
#include "../tops/symmetric.hpp"
#include "bench.hpp"

namespace tb {

// Byte i is (first + i) mod 256. There is a word to spare.
inline Words counting(int bytes, int first = 0) {
  Words words(bytes / 8 + 1, 0);
  for (int i = 0; i < bytes; ++i) words[i / 8] |= uint64_t((first + i) % 256) << i % 8 * 8;
  return words;
}

inline Words from_hex(const std::string& text) {
  Words words(text.size() / 16);
  for (size_t i = 0; i < words.size(); ++i) words[i] = kem::hex_word(text.c_str(), int(i));
  return words;
}

// Gives each job a tag of its own, and checks the labels of all that comes back.
class SymmetricBench : public Checks {
 public:
  using Top = void (*)(hls::stream<kem::Chunk>&, hls::stream<kem::Squeezed>&);
  explicit SymmetricBench(Top top) : top_(top) {}

  void submit(kem::Hash hash, int output_words, const Words& words, int bytes) {
    const kem::HashJob job = add_job(hash, output_words, false);
    for (int i = 0; i < bytes / 8; ++i) message_.write({words[i], job, false, 0});
    message_.write({bytes % 8 == 0 ? 0 : words[bytes / 8], job, true, bytes % 8});
  }

  void resume(int output_words) {
    message_.write({random_word(), add_job(kem::Hash::shake128, output_words, true), true, 0});
  }

  // The answers to the jobs since the last call, end to end.
  Words run() {
    top_(message_, answer_);
    Words words;
    for (const kem::HashJob& job : jobs_) {
      std::vector<int> labels;
      std::vector<int> expected;
      for (int left = job.output_words; left > 0; --left) {
        const kem::Squeezed word = answer_.read();
        words.push_back(word.data.to_uint64());
        labels.insert(labels.end(), {word.tag, word.resumed, word.last});
        expected.insert(expected.end(), {job.tag, job.resume, left == 1});
      }
      equal("tag, resumed and last", labels, expected);
    }
    jobs_.clear();
    return words;
  }

  // Hashes messages of every length up to three blocks, so that the padding meets every position,
  // and then all their digests.
  Words digest_of_digests(kem::Hash hash, int digest_words, int block_bytes) {
    for (int bytes = 0; bytes < 3 * block_bytes; ++bytes) {
      submit(hash, digest_words, counting(bytes), bytes);
    }
    const Words digests = run();
    submit(hash, digest_words, digests, 8 * static_cast<int>(digests.size()));
    return run();
  }

 private:
  kem::HashJob add_job(kem::Hash hash, int output_words, bool resumes) {
    jobs_.push_back({hash, static_cast<uint8_t>(output_words), resumes, ++tag_});
    return jobs_.back();
  }

  Top top_;
  hls::stream<kem::Chunk> message_;
  hls::stream<kem::Squeezed> answer_;
  std::vector<kem::HashJob> jobs_;
  uint8_t tag_ = 0;
};

}  // namespace tb
