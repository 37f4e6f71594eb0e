// Record 0 of each scheme's NIST known-answer file, for the test benches and the host's self-test.
//
// The shared key depends on all of ek. The key that rejects the ciphertext, once its first bit is
// flipped, depends on z and on all of c. So two keys stand for the whole record.
#pragma once
#include "families/schemes.hpp"

namespace kem {

struct KnownAnswer {
  int code;
  const char* key;  // in hex, like the rest
  const char* rejection_key;

  static constexpr const char* d() {
    return "7c9935a0b07694aa0c6d10e4db6b1add2fd81a25ccb148032dcd739936737f2d";
  }
  constexpr Parameters set() const { return listing_from(code).set; }
  constexpr const char* z() const {
    return set().round3 ? "8626ed79d451140800e03b59b956f8210e556067407d13dc90fa9e8b872bfb8f"
                        : "b505d7cfad1b497499323c8686325e4792f267aafa3f87ca60d01cb54f29202a";
  }
  constexpr const char* m() const {
    if (!set().reencrypts) return z();  // with no z to draw, m comes second
    return set().round3 ? "147c03f7a5bebba406c8fae1874d7f13c80efe79a3a9a874cc09fe76f6997615"
                        : "eb4a7c66ef4eba2ddb38c88d8bc706b1d639002198172a7b1942eca8f6c001ba";
  }
};

constexpr KnownAnswer kKnownAnswers[] = {
    {1, "b4c8e3c4115f9511f2fddb288c4b78c5cd7c89d2d4d321f46b4edc54ddf0eb36",
     "eed0aff6e872e9785c5005a439d86770d13ee2662f469c95decf5b39e8288455"},
    {2, "ac865f839fef1bf3d528dd7504bed2f64b5502b0fa81d1c32763658e4aac5037",
     "088b6554ddf5887adfe8d4e82ff6809ca0cd56aee96aea3a0cc0d29bd5f87bb0"},
    {3, "ea636ce31b73f40229572146b97e590f1605fdadd1c3781861530effcf2b1e18",
     "695f4570661718f128ddc52a69613f4e6ef0ceb8e0ff205f1823a1186d4ff683"},
    {5, "0a6925676f24b22c286f4c81a4224cec506c9b257d480e02e3b49f44caa3237f",
     "7da38d48014aee0c3ded8d0ac7115676121f20b34f9fc367e7e0e058cba61abd"},
    {6, "914cb67fe5c38e73bf74181c0ac50428dedf7750a98058f7d536708774535b29",
     "c25ff0d9bc75b80594e9c2ad7eb07d2cba09204d5c7492ec5299f5a992b180f8"},
    {7, "b10f7394926ad3b49c5d62d5aeb531d5757538bcc0da9e550d438f1b61bd7419",
     "c6a3ec1ebc89b18186926facf17c3cfa95084f1dfb98901a23a4f7328a26b546"},
    {9, "0c9239c7705d639151ad1bcadf58bd99910b7a124499172113228b4c75f822e1",
     "1a2b18412d152335b2bd3c6ca2d4832b48ddf6432a2c7ce1d44717be3e3f92ea"},
    {10, "44f694e478ebac4a556a38a25c959b62acc72e17cf04b4d47e54b0b7feaceb56",
     "5f1dc192fcbfa5dc9f2b7e9590628534d76f30629819359c33f2b411a2be02f4"},
    {11, "c14ebd6e3788a641d1755b4c869c46994f75af16b40f8f6492ccbec7a3da9bfe",
     "a8b9f46f8d3ebb37fa2118acd33b38ddf73fcbb0b0782b5066a4a1f63e70aed1"},
    {17, "d0ff6083ee6e516c10aecb53db05426c382a1a75f3e943c9f469a060c634ef4e",
     "c15f73d0f83b16af41aa84377e306c772e71575c0d1523c08cb1459d2a062755"},
    {18, "ed20140c05d78b15f2e412671a84154217fd77619a2c522d3c3cb688cb34c68b",
     "1aa806f7bcc3262de1cf2f50a0bfb9babc71aa6f493c13df1236330c0f860d83"},
    {19, "fbc4eea691eef4c1b476a29936453f4c3d4881794ee37baf0fd72840743e7b7d",
     "97b3c21cdd41df8092626baaa12386de26a19859e8c26111e204342ace18e7c5"},
    {25, "2c0cb622a61f1909e90f3311cd0b9e77b90ea56a4993de691622843d7f19bea3",
     "56bb64a6997b089b69b258c9ee9d7d9fa9acdb25f79c9a342d2500f25e631729"},
    {26, "7ddad1744041fe61d4596f40c30c58b9ab98a5e8561109d7e32d4a11e8e4c2a9",
     "6cb05dc2f4453f82513497d9f1a13d901e4b56878e215b18e12fe08705c14ba4"},
    {27, "f849ad4b254d1a469372bc520aed1c1798cdf60dcff63a28e4ca3fe2f0e9c8fc",
     "033ce544733475baaacaf486f16b84c45ee05c4faa4dc0a5107db5b7f91250ea"},
    {33, "83dd730859721f8d3c8d30cfa724c682675542752035a7b85ddc4842a5aa8282",
     "096430b9fc55a10fa161a9915f1e0514abc8140f5db48a1c4bc8819034dd137b"},
    {34, "b135b098c8ebea0a3ec550857df434493721ddc544d3dea9cd3e6a5846f282ef",
     "b1cb9f408ce639fbdb6bb55db16a33a0a08818794b320baba4bfa9d357f037cf"},
    {35, "78eff400028ac89b461624633df4c63c244b249139d6c6289e8cbbae7b5d3d1c",
     "ee4e497c536b4e5f764aa39b1b6f7512843dfad4fe85ed820a525cdee6e78661"},
    {41, "0c9be4030199ca5bfaa8aac3ca07610e97fc923053712375d7b40fb26aee8369",
     "e1f02286ff2e088a49f91eddd54634a31a602b4485e673599034488a33a85879"},
    {43, "0c9be4030199ca5bfaa8aac3ca07610e97fc923053712375d7b40fb26aee8369",
     "0e42d3be3cbc80f533128c0f5515093b1029879bcf08c8bf5e0983ef45a2742a"},
    {45, "47d8e93bb7862b6b45d30a5bb52ecb2e6bb455c725e9e196cb6d3dc318a8fe24",
     "a3fb160e29b311edbdaed0293bf0fa799dac4f86907262df3b73fe4873e31ba5"},
    {47, "19464e998960fbb7236d0dfc6eca828ed4e45e87a214169c5226f9381faa1797",
     "e3b0741f7dc9cbae8d8b738a0bf7afad66d4813e248e3d53df960d3c3c8ed0b4"},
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
