// The streams of polynomials that join the workers of a build.
#pragma once
#include "../../kernels/types.hpp"

namespace kem {

template <class Config>
using BeatsOf = hls::stream<Beat<typename Config::Ring, Config::lanes>>;

// The matrix, in the groups that sample_ntt makes.
template <class Config>
using Samples = hls::stream<Beat<typename Config::Ring, Config::sample_lanes>>;

// In one polynomial.
template <class Config>
constexpr int kBeatsOf = Config::Ring::n / Config::lanes;

}  // namespace kem
