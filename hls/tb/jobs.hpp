// The regression of both whole-KEM tops: known answers, with refused jobs in between.
#pragma once
#include "../known_answers.hpp"
#include "bench.hpp"

namespace tb {

inline Words join(std::initializer_list<Words> parts) {
  Words words;
  for (const Words& part : parts) words.insert(words.end(), part.begin(), part.end());
  return words;
}

inline Words slice(const Words& words, int first, int count) {
  return {words.begin() + first, words.begin() + first + count};
}

inline Words seed(const char* hex) {
  Words words;
  for (int i = 0; i < kem::kSeedWords; ++i) words.push_back(kem::hex_word(hex, i));
  return words;
}

inline Words flipped(Words words) {
  words[0] ^= 1;
  return words;
}

struct Job {
  kem::Header header;
  Words body;
  kem::Status status;
};

// `exchange(request, reply_words)` runs whole jobs on the top.
template <class Exchange>
class JobChecks {
 public:
  explicit JobChecks(Exchange exchange) : exchange_(exchange) {}

  int run_all() {
    const kem::Header identify{kem::Operation::identify, {}, 0, 0, 0, 1};
    checks_.equal("identify", run({{identify, {}, kem::Status::ok}})[0],
                  {kem::property_word(kem::Property::format_version, kem::kFormatVersion)});
    for (const kem::KnownAnswer& known : kem::kKnownAnswers) {
      if (kem::Config::has(known.code)) check(known);
    }
    return checks_.verdict();
  }

 private:
  // Returns the replies without their status words.
  std::vector<Words> run(const std::vector<Job>& jobs) {
    Words request;
    int reply_words = 0;
    for (const Job& job : jobs) {
      request = join({request, {kem::pack(job.header)}, job.body});
      reply_words += job.header.reply_words + 1;
    }
    const Words reply = exchange_(request, reply_words);

    std::vector<Words> replies;
    int at = 0;
    for (const Job& job : jobs) {
      replies.push_back(slice(reply, at, job.header.reply_words));
      at += job.header.reply_words;
      checks_.equal<uint64_t>("status", {reply[at++]}, {kem::status_word(job.status)});
      if (job.status == kem::Status::ok) continue;
      checks_.equal("refused job's reply", replies.back(), Words(job.header.reply_words, 0));
    }
    return replies;
  }

  void check(const kem::KnownAnswer& known) {
    using kem::kSeedWords;
    using kem::Status;
    const kem::Parameters set = known.set();
    const kem::Header keygen = kem::listed_header(kem::Operation::keygen, known.code);
    const kem::Header encaps = kem::listed_header(kem::Operation::encaps, known.code);
    const kem::Header decaps = kem::listed_header(kem::Operation::decaps, known.code);
    kem::Header future = keygen;
    ++future.version;

    const Words seeds = join({seed(kem::KnownAnswer::d()), seed(known.z())});
    const Words dk =
        run({{future, seeds, Status::unknown_version}, {keygen, seeds, Status::ok}})[1];
    const int rho_at = set.secret_words() + set.vector_words();
    const Words s = slice(dk, 0, set.secret_words());
    const Words t = slice(dk, set.secret_words(), set.vector_words());
    const Words rho = slice(dk, rho_at, kSeedWords);

    // Round 3 checks no key.
    const Status bad_ek = set.round3 ? Status::ok : Status::bad_encapsulation_key;
    const Status bad_dk = set.round3 ? Status::ok : Status::bad_decapsulation_key;
    Words unreduced = t;
    unreduced.back() = ~uint64_t{0};
    const Words sent = run({{encaps, join({rho, seed(known.m()), unreduced}), bad_ek},
                            {encaps, join({rho, seed(known.m()), t}), Status::ok}})[1];
    const Words c = slice(sent, 0, set.ciphertext_words());
    checks_.equal("encaps", slice(sent, set.ciphertext_words(), kSeedWords), seed(known.key));

    const auto request = [&](const Words& its_c, const Words& its_t) {
      if (!set.reencrypts) return join({its_c, s});
      return join({slice(dk, rho_at, 3 * kSeedWords), its_c, s, its_t});  // rho, H(ek) and z first
    };
    const auto keys = run({{decaps, request(flipped(c), t), Status::ok},
                           {decaps, request(c, flipped(t)), bad_dk},
                           {decaps, request(c, t), Status::ok}});
    checks_.equal("implicit rejection", keys[0], seed(known.rejection_key));
    checks_.equal("decaps", keys[2], seed(known.key));
  }

  Exchange exchange_;
  Checks checks_;
};

template <class Exchange>
int check_jobs(Exchange exchange) {
  return JobChecks<Exchange>(exchange).run_all();
}

}  // namespace tb
