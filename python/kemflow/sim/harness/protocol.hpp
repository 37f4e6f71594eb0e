// The pipe between sim/simulator.py and a simulator. Everything is a 64-bit word.
#pragma once
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

// A command is this, then the request. The answer is the cycles, the reply's length and the reply.
struct Command {
  uint64_t request_words;
  uint64_t reply_words;
  uint64_t input_stall_percent;
  uint64_t output_stall_percent;
  uint64_t seed;
  uint64_t reset_after;  // cycles, or zero for never
};

using Words = std::vector<uint64_t>;

// `exchange(command, request, reply)` fills the reply and returns the cycles.
template <class Exchange>
int serve(Exchange exchange) {
  Command command{};
  while (std::fread(&command, sizeof command, 1, stdin) == 1) {
    Words request(command.request_words);
    if (std::fread(request.data(), sizeof(uint64_t), request.size(), stdin) != request.size())
      break;
    Words reply;
    const uint64_t cycles = exchange(command, request, reply);
    reply.insert(reply.begin(), {cycles, reply.size()});
    const bool sent =
        std::fwrite(reply.data(), sizeof(uint64_t), reply.size(), stdout) == reply.size();
    if (!sent || std::fflush(stdout) != 0) break;
  }
  return EXIT_SUCCESS;
}
