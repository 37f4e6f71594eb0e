// Polynomials to bytes and back: ByteEncode after Compress, and Decompress after ByteDecode
// (FIPS 203 Algorithms 5 and 6). Each moves a beat or a word in every cycle.
#pragma once
#include "codec/compress.hpp"
#include "stream/bit_stream.hpp"
#include "stream/cursor.hpp"

namespace kem {

struct CodecStep {
  uint8_t count;  // one polynomial
  uint8_t d;
};

// Without COMPRESSES it is ByteEncode alone, of each coefficient's low d bits.
template <class Ring, int L, class Widths, class Id = void, class Policy = DefaultPolicy,
          bool COMPRESSES = true>
void encode(hls::stream<CodecStep>& steps, hls::stream<Beat<Ring, L>>& in, hls::stream<Word>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Writer = BitWriter<L, Widths::largest()>;
  static Cursor<CodecStep, Ring::n / L> cursor;
  static Writer writer;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=writer

  const unsigned d = cursor.step.d;
  const bool takes = cursor.busy && writer.has_room();
  auto beat = Beat<Ring, L>::zero();
  if (takes) {
    beat = in.read();
    cursor.advance();
  } else if (writer.has_room()) {
    cursor.load(steps);
  }

  typename Writer::Group group = 0;  // stays zero with no beat, as zero compresses to zero
  for (int i = 0; COMPRESSES && i < L; ++i) {
    beat.lane[i] = compress<Ring, Widths, Policy>(beat.lane[i], d);
  }
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    group = 0;
    for (int i = 0; i < L; ++i) group.range((i + 1) * width - 1, i * width) = beat.lane[i];
  }
  writer.write(out, takes ? d : 0, group);
}

// The low d L bits, as L values.
template <class Ring, int L, class Widths>
Beat<Ring, L> split(ap_uint<L * Widths::largest()> group, unsigned d) {
#pragma HLS inline
  auto beat = Beat<Ring, L>::zero();
  for (int choice = 0; choice < Widths::size; ++choice) {
    const int width = Widths::at(choice);
    if (choice != 0 && static_cast<int>(d) != width) continue;
    for (int i = 0; i < L; ++i) beat.lane[i] = group.range((i + 1) * width - 1, i * width);
  }
  return beat;
}

template <class Ring, int L, class Widths, class Id = void>
void decode(hls::stream<CodecStep>& steps, hls::stream<Word>& in, hls::stream<Beat<Ring, L>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Reader = BitReader<L, Widths::largest()>;
  static Cursor<CodecStep, Ring::n / L> cursor;
  static Reader reader;
#pragma HLS reset variable=cursor
#pragma HLS reset variable=reader
  if (!cursor.busy) return cursor.load(steps);

  const unsigned d = cursor.step.d;
  typename Reader::Group group = 0;
  if (!reader.read(in, d, group)) return;

  auto beat = split<Ring, L, Widths>(group, d);
  for (int i = 0; i < L; ++i) beat.lane[i] = decompress<Ring, Widths>(beat.lane[i], d);
  out.write(beat);
  cursor.advance();
}

}  // namespace kem
