// NewHope's messages for the sponge. Some start with a domain byte, and each 64 coefficients of a
// polynomial have a stream of their own.
#pragma once
#include "../../kem/groups/hashing.hpp"

namespace kem {
namespace newhope {

constexpr int kStreamsInPiece = 4;
constexpr int kOutputBits = 2;  // of a job's tag. The domain byte is above them.
constexpr int kNonceBits = 4;   // of a noise message's suffix. k - 1 is above them.

// Words of SHAKE256, of a domain byte and the message unless that byte is 0.
constexpr HashJob shake(int words, int domain = 0) {
  HashJob job = squeezing(Hash::shake256, words);
  job.tag |= domain << kOutputBits;
  return job;
}

// For the walker, the streams of a are a row for each piece.
struct Grid {
  static constexpr int kIndexBytes = 1;
  UpTo<kMaxK - 1> last_row;
  bool transposed;

  static UpTo<kMaxK - 1> last_column() {
#pragma HLS inline
    return kStreamsInPiece - 1;
  }
  static unsigned indices(unsigned i, unsigned j) {
#pragma HLS inline
    return i * kStreamsInPiece + j;
  }
};

template <class Config>
struct Symmetric {
  // Such a message has no suffix, so the byte that is pushed out of its words becomes one.
  static void prefix(hls::stream<Chunk>& in, hls::stream<Chunk>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static ap_uint<8> pushed_out = 0;
    static bool within_message = false;
#pragma HLS reset variable=within_message
    Chunk chunk = in.read();
    const ap_uint<8> domain = chunk.job.tag >> kOutputBits;
    const ap_uint<8> first = within_message ? pushed_out : domain;
    pushed_out = chunk.data >> (kWordBits - 8);
    within_message = !chunk.last;
    if (domain != 0) {
      chunk.data = (chunk.data, first);
      chunk.last_bytes = 1;
    }
    chunk.job.tag %= 1 << kOutputBits;
    out.write(chunk);
  }

  // The message for a noise polynomial becomes one for each stream. Others pass through.
  static void noise_walker(hls::stream<Chunk>& in, hls::stream<Chunk>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    constexpr HashJob prf = squeezing(Hash::shake256, 16, HashOutput::noise);
    static Word seed[kSeedWords];  // goes round, with its next word first
    static ap_uint<8> suffix = 0;
    static UpTo<kMaxK * kStreamsInPiece - 1> stream = 0;
    static UpTo<kSeedWords> word = 0;
    static bool repeats = false;
#pragma HLS array_partition variable=seed type=complete
#pragma HLS reset variable=stream
#pragma HLS reset variable=word
#pragma HLS reset variable=repeats

    const bool repeating = repeats;
    const bool ends = word == kSeedWords;
    Chunk chunk{seed[0], prf, ends, 2};
    if (!repeating) chunk = in.read();
    if (chunk.job.tag == prf.tag) {
      if (ends) {
        const ap_uint<8> given = repeating ? suffix : ap_uint<8>(chunk.data);
        const bool is_last =
            stream == (given >> kNonceBits) * kStreamsInPiece + kStreamsInPiece - 1;
        chunk.data = ap_uint<kNonceBits>(given) | Word(stream) << 8;
        suffix = given;
        repeats = !is_last;
        stream = is_last ? 0 : stream.to_uint() + 1;
      } else {
        for (int i = 1; i < kSeedWords; ++i) seed[i - 1] = seed[i];
        seed[kSeedWords - 1] = chunk.data;
      }
      chunk = {chunk.data, prf, ends, 2};
      word = ends ? 0 : word.to_uint() + 1;
    }
    out.write(chunk);
  }

  static void connect(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> prefixed;
    hls_thread_local hls::stream<Chunk> multiplied;
#pragma HLS stream variable=prefixed depth=2
#pragma HLS stream variable=multiplied depth=2
    hls_thread_local hls::task prefix(Symmetric::prefix, in, prefixed);
    hls_thread_local hls::task noise_walker(Symmetric::noise_walker, prefixed, multiplied);
    Sponge<Config>::connect(multiplied, out);
  }
};

}  // namespace newhope
}  // namespace kem
