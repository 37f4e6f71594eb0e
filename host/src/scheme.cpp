#include "kemflow/scheme.hpp"

#include <cctype>

#include "families/schemes.hpp"
#include "kemflow/errors.hpp"

namespace kemflow {
namespace {

constexpr size_t kLongestEcho = 40;  // so that a key passed by mistake stays out of the message

std::vector<Scheme> listed() {
  std::vector<Scheme> all;
  for (const auto& [name, family, code, set] : kem::kListings) {
    all.push_back({name, static_cast<uint8_t>(code), sizeof(uint64_t) * set.ek_words(),
                   sizeof(uint64_t) * set.dk_words(), sizeof(uint64_t) * set.ciphertext_words(),
                   family});
  }
  return all;
}

std::string folded(std::string_view name) {
  std::string result;
  for (const unsigned char c : name) {
    if (c != '-' && c != '_' && c != ' ') result += static_cast<char>(std::tolower(c));
  }
  return result;
}

std::string echo(std::string_view name) {
  if (name.size() > kLongestEcho) return "of " + std::to_string(name.size()) + " bytes";
  std::string result = "'";
  for (const unsigned char c : name) result += c >= ' ' && c <= '~' ? static_cast<char>(c) : '?';
  return result + "'";
}

}  // namespace

const std::vector<Scheme>& schemes() {
  static const std::vector<Scheme> all = listed();
  return all;
}

const Scheme& find_scheme(std::string_view name) {
  std::string choices;
  for (const Scheme& scheme : schemes()) {
    if (folded(scheme.name) == folded(name)) return scheme;
    choices += (choices.empty() ? "" : ", ") + scheme.name;
  }
  throw UsageError("unknown scheme " + echo(name) + "; choose from " + choices);
}

}  // namespace kemflow
