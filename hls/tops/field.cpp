#include "field.hpp"

void kemflow_field(top::FieldInstructions& instructions, top::FieldResults& results) {
#pragma HLS interface mode=axis port=instructions
#pragma HLS interface mode=axis port=results
#pragma HLS interface mode=ap_ctrl_none port=return
#pragma HLS dataflow
  hls_thread_local hls::task field_unit(kem::field_unit<top::Prime, kem::Config>, instructions,
                                        results);
}
