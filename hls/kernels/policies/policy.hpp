// The techniques that a build chooses among. docs/knobs.md says what each gains and loses.
#pragma once
#include <cstdint>

#include "../../knobs.hpp"

namespace kem {

enum class Ntt : uint8_t { pipeline, inplace };
enum class Reduction : uint8_t { mixed, barrett, montgomery, plantard };
enum class Sums : uint8_t { eager, lazy };
enum class Pointwise : uint8_t { toeplitz, schoolbook, karatsuba, asymmetric };
enum class TwiddleSource : uint8_t { rom, computed };
enum class Binding : uint8_t { dsp, fabric };
enum class Storage : uint8_t { lutram, bram };

// A kernel's last template argument is a struct with these members, each named as its knob. To
// choose otherwise for one kernel, derive from this and declare that member again.
struct DefaultPolicy {
  static constexpr Reduction reduction = Reduction::KEMFLOW_REDUCTION;
  static constexpr Sums ntt_sums = Sums::KEMFLOW_NTT_SUMS;
  static constexpr Sums mac_sums = Sums::KEMFLOW_MAC_SUMS;
  static constexpr Pointwise pointwise = Pointwise::KEMFLOW_POINTWISE;
  static constexpr TwiddleSource twiddles = TwiddleSource::KEMFLOW_TWIDDLES;
  static constexpr int table_factors = KEMFLOW_TABLE_FACTORS;
  static constexpr int butterflies = KEMFLOW_BUTTERFLIES;
  static constexpr int merged_layers = KEMFLOW_MERGED_LAYERS;
  static constexpr int keccak_rounds = KEMFLOW_KECCAK_ROUNDS;
  static constexpr Binding multiplier = Binding::KEMFLOW_MULTIPLIER;
  static constexpr Storage ntt_ram = Storage::KEMFLOW_NTT_RAM;
  static constexpr Storage vector_ram = Storage::KEMFLOW_VECTOR_RAM;
  static constexpr int vector_banks = KEMFLOW_VECTOR_BANKS;
  static constexpr int delay_registers = KEMFLOW_DELAY_REGISTERS;
};

}  // namespace kem
