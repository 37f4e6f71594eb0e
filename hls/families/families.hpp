// The values of the knob `family`. docs/families.md says how to add one.
#pragma once
#include "kyber_90s.hpp"
#include "kyber_r1.hpp"
#include "kyber_r2.hpp"
#include "newhope.hpp"

namespace kem {
namespace family {

using ml_kem = MlKem;
using kyber_90s = Kyber90s;
using kyber_r2 = KyberRound2;
using kyber_90s_r2 = Kyber90sRound2;
using kyber_r1 = KyberRound1;
using newhope = NewHope;

}  // namespace family
}  // namespace kem
