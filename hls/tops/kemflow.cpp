// The kernel for a board: the core between a counted reader and a counted writer. Vitis gives the
// arguments the register offsets 0x10, 0x1C, 0x28 and 0x30.
#include "../kem/core.hpp"
#include "tops.hpp"

namespace {

void read_requests(const kem::Word* source, uint32_t words, top::Words& out) {
  for (uint32_t i = 0; i < words; ++i) {
#pragma HLS pipeline II=1 style=flp
    out.write(source[i]);
  }
}

void write_replies(top::Words& in, kem::Word* destination, uint32_t words) {
  for (uint32_t i = 0; i < words; ++i) {
#pragma HLS pipeline II=1 style=flp
    destination[i] = in.read();
  }
}

}  // namespace

void kemflow(const kem::Word* source, kem::Word* destination, uint32_t source_words,
             uint32_t destination_words) {
#pragma HLS interface mode=m_axi port=source bundle=gmem offset=slave depth=kCosimWords
#pragma HLS interface mode=m_axi port=destination bundle=gmem offset=slave depth=kCosimWords
#pragma HLS interface mode=s_axilite port=source bundle=control
#pragma HLS interface mode=s_axilite port=destination bundle=control
#pragma HLS interface mode=s_axilite port=source_words bundle=control
#pragma HLS interface mode=s_axilite port=destination_words bundle=control
#pragma HLS interface mode=s_axilite port=return bundle=control
#pragma HLS interface mode=ap_ctrl_hs port=return
#pragma HLS dataflow
  hls_thread_local top::Words requests;
  hls_thread_local top::Words replies;
#pragma HLS stream variable=requests depth=2
#pragma HLS stream variable=replies depth=2

  read_requests(source, source_words, requests);
  kem::Core<kem::Config>::connect(requests, replies);
  write_replies(replies, destination, destination_words);
}
