// Sends each word of the sponge's output where its job's tag says.
#pragma once
#include "../program/steps.hpp"

namespace kem {

namespace one_sponge {

template <class Id>
void steer(hls::stream<Squeezed>& in, hls::stream<Word>& digests, hls::stream<Word>& checks,
           hls::stream<Word>& noise, hls::stream<Squeezed>& matrix) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  const Squeezed word = in.read();
  const auto output = static_cast<HashOutput>(word.tag);
  if (output == HashOutput::digest) digests.write(word.data);
  if (output == HashOutput::check) checks.write(word.data);
  if (output == HashOutput::noise) noise.write(word.data);
  if (output == HashOutput::matrix) matrix.write(word);
}

}  // namespace one_sponge

// The matrix has sponges of its own, and does not come this way.
namespace several_sponges {

template <class Id>
void steer(hls::stream<Squeezed>& in, hls::stream<Word>& digests, hls::stream<Word>& checks,
           hls::stream<Word>& noise) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  const Squeezed word = in.read();
  const auto output = static_cast<HashOutput>(word.tag);
  if (output == HashOutput::digest) digests.write(word.data);
  if (output == HashOutput::check) checks.write(word.data);
  if (output == HashOutput::noise) noise.write(word.data);
}

}  // namespace several_sponges

}  // namespace kem
