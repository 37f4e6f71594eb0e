#include "jobs.hpp"

namespace {

// Vitis co-simulation needs buffers of the declared depth. A sanitizer needs them exact.
#ifdef __SANITIZE_ADDRESS__
constexpr size_t kLeastWords = 0;
#else
constexpr size_t kLeastWords = kCosimWords;
#endif
constexpr uint64_t kPoison = 0xdeadbeefdeadbeef;

}  // namespace

int main() {
  return tb::check_jobs([](const tb::Words& request, size_t reply_words) {
    if (std::max(request.size(), reply_words) > kCosimWords) {
      std::printf("FAIL: a call has more words than kCosimWords, which co-simulation would lose\n");
      std::exit(EXIT_FAILURE);
    }
    std::vector<kem::Word> source(std::max(request.size(), kLeastWords), kPoison);
    std::vector<kem::Word> destination(std::max(reply_words, kLeastWords), kPoison);
    std::copy(request.begin(), request.end(), source.begin());
    kemflow(source.data(), destination.data(), request.size(), reply_words);

    tb::Words reply(reply_words);
    for (size_t i = 0; i < reply_words; ++i) reply[i] = destination[i].to_uint64();
    return reply;
  });
}
