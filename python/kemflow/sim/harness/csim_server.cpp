// The `csim` backend: the core's C++, answering commands on a pipe.
#include <ap_int.h>
#include <hls_stream.h>

#include "protocol.hpp"

void kemflow_core(hls::stream<ap_uint<64>>& s_axis, hls::stream<ap_uint<64>>& m_axis);

int main() {
  hls::stream<ap_uint<64>> s_axis("s_axis");
  hls::stream<ap_uint<64>> m_axis("m_axis");
  kemflow_core(s_axis, m_axis);
  return serve([&](const Command& command, const Words& request, Words& reply) {
    for (const uint64_t word : request) s_axis.write(word);
    while (reply.size() < command.reply_words) reply.push_back(m_axis.read().to_uint64());
    return uint64_t{0};
  });
}
