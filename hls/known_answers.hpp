// Record 0 of each scheme's NIST known-answer file, for the test benches and the host's self-test.
//
// The shared key depends on all of ek. The key that rejects the ciphertext, once its first bit is
// flipped, depends on z and on all of c. So two keys stand for the whole record.
#pragma once
#include "job_format.hpp"

namespace kem {

struct KnownAnswer {
  Scheme scheme;
  const char* key;  // in hex, like the rest
  const char* rejection_key;

  static constexpr const char* d() {
    return "7c9935a0b07694aa0c6d10e4db6b1add2fd81a25ccb148032dcd739936737f2d";
  }
  constexpr const char* z() const {
    return parameters(scheme).round3
               ? "8626ed79d451140800e03b59b956f8210e556067407d13dc90fa9e8b872bfb8f"
               : "b505d7cfad1b497499323c8686325e4792f267aafa3f87ca60d01cb54f29202a";
  }
  constexpr const char* m() const {
    return parameters(scheme).round3
               ? "147c03f7a5bebba406c8fae1874d7f13c80efe79a3a9a874cc09fe76f6997615"
               : "eb4a7c66ef4eba2ddb38c88d8bc706b1d639002198172a7b1942eca8f6c001ba";
  }
};

constexpr KnownAnswer kKnownAnswers[] = {
    {Scheme::ml_kem_512, "b4c8e3c4115f9511f2fddb288c4b78c5cd7c89d2d4d321f46b4edc54ddf0eb36",
     "eed0aff6e872e9785c5005a439d86770d13ee2662f469c95decf5b39e8288455"},
    {Scheme::ml_kem_768, "ac865f839fef1bf3d528dd7504bed2f64b5502b0fa81d1c32763658e4aac5037",
     "088b6554ddf5887adfe8d4e82ff6809ca0cd56aee96aea3a0cc0d29bd5f87bb0"},
    {Scheme::ml_kem_1024, "ea636ce31b73f40229572146b97e590f1605fdadd1c3781861530effcf2b1e18",
     "695f4570661718f128ddc52a69613f4e6ef0ceb8e0ff205f1823a1186d4ff683"},
    {Scheme::kyber512, "0a6925676f24b22c286f4c81a4224cec506c9b257d480e02e3b49f44caa3237f",
     "7da38d48014aee0c3ded8d0ac7115676121f20b34f9fc367e7e0e058cba61abd"},
    {Scheme::kyber768, "914cb67fe5c38e73bf74181c0ac50428dedf7750a98058f7d536708774535b29",
     "c25ff0d9bc75b80594e9c2ad7eb07d2cba09204d5c7492ec5299f5a992b180f8"},
    {Scheme::kyber1024, "b10f7394926ad3b49c5d62d5aeb531d5757538bcc0da9e550d438f1b61bd7419",
     "c6a3ec1ebc89b18186926facf17c3cfa95084f1dfb98901a23a4f7328a26b546"},
};

// Word `index` of a byte string in lower-case hex.
constexpr uint64_t hex_word(const char* hex, int index) {
  uint64_t word = 0;
  for (int i = 0; i < 16; ++i) {
    const char digit = hex[16 * index + i];
    word |= static_cast<uint64_t>(digit <= '9' ? digit - '0' : digit - 'a' + 10) << 4 * (i ^ 1);
  }
  return word;
}

}  // namespace kem
