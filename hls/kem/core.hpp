// The core is the network that the knob of that name chooses.
#pragma once
#include "network.hpp"
#include "small/network.hpp"

namespace kem {

template <class Config, bool SMALL = Config::is_small>
struct Core {
  static void connect(hls::stream<Word>& request, hls::stream<Word>& response) {
#pragma HLS inline
    network<Config>(request, response);
  }
};

template <class Config>
struct Core<Config, true> {
  static void connect(hls::stream<Word>& request, hls::stream<Word>& response) {
#pragma HLS inline
    small::network<Config>(request, response);
  }
};

}  // namespace kem
