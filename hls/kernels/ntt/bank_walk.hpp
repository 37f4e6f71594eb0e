// The order in which an in-place transform visits its words, and the banks that hold them.
//
// A word is the coefficients that share their twiddles: for Kyber, an even one and the next. A
// pass visits every word once, BANKS at a time. Those differ in a window of adjacent index bits,
// and a word's bank is the XOR of its index's digits in base BANKS, so no two share a bank.
#pragma once
#include "../ring.hpp"

namespace kem {

// Pass 0 loads LOADED words in each firing, and the last unloads them. Each of the others does
// MERGED layers, or those that remain.
template <int LAYERS, int BANKS, int MERGED, int LOADED>
struct BankWalk {
  static constexpr int kWords = 1 << LAYERS;
  static constexpr int kBankBits = bits_for(BANKS - 1);
  static constexpr int kUnload = (LAYERS + MERGED - 1) / MERGED + 1;
  static_assert(MERGED <= kBankBits, "m merged layers mix 2^m words, so they need as many banks");
  static_assert(LOADED <= BANKS, "a beat needs a bank for each of its words");

  static constexpr bool transfers(unsigned pass) { return pass == 0 || pass >= kUnload; }
  static constexpr int firings(unsigned pass) {
    return transfers(pass) ? kWords / LOADED : kWords / BANKS;
  }

  // The index bit that bit k of a word's place in the firing stands for. Merged layer k pairs the
  // words that differ in it.
  static constexpr int index_bit(bool inverse, int pass, int k) {
    if (transfers(pass)) return k;
    const int layer = (pass - 1) * MERGED + k;
    const int kept_inside = layer < LAYERS ? layer : layer - kBankBits;
    return inverse ? kept_inside : LAYERS - 1 - kept_inside;
  }

  // The index bits below the window.
  static constexpr unsigned below(bool inverse, int pass) {
    unsigned mask = kWords - 1;
    for (int k = 0; k < kBankBits; ++k) mask &= (1U << index_bit(inverse, pass, k)) - 1;
    return mask;
  }

  // The index of the word at place 0.
  static constexpr unsigned first_index(bool transfer, unsigned below, unsigned time) {
    return (transfer ? time * LOADED : (time & below) | (time & ~below) * BANKS) % kWords;
  }

  static constexpr unsigned bank(unsigned index) {
#pragma HLS inline
    unsigned digits = 0;
    for (int at = 0; at < LAYERS; at += kBankBits) digits ^= index >> at;
    return digits % BANKS;
  }

  // The fewest firings from a word's visit in one pass to its visit in the next, if no pause lies
  // between. It is 0 if a pass misses a word, or a firing needs a bank twice.
  static constexpr int soonest_reuse(bool inverse) {
    int soonest = kWords;
    int visited[kWords] = {};
    int start = 0;
    for (int pass = 0; pass <= kUnload; start += firings(pass++)) {
      const unsigned low_bits = below(inverse, pass);
      for (int time = 0; time < firings(pass); ++time) {
        unsigned banks_used = 0;
        for (int place = 0; place < kWords / firings(pass); ++place) {
          unsigned index = first_index(transfers(pass), low_bits, time);
          for (int k = 0; k < kBankBits; ++k)
            index ^= (place >> k & 1) << index_bit(inverse, pass, k);
          if ((banks_used >> bank(index) & 1) != 0 || visited[index] > start) return 0;
          banks_used |= 1U << bank(index);
          const int now = start + time + 1;
          if (pass != 0 && now - visited[index] < soonest) soonest = now - visited[index];
          visited[index] = now;
        }
      }
    }
    return soonest;
  }

  // For the hardware, by direction and pass: index_bit for each k, and then below.
  static constexpr int kRows = 2 << bits_for(kUnload);
  struct Table {
    uint16_t words[(kBankBits + 1) * kRows];
    constexpr Table() : words{} {
      for (int row = 0; row < kRows; ++row) {
        const bool inverse = row % 2 != 0;
        for (int k = 0; k < kBankBits; ++k) words[k * kRows + row] = index_bit(inverse, row / 2, k);
        words[kBankBits * kRows + row] = below(inverse, row / 2);
      }
    }
  };
};

}  // namespace kem
