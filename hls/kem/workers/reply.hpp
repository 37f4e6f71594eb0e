// The reply side: sends results, compares the re-encryption, and picks the shared key.
// A mismatch changes only which word is sent, never which streams move (FIPS 203, section 6.3).
#pragma once
#include "../../kernels/stream/cursor.hpp"
#include "../program/steps.hpp"
#include "findings.hpp"

namespace kem {

template <class Config>
void reply(hls::stream<ReplyStep>& steps, hls::stream<Word>& from_encoder,
           hls::stream<Word>& from_hash, hls::stream<Word>& checks, hls::stream<Word>& aside,
           hls::stream<Word>& to_compare, hls::stream<bool>& modulus_failed,
           hls::stream<Word>& to_hash, hls::stream<Word>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static constexpr Properties<Config> properties{};
  static Cursor<ReplyStep, 1, kMaxWords> cursor;
  static Findings findings;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=findings
  if (!cursor.busy) return cursor.load(steps);

  const ReplyStep step = cursor.step;
  const Findings found = findings;
  const Status status = found.status(step.header_status);
  const bool chooses = step.source == ReplySource::chosen_key;

  Word word = 0;
  if (step.source == ReplySource::encoder) word = from_encoder.read();
  if (step.source == ReplySource::hash || chooses) word = from_hash.read();
  Findings next = found;
  if (step.source == ReplySource::modulus_check) next.bad_modulus = modulus_failed.read();

  // A step passes words on or checks them, so no firing waits for a word after it has sent one.
  Word other = 0;
  if (step.to_hash) {
    to_hash.write(word);
  } else if (chooses || step.comparison == Comparison::key_hash) {
    other = aside.read();
  }
  Word sent = chooses && found.mismatch ? other : word;
  if (step.source == ReplySource::properties && cursor.turn < Properties<Config>::kWords) {
    sent = properties.words[cursor.turn];
  }
  if (status != Status::ok) sent = 0;  // both key checks end before a job's first word leaves
  if (step.source == ReplySource::status) sent = status_word(status);
  if (step.to_host) out.write(sent);

  // Each read has one flat condition. Nested ones add multiplexers, and can add a stage.
  const bool only_checks = !step.to_host && !step.to_hash;
  const bool checks_hash = only_checks && step.comparison == Comparison::key_hash;
  const bool checks_ciphertext = only_checks && step.comparison == Comparison::ciphertext;
  if (checks_hash) next.bad_key_hash |= checks.read() != other;
  if (checks_ciphertext) next.mismatch |= to_compare.read() != word;
  findings = step.source == ReplySource::status ? Findings{} : next;
  cursor.advance();
}

}  // namespace kem
