// A simulator whose whole state a test can see. state.py defines SERVER, the simulator's own
// source, and lists the model's variables in variables.inc. The environment asks for the rest:
//
//   KEMFLOW_STATE    before each answer, write a hash of each variable to this file
//   KEMFLOW_HISTORY  let that be a hash of all the values that it has had
//   KEMFLOW_SWAP     pairs of 32-bit words in hex: wherever the first appears, put the second
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string_view>
#include <vector>

#include "Vtop.h"
#include "Vtop___024root.h"

struct Variable {
  const char* name;
  size_t offset;
  size_t size;
};

#define VARIABLE(name) {#name, offsetof(Vtop___024root, name), sizeof(Vtop___024root::name)},
constexpr Variable kVariables[] = {
#include "variables.inc"
};

class Watched : public Vtop {
 public:
  static inline std::vector<const Watched*> all;

  Watched() {
    all.push_back(this);
    if (std::getenv("KEMFLOW_HISTORY") != nullptr) histories_.resize(std::size(kVariables));
    const char* swaps = std::getenv("KEMFLOW_SWAP");
    std::istringstream words(swaps != nullptr ? swaps : "");
    for (uint32_t from = 0, to = 0; words >> std::hex >> from >> to;) swaps_.emplace_back(from, to);
  }
  ~Watched() override { all.erase(std::find(all.begin(), all.end(), this)); }

  void eval() {
    Vtop::eval();
    if (!swaps_.empty()) {
      for (const Variable& variable : kVariables) swap_in(variable);
    }
    for (size_t i = 0; i < histories_.size(); ++i) {
      histories_[i] = histories_[i] * 1'000'003 + hash(kVariables[i]);
    }
  }

  void write(std::FILE* file, size_t unit) const {
    for (size_t i = 0; i < std::size(kVariables); ++i) {
      std::fprintf(file, "%zu:%s %zx\n", unit, kVariables[i].name,
                   histories_.empty() ? hash(kVariables[i]) : histories_[i]);
    }
  }

 private:
  [[nodiscard]] char* start(const Variable& variable) const {
    return reinterpret_cast<char*>(rootp) + variable.offset;
  }

  [[nodiscard]] size_t hash(const Variable& variable) const {
    return std::hash<std::string_view>()({start(variable), variable.size});
  }

  void swap_in(const Variable& variable) {
    constexpr size_t kWord = sizeof(uint32_t);
    for (size_t at = 0; at + kWord <= variable.size; at += kWord) {
      char* word = start(variable) + at;
      for (const auto& [from, to] : swaps_) {
        if (std::memcmp(word, &from, kWord) == 0) std::memcpy(word, &to, kWord);
      }
    }
  }

  std::vector<size_t> histories_;
  std::vector<std::pair<uint32_t, uint32_t>> swaps_;
};

namespace std {
size_t write_state_first(const void* data, size_t size, size_t count, FILE* stream) {
  if (const char* path = getenv("KEMFLOW_STATE")) {
    FILE* file = fopen(path, "w");
    if (file == nullptr) abort();
    for (size_t unit = 0; unit < Watched::all.size(); ++unit) Watched::all[unit]->write(file, unit);
    fclose(file);
  }
  return fwrite(data, size, count, stream);
}
}  // namespace std

#define Vtop Watched
#define fwrite write_state_first
#include SERVER
