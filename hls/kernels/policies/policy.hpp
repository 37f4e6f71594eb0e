// The techniques that a build chooses among. docs/knobs.md says what each gains and loses.
#pragma once
#include <cstdint>

namespace kem {

enum class Ntt : uint8_t { pipeline, inplace };
enum class Reduction : uint8_t { mixed, barrett, montgomery, plantard };
enum class Sums : uint8_t { eager, lazy };
enum class Pointwise : uint8_t { toeplitz, schoolbook, karatsuba, asymmetric };
enum class TwiddleSource : uint8_t { rom, computed };
enum class Binding : uint8_t { dsp, fabric };
enum class Storage : uint8_t { lutram, bram };

// A kernel's last template argument is a struct with these members, each named as its knob.
struct DefaultPolicy {
  static constexpr Reduction reduction = Reduction::mixed;
  static constexpr Sums ntt_sums = Sums::eager;
  static constexpr Sums mac_sums = Sums::lazy;
  static constexpr Pointwise pointwise = Pointwise::toeplitz;
  static constexpr TwiddleSource twiddles = TwiddleSource::rom;
  static constexpr int butterflies = 2;
  static constexpr int merged_layers = 1;
  static constexpr int keccak_rounds = 1;
  static constexpr Binding multiplier = Binding::dsp;
  static constexpr Storage ntt_ram = Storage::lutram;
  static constexpr Storage vector_ram = Storage::bram;
  static constexpr int vector_banks = 1;
  static constexpr int delay_registers = 4;
};

}  // namespace kem
