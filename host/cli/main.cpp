// kemflow-host: known answers and a benchmark on an XRT device, with no Python.
#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>

#include "kemflow/xrt.hpp"

namespace {

using kemflow::UsageError;

enum Exit : uint8_t { kDone, kCheckFailed, kBadInput, kDeviceFailed };

constexpr const char* kUsage = R"(usage: kemflow-host kat|bench XCLBIN [OPTION...]
  kat              the first NIST known answer of each scheme, and an implicit rejection
  bench            time for each job, alone and in a batch
  --scheme NAME    (default: all)
  --batch JOBS     (default: 1000)
  --card INDEX     (default: 0)
  --timeout S      for one transfer (default: 5)
Exit status: 0 done, 1 a check failed, 2 bad input, 3 the device is missing or failed.
)";

struct Options {
  std::string command;
  std::string xclbin;
  std::vector<std::string> schemes;
  size_t batch = 1000;
  kemflow::XrtOptions xrt;
};

unsigned number(const std::string& option, const std::string& text, unsigned least, unsigned most) {
  unsigned value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec == std::errc() && parsed.ptr == end && least <= value && value <= most)
    return value;
  throw UsageError(option + " takes a whole number from " + std::to_string(least) + " to " +
                   std::to_string(most));
}

Options parse(const std::vector<std::string>& words) {
  if (words.size() < 2 || (words[0] != "kat" && words[0] != "bench")) {
    throw UsageError("give kat or bench, and an xclbin (see --help)");
  }
  Options options;
  options.command = words[0];
  options.xclbin = words[1];
  for (size_t i = 2; i < words.size(); i += 2) {
    const std::string& option = words[i];
    const std::string value = i + 1 < words.size() ? words[i + 1] : "";
    if (option == "--scheme") {
      options.schemes.push_back(kemflow::find_scheme(value).name);
    } else if (option == "--batch") {
      options.batch = number(option, value, 1, kemflow::kMaxBatch);
    } else if (option == "--card") {
      options.xrt.card = number(option, value, 0, 255);
    } else if (option == "--timeout") {
      options.xrt.timeout = std::chrono::seconds(number(option, value, 1, 86400));
    } else {
      throw UsageError("unknown option " + option + " (see --help)");
    }
  }
  return options;
}

Exit kat(const kemflow::Device& device, const std::vector<std::string>& schemes) {
  Exit status = kDone;
  for (const std::string& scheme : schemes) {
    try {
      device.self_test(scheme);
      std::printf("%-12s passed\n", scheme.c_str());
    } catch (const kemflow::DeviceError& error) {
      std::printf("%-12s FAILED: %s\n", scheme.c_str(), error.what());
      status = kCheckFailed;
    }
  }
  return status;
}

// Microseconds for each job of keygen, encaps and decaps, from one exchange of `jobs` keys.
std::vector<double> exchange(kemflow::Kem& kem, size_t jobs) {
  std::vector<double> times;
  const auto timed = [&](const auto& call) {
    const auto started = std::chrono::steady_clock::now();
    auto results = call();
    const std::chrono::duration<double, std::micro> taken =
        std::chrono::steady_clock::now() - started;
    times.push_back(taken.count() / static_cast<double>(jobs));
    return results;
  };
  kemflow::ByteViews eks;
  kemflow::ByteViews dks;
  kemflow::ByteViews ciphertexts;
  const auto pairs = timed([&] { return kem.keygen_many(jobs); });
  for (const kemflow::KeyPair& pair : pairs) {
    eks.emplace_back(pair.ek);
    dks.emplace_back(pair.dk);
  }
  const auto sent = timed([&] { return kem.encaps_many(eks); });
  for (const auto& one : sent) ciphertexts.emplace_back(one.value().ciphertext);
  const auto keys = timed([&] { return kem.decaps_many(dks, ciphertexts); });
  for (size_t i = 0; i < jobs; ++i) {
    if (keys[i].value() == sent[i].value().key) continue;
    throw kemflow::DeviceError(kem.scheme().name + ": decaps gives another key than encaps");
  }
  return times;
}

Exit bench(const kemflow::Device& device, const std::vector<std::string>& schemes, size_t batch) {
  constexpr int kRuns = 5;
  const bool emulated = std::getenv("XCL_EMULATION_MODE") != nullptr;
  std::printf("Microseconds for each job, the median of %d calls. %s\n", kRuns,
              emulated ? "EMULATED: a simulator's time, which says nothing of hardware."
                       : "Measured on the board, transfers included.");
  std::printf("%-12s %8s %10s %10s %10s\n", "scheme", "batch", "keygen", "encaps", "decaps");
  for (const std::string& scheme : schemes) {
    device.self_test(scheme);
    kemflow::Kem kem = device.kem(scheme);
    for (const size_t jobs : {size_t{1}, batch}) {
      std::vector<std::vector<double>> runs(kRuns);
      for (std::vector<double>& run : runs) run = exchange(kem, jobs);
      std::printf("%-12s %8zu", scheme.c_str(), jobs);
      for (size_t operation = 0; operation < runs[0].size(); ++operation) {
        std::sort(runs.begin(), runs.end(),
                  [&](const auto& a, const auto& b) { return a[operation] < b[operation]; });
        std::printf(" %10.1f", runs[kRuns / 2][operation]);
      }
      std::printf("\n");
    }
  }
  return kDone;
}

Exit run(const Options& options) {
  const kemflow::Device device(kemflow::xrt_transport(options.xclbin, options.xrt));
  const auto& schemes = options.schemes.empty() ? device.identity().schemes : options.schemes;
  return options.command == "kat" ? kat(device, schemes) : bench(device, schemes, options.batch);
}

}  // namespace

int main(int count, char** arguments) {
  const std::vector<std::string> words(arguments + 1, arguments + count);
  if (std::find(words.begin(), words.end(), "--help") != words.end()) {
    std::printf("%s", kUsage);
    return kDone;
  }
  try {
    return run(parse(words));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "kemflow-host: error: %s\n", error.what());
    return dynamic_cast<const UsageError*>(&error) != nullptr ? kBadInput : kDeviceFailed;
  }
}
