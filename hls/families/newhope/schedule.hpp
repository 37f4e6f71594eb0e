// NewHope's two KEMs, in the verbs of kem/program/program.hpp. A loop over k is over a polynomial's
// pieces. The CPA KEM's request for decapsulation is `c s`, and its reply to key generation is `s
// ek`.
#pragma once
#include "symmetric.hpp"
#include "transforms.hpp"

namespace kem {
namespace newhope {

class Schedule {
 public:
  static constexpr void keygen(Program& p) {
    const Parameters set = p.set;
    p.receive_for_hash(2 * kSeedWords);  // d, z
    p.hash(shake(2 * kSeedWords, 0x01), from_request());
    p.copy(stored_as(Seed::z, from_request()));
    p.store_rho(digest(), /*transposed=*/false);
    p.seed_noise(digest());

    transform_noise(p, 0, AfterNtt::both);   // s
    transform_noise(p, 1, AfterNtt::adder);  // e
    p.sample_matrix(/*transposed=*/false);
    for (int i = 0; i < set.k; ++i) p.encode_sum(set.s_bits, Term::none);
    for (int i = 0; i < set.k; ++i) {  // b = a s + e
      multiply_piece(p, Row::matrix, /*is_new=*/true);
      p.encode_sum(set.t_bits, Term::product);
    }

    p.send(ReplySource::encoder, set.secret_words());
    p.send(ReplySource::encoder, set.vector_words(), /*also_to_hash=*/set.reencrypts);
    if (set.reencrypts) {
      p.hash(kHash, from_encoder(set.vector_words()), to_reply(seed(Seed::rho)));
      p.copy(to_reply(digest()));
    }
    p.copy(to_reply(seed(set.reencrypts ? Seed::z : Seed::rho)));
    p.send(ReplySource::hash, (set.reencrypts ? 3 : 1) * kSeedWords);
  }

  static constexpr void encaps(Program& p) {
    const Parameters set = p.set;
    p.receive_for_hash(2 * kSeedWords);  // rho, m
    p.receive_key(set.vector_words(), /*hashed=*/set.reencrypts);
    p.store_rho(from_request(), /*transposed=*/false);
    if (set.reencrypts) {
      p.hash(shake(kSeedWords, 0x04), from_request());
      p.hash(kHash, from_request(set.vector_words()), seed(Seed::rho));
      p.hash(kKeyCoinsAndTag, stored_as(Seed::m, digest()), digest());
    } else {
      p.hash(shake(2 * kSeedWords, 0x02), from_request());
    }
    p.copy(stored_as(set.reencrypts ? Seed::shared_key : Seed::m, digest()));
    encrypt(p);

    p.send(ReplySource::encoder, polynomial_words(set), /*also_to_hash=*/set.reencrypts);
    if (set.reencrypts) {
      p.hash(kHash, from_encoder(polynomial_words(set)), to_reply(seed(kTag)));
      p.hash(kHash, seed(Seed::shared_key), digest());
    } else {
      p.hash(kHash, seed(Seed::m));
    }
    p.copy(to_reply(digest()));
    p.send(ReplySource::hash, set.tail_words + kSeedWords);
  }

  static constexpr void decaps(Program& p) {
    if (p.set.reencrypts) return decaps_cca(p);
    p.receive(polynomial_words(p.set), kToDecode);
    decrypt(p);
    p.hash(kHash, from_encoder(kSeedWords));
    p.copy(to_reply(digest()));
    p.send(ReplySource::hash, kSeedWords);
  }

 private:
  static constexpr HashJob kHash = shake(kSeedWords);
  static constexpr HashJob kKeyCoinsAndTag = shake(3 * kSeedWords, 0x08);
  static constexpr Seed kTag = Seed::key_hash;  // which has been used by then

  // Of c, but for its tag.
  static constexpr int polynomial_words(Parameters set) { return set.u_words() + set.v_words(); }

