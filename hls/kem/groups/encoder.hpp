// The encoder is a group of one, so that a family can put other workers in front of it.
#pragma once
#include "../../kernels/codec.hpp"
#include "../workers/streams.hpp"

namespace kem {

template <class Config>
struct Encoder {
  static void connect(hls::stream<CodecStep>& steps, BeatsOf<Config>& in, hls::stream<Word>& out) {
#pragma HLS inline
    hls_thread_local hls::task encode(kem::encode<typename Config::Ring, Config::lanes,
                                                  typename Config::EncodedWidths, Config, Config>,
                                      steps, in, out);
  }
};

}  // namespace kem
