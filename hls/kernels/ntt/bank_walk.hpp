// The order in which an in-place transform visits its words, and the banks that hold them.
//
//   word      the coefficients that share their twiddles: for Kyber, an even one and the next
//   index     a word's number in the polynomial
//   pass      one visit to every word: to load it, to do layers of the transform, or to unload it
//   time      a firing's number in its pass
//   slot      a word's number among those of one firing, which says what butterfly it goes to
//   bank      a RAM. A word is in the one that the XOR of its index's digits in base BANKS gives
//   address   a word's place in its bank: index / BANKS
//
// The indices of one firing differ only in a *window* of adjacent bits, so no two share a bank.
// Those bits are the slot, and the others are the time. Take eight words in two banks, where the
// bank is the parity of the index:
//
//   address   0  1  2  3
//   bank 0    0  3  5  6
//   bank 1    1  2  4  7
//
// The forward transform visits them as follows, with slot 0 first in each pair. The inverse has
// passes 1 to 3 in the other order.
//
//   pass             window   time 0   1     2     3     4  5  6  7
//   0  load                        0   1     2     3     4  5  6  7
//   1  first layer   bit 2       0,4   1,5   2,6   3,7
//   2  second layer  bit 1       0,2   1,3   4,6   5,7
//   3  third layer   bit 0       0,1   2,3   4,5   6,7
//   4  unload                      0   1     2     3     4  5  6  7
#pragma once
#include "../ring.hpp"

namespace kem {

// Pass 0 loads LOADED words in each firing, and the last unloads them. Each of the others does
// MERGED layers, or those that remain.
template <int LAYERS, int BANKS, int MERGED, int LOADED>
struct BankWalk {
  static constexpr int kWords = 1 << LAYERS;
  static constexpr int kBankBits = bits_for(BANKS - 1);
  static constexpr int kLoad = 0;
  static constexpr int kUnload = (LAYERS + MERGED - 1) / MERGED + 1;
  static_assert(MERGED <= kBankBits, "m merged layers mix 2^m words, so they need as many banks");
  static_assert(LOADED <= BANKS, "a beat needs a bank for each of its words");

  // Whether a pass loads or unloads.
  static constexpr bool transfers(unsigned pass) { return pass == kLoad || pass >= kUnload; }
  static constexpr int firings(unsigned pass) {
    return transfers(pass) ? kWords / LOADED : kWords / BANKS;
  }

  // The index bit that bit k of a word's slot stands for. Merged layer k pairs the words that
  // differ
  // in it.
  static constexpr int index_bit(bool inverse, int pass, int k) {
    if (transfers(pass)) return k;
    const int layer = (pass - 1) * MERGED + k;
    // A last pass with too few layers left fills its window with bits that are done.
    const int kept_inside = layer < LAYERS ? layer : layer - kBankBits;
    return inverse ? kept_inside : LAYERS - 1 - kept_inside;
  }

  // The index bits below the window.
  static constexpr unsigned below(bool inverse, int pass) {
    unsigned mask = kWords - 1;
    for (int k = 0; k < kBankBits; ++k) mask &= (1U << index_bit(inverse, pass, k)) - 1;
    return mask;
  }

  // The index of the word in slot 0: the time, with a gap of zeros opened for the window.
  static constexpr unsigned first_index(bool transfer, unsigned below, unsigned time) {
    return (transfer ? time * LOADED : (time & below) | (time & ~below) * BANKS) % kWords;
  }

  // The hardware gets the same from Table, below.
  static constexpr unsigned index_of(bool inverse, int pass, unsigned time, int slot) {
    unsigned index = first_index(transfers(pass), below(inverse, pass), time);
    for (int k = 0; k < kBankBits; ++k) index ^= (slot >> k & 1) << index_bit(inverse, pass, k);
    return index;
  }

  static constexpr unsigned address(unsigned index) { return index / BANKS; }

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
      for (int time = 0; time < firings(pass); ++time) {
        unsigned banks_used = 0;
        for (int slot = 0; slot < kWords / firings(pass); ++slot) {
          const unsigned index = index_of(inverse, pass, time, slot);
          if ((banks_used >> bank(index) & 1) != 0 || visited[index] > start) return 0;
          banks_used |= 1U << bank(index);
          const int now = start + time + 1;
          if (pass != kLoad && now - visited[index] < soonest) soonest = now - visited[index];
          visited[index] = now;
        }
      }
    }
    return soonest;
  }

  // A ROM with a row for each pass and direction. Column k is index_bit, and the last is below.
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

namespace bank_walk_example {
using Walk = BankWalk</*LAYERS=*/3, /*BANKS=*/2, /*MERGED=*/1, /*LOADED=*/1>;
static_assert(Walk::index_of(/*inverse=*/false, /*pass=*/2, /*time=*/2, /*slot=*/1) == 6 &&
                  Walk::bank(6) == 0 && Walk::address(6) == 3,
              "the tables at the top of this file are out of date");
}  // namespace bank_walk_example

}  // namespace kem
