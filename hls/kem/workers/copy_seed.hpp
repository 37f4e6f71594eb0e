// Gives the matrix's message to one walker, and passes it on to the later ones.
#pragma once
#include "../../kernels/sponge.hpp"

namespace kem {

template <class Id>
void copy_seed(hls::stream<Chunk>& in, hls::stream<Chunk>& own, hls::stream<Chunk>& later) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  const Chunk chunk = in.read();
  own.write(chunk);
  later.write(chunk);
}

}  // namespace kem
