// RAMs with one read port and one write port, in LUTs or in block RAM. A pragma's keywords cannot
// depend on a template argument, so each storage has its own function.
#pragma once
#include "policy.hpp"

namespace kem {

template <class T, int WORDS, Storage STORAGE, class Id>
struct Ram {
  static auto& contents() {
#pragma HLS inline
    static T words[WORDS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS bind_storage variable=words type=ram_s2p impl=lutram
#pragma HLS reset variable=words off
    return words;
  }
};

template <class T, int WORDS, class Id>
struct Ram<T, WORDS, Storage::bram, Id> {
  static auto& contents() {
#pragma HLS inline
    static T words[WORDS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS bind_storage variable=words type=ram_s2p impl=bram
#pragma HLS reset variable=words off
    return words;
  }
};

// A RAM for each value of the first index. Where that is a constant, Vitis sees which is used.
template <class T, int BANKS, int ROWS, Storage STORAGE, class Id>
struct Banks {
  static auto& contents() {
#pragma HLS inline
    static T words[BANKS][ROWS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS array_partition variable=words type=complete dim=1
#pragma HLS bind_storage variable=words type=ram_s2p impl=lutram
#pragma HLS reset variable=words off
    return words;
  }
};

template <class T, int BANKS, int ROWS, class Id>
struct Banks<T, BANKS, ROWS, Storage::bram, Id> {
  static auto& contents() {
#pragma HLS inline
    static T words[BANKS][ROWS];
#pragma HLS aggregate variable=words compact=bit
#pragma HLS array_partition variable=words type=complete dim=1
#pragma HLS bind_storage variable=words type=ram_s2p impl=bram
#pragma HLS reset variable=words off
    return words;
  }
};

}  // namespace kem
