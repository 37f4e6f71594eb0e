// The top function of the finite-field unit, which is no part of the core.
#pragma once
#include "../config.hpp"
#include "../kernels/field.hpp"

namespace top {

constexpr int kFieldPrime = KEMFLOW_FIELD_PRIME;  // 0 if it is set at run time
using Prime = std::conditional_t<kFieldPrime == 0, kem::RunTimePrime<kem::Config>,
                                 kem::FixedPrime<kFieldPrime, kem::Config>>;
using FieldInstructions = hls::stream<kem::FieldInstruction<Prime::bits>>;
using FieldResults = hls::stream<ap_uint<Prime::bits>>;

}  // namespace top

void kemflow_field(top::FieldInstructions& instructions, top::FieldResults& results);
