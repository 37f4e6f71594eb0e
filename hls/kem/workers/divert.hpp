// Where the matrix has sponges of its own, takes its message out from among the others.
#pragma once
#include "../program/program.hpp"

namespace kem {

template <class Id>
void divert(hls::stream<Chunk>& in, hls::stream<Chunk>& others, hls::stream<Chunk>& seeds) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  const Chunk chunk = in.read();
  if (chunk.job.tag == XOF.tag) {
    seeds.write(chunk);
  } else {
    others.write(chunk);
  }
}

}  // namespace kem
