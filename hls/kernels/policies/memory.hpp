// A RAM with one read port and one write port on each of its banks, in LUTs or in block RAM.
#pragma once
#include "policy.hpp"

namespace kem {

// Word i is in bank i mod BANKS. A pragma's keywords cannot depend on a template argument, so each
// storage has its own function.
template <class T, int WORDS, Storage STORAGE, class Id, int BANKS = 1>
struct Ram {
  static auto& contents() {
#pragma HLS inline
    static T words[WORDS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS array_partition variable=words type=cyclic factor=BANKS
#pragma HLS bind_storage variable=words type=ram_s2p impl=lutram
#pragma HLS reset variable=words off
    return words;
  }
};

template <class T, int WORDS, class Id, int BANKS>
struct Ram<T, WORDS, Storage::bram, Id, BANKS> {
  static auto& contents() {
#pragma HLS inline
    static T words[WORDS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS array_partition variable=words type=cyclic factor=BANKS
#pragma HLS bind_storage variable=words type=ram_s2p impl=bram
#pragma HLS reset variable=words off
    return words;
  }
};

}  // namespace kem