  // Both keys are always computed.
  static constexpr void decaps_cca(Program& p) {
    const Parameters set = p.set;
    p.receive_for_hash(3 * kSeedWords);  // rho, H(ek), z
    p.receive(polynomial_words(set), kToHash | kToDecode | kToCompare);
    p.receive(kSeedWords, kToHash | kToCompare);  // the tag
    decrypt(p);
    p.receive_key(set.vector_words(), /*hashed=*/false);

    p.store_rho(from_request(), /*transposed=*/false);
    p.copy(stored_as(Seed::key_hash, from_request()));
    p.copy(stored_as(Seed::z, from_request()));
    p.hash(kHash, from_request(set.ciphertext_words()));
    p.hash(kKeyCoinsAndTag, stored_as(Seed::m, from_encoder(kSeedWords)), seed(Seed::key_hash));
    p.copy(stored_as(Seed::ciphertext_hash, digest()));
    p.copy(stored_as(Seed::shared_key, digest()));
    encrypt(p);

    p.compare(ReplySource::encoder, polynomial_words(set), Comparison::ciphertext);
    p.copy(to_reply(seed(kTag)));
    p.compare(ReplySource::hash, kSeedWords, Comparison::ciphertext);
    p.hash(kHash, seed(Seed::shared_key), seed(Seed::ciphertext_hash));
    p.hash(kHash, seed(Seed::z), seed(Seed::ciphertext_hash));
    p.copy(to_reply(digest()));
    p.copy(set_aside(digest()));
    p.send(ReplySource::chosen_key, kSeedWords);
  }

  // The next digest is the coins, and after it comes the tag if there is one.
  static constexpr void encrypt(Program& p) {
    const Parameters set = p.set;
    p.seed_noise(digest());
    transform_noise(p, 0, AfterNtt::vector);  // y
    if (set.reencrypts) p.copy(stored_as(kTag, digest()));
    transform_noise(p, 1, AfterNtt::adder);  // e1
    const FeedStep error = sample_noise(p, 2);
    p.sample_matrix(/*transposed=*/false);

    // Each piece of y is multiplied twice as it comes, and the products wait their turns.
    for (int i = 0; i < set.k; ++i) {  // u = a y + e1
      multiply_piece(p, Row::matrix, /*is_new=*/true);
      p.encode_sum(set.du, Term::product);
      multiply_piece(p, Row::key, /*is_new=*/false);
      invert_product(p);
    }
    for (int i = 0; i < set.k; ++i) {  // v = b y + e2 + the message
      p.copy(as_message(seed(Seed::m)));
      p.queue_addend(plus_message(error));
      p.adder.add({1, Term::inverse_ntt});
      p.encoder.add({1, static_cast<uint8_t>(set.dv)});
    }
  }

  // The message goes to the hash driver.
  static constexpr void decrypt(Program& p) {
    const Parameters set = p.set;
    p.receive_key(set.secret_words(), /*hashed=*/false);
    for (int i = 0; i < set.k; ++i) {  // s u
      p.feed.add(ntt_of(p.decode_ciphertext(set.du)));
      p.ntt_fork.add(ForkStep::after_ntt(AfterNtt::vector, kUntransformed));
      multiply_piece(p, Row::key, /*is_new=*/true);
      invert_product(p);
    }
    for (int i = 0; i < set.k; ++i) {
      p.queue_addend(p.decode_ciphertext(set.dv));
      p.adder.add({1, Term::negated_inverse_ntt});
    }
    p.encoder.add({pieces(p), 1});
    p.return_to_hash(kSeedWords);
  }

  static constexpr uint8_t pieces(const Program& p) { return static_cast<uint8_t>(p.set.k); }

  // One message stands for all the pieces.
  static constexpr FeedStep sample_noise(Program& p, int nonce) {
    for (int i = 1; i < p.set.k; ++i) p.cbd.add({1, static_cast<uint8_t>(p.set.eta1)});
    return p.sample_noise(p.set.eta1, nonce | (p.set.k - 1) << kNonceBits);
  }

  static constexpr void transform_noise(Program& p, int nonce, AfterNtt way) {
    const FeedStep piece = ntt_of(sample_noise(p, nonce));
    for (int i = 0; i < p.set.k; ++i) {
      p.feed.add(piece);
      p.ntt_fork.add(ForkStep::after_ntt(way, pieces(p)));
    }
  }

  static constexpr void multiply_piece(Program& p, Row row, bool is_new) {
    p.operand.add(OperandStep::of(row, 1));
    p.mac.add(is_new ? MacStep::row_by_new_vector(1) : MacStep::row_by_kept_vector(1));
  }

  static constexpr void invert_product(Program& p) {
    p.product_fork.add(ForkStep::after_product(AfterProduct::inverse_ntt));
    p.ntt_fork.add(ForkStep::inverse(pieces(p)));
  }
};

}  // namespace newhope
}  // namespace kem
