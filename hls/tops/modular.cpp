#include "tops.hpp"

namespace {

void compute(hls::stream<top::Operands>& in, hls::stream<top::Residues>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  using Mod = kem::Modular<top::Ring>;
  const top::Operands x = in.read();
  out.write({Mod::add(x.a, x.b), Mod::subtract(x.a, x.b),
             top::Multiplier::multiply(x.a, x.b_as_factor),
             Mod::divide_by_power_of_two<top::Ring::layers>(x.a),
             kem::Reducer<top::Ring, kem::Config, top::kMostReduced>::reduce(x.wide)});
}

}  // namespace

void kemflow_modular(hls::stream<top::Operands>& operands, hls::stream<top::Residues>& residues) {
#pragma HLS interface mode=axis port=operands
#pragma HLS interface mode=axis port=residues
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task modular_compute(compute, operands, residues);
}
