// Where one pipeline does both transforms, tells it each direction, and the fork after it each NTT.
#pragma once
#include "../../kernels/shared_ntt.hpp"
#include "../program/steps.hpp"

namespace kem {

template <class Id>
void direct(hls::stream<ForkStep>& in, hls::stream<TransformStep>& directions,
            hls::stream<ForkStep>& forward) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  const ForkStep step = in.read();
  const bool inverse = step.is_inverse();
  directions.write({1, inverse});
  if (!inverse) forward.write(step);
}

}  // namespace kem
