#include "../kem/core.hpp"

#include "tops.hpp"

void kemflow_core(top::Words& s_axis, top::Words& m_axis) {
#pragma HLS interface mode=axis port=s_axis
#pragma HLS interface mode=axis port=m_axis
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  kem::Core<kem::Config>::connect(s_axis, m_axis);
}
