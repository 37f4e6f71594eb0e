// The top functions: each kernel alone, the core, and the kernel for a board. Kernels that are not
// in the default core are declared in symmetric.hpp and field.hpp.
#pragma once
#include "../config.hpp"
#include "../kernels/codec.hpp"
#include "../kernels/inplace_ntt.hpp"
#include "../kernels/mac.hpp"
#include "../kernels/sample_cbd.hpp"
#include "../kernels/sample_ntt.hpp"
#include "../kernels/shared_ntt.hpp"

namespace top {

// A kernel alone is built for ML-KEM, whatever the core's family.
using Config = kem::Build<kem::MlKem>;
using Ring = Config::Ring;
using Etas = Config::Etas;
constexpr int kLanes = kem::Config::lanes;
using Widths = Config::EncodedWidths;
using Noise = kem::Noise<Etas, kLanes>;

using Words = hls::stream<kem::Word>;
using Beats = hls::stream<kem::Beat<Ring, kLanes>>;
using Pairs = hls::stream<kem::Beat<Ring, 2>>;

// The largest sum that the multiply-accumulate kernel reduces.
constexpr uint64_t kMostReduced = kem::largest_base_case_sum<Ring>();

using Multiplier = kem::Reducer<Ring, kem::Config>;

struct Operands {
  kem::Coeff<Ring> a;
  kem::Coeff<Ring> b;
  Multiplier::Factor b_as_factor;
  kem::UpTo<kMostReduced> wide;
};

struct Residues {
  kem::Coeff<Ring> sum;
  kem::Coeff<Ring> difference;
  kem::Coeff<Ring> product;
  kem::Coeff<Ring> a_scaled;  // divided by 2^layers
  kem::Coeff<Ring> wide_reduced;
};

// Stands in front of a kernel that polls its input, because co-simulation cannot poll a port.
template <class T>
void relay(hls::stream<T>& in, hls::stream<T>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  out.write(in.read());
}

}  // namespace top

void kemflow_modular(hls::stream<top::Operands>& operands, hls::stream<top::Residues>& residues);
void kemflow_ntt(top::Beats& plain, top::Beats& transformed);
void kemflow_intt(top::Beats& transformed, top::Beats& plain);
void kemflow_shared_ntt(hls::stream<kem::TransformStep>& steps, top::Pairs& forward_in,
                        top::Pairs& forward_out, top::Pairs& inverse_in, top::Pairs& inverse_out);
// For each word on `inverse`, a polynomial goes from `source` to `result`. A beat has the even
// coefficient in bits 0 to 11, and the odd one in bits 16 to 27.
void kemflow_inplace_ntt(hls::stream<bool>& inverse, top::Pairs& source, top::Pairs& result);
void kemflow_mac(hls::stream<kem::MacStep>& steps, top::Beats& vector, top::Beats& row,
                 top::Beats& products);
void kemflow_sponge(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& digest);
void kemflow_sample_ntt(hls::stream<kem::Squeezed>& xof, hls::stream<bool>& completed,
                        top::Beats& samples);
void kemflow_sample_cbd(hls::stream<kem::CbdStep>& steps, top::Words& prf,
                        hls::stream<top::Noise>& noise);
void kemflow_encode(hls::stream<kem::CodecStep>& steps, top::Beats& plain, top::Words& encoded);
void kemflow_decode(hls::stream<kem::CodecStep>& steps, top::Words& encoded, top::Beats& plain);

// Takes jobs on s_axis, and answers them in order on m_axis.
void kemflow_core(top::Words& s_axis, top::Words& m_axis);

// Vitis co-simulation copies this many words of each buffer. The hardware has no such limit.
constexpr int kCosimWords = 4096;

// Runs the whole jobs in `source`. The counts include their headers and status words.
void kemflow(const kem::Word* source, kem::Word* destination, uint32_t source_words,
             uint32_t destination_words);
