// The top functions of Kyber-90s's symmetric kernels: each alone, and the three behind one port.
#pragma once
#include "../kernels/sponge.hpp"

void kemflow_aes_ctr(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer);
void kemflow_sha256(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer);
void kemflow_sha512(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer);
void kemflow_symmetric_90s(hls::stream<kem::Chunk>& message, hls::stream<kem::Squeezed>& answer);
