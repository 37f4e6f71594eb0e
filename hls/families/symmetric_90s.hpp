// What Kyber-90s has in place of the sponge, behind the same streams. Jobs are answered in order.
//
//     sha3_256             SHA-256
//     sha3_512             SHA-512
//     shake128, shake256   the key stream of AES-256-CTR
#pragma once
#include "../kernels/aes.hpp"
#include "../kernels/sha2.hpp"

namespace kem {

template <class Id>
struct Symmetric90s {
  static void dispatch(hls::stream<Chunk>& in, hls::stream<Chunk>& sha256,
                       hls::stream<Chunk>& sha512, hls::stream<Chunk>& aes,
                       hls::stream<Hash>& order) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const Chunk chunk = in.read();
    if (chunk.job.hash == Hash::sha3_256) {
      sha256.write(chunk);
    } else if (chunk.job.hash == Hash::sha3_512) {
      sha512.write(chunk);
    } else {
      aes.write(chunk);
    }
    if (chunk.last) order.write(chunk.job.hash);
  }

  static void collect(hls::stream<Hash>& order, hls::stream<Squeezed>& sha256,
                      hls::stream<Squeezed>& sha512, hls::stream<Squeezed>& aes,
                      hls::stream<Squeezed>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    static Hash hash = Hash::sha3_256;
    static bool busy = false;
#pragma HLS reset variable=busy
    if (busy) {
      const Squeezed word = hash == Hash::sha3_256   ? sha256.read()
                            : hash == Hash::sha3_512 ? sha512.read()
                                                     : aes.read();
      out.write(word);
      busy = !word.last;
    } else {
      hash = order.read();
      busy = true;
    }
  }

  static void connect(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> sha256_in;
    hls_thread_local hls::stream<Chunk> sha512_in;
    hls_thread_local hls::stream<Chunk> aes_in;
    hls_thread_local hls::stream<Hash> order;
    hls_thread_local hls::stream<Squeezed> sha256_out;
    hls_thread_local hls::stream<Squeezed> sha512_out;
    hls_thread_local hls::stream<Squeezed> aes_out;
    // SHA-2 takes a word in two cycles at best, and a depth of one keeps up with that.
#pragma HLS stream variable=sha256_in depth=1
#pragma HLS stream variable=sha512_in depth=1
#pragma HLS stream variable=aes_in depth=2
#pragma HLS stream variable=order depth=8
#pragma HLS stream variable=sha256_out depth=2
#pragma HLS stream variable=sha512_out depth=2
#pragma HLS stream variable=aes_out depth=2
    hls_thread_local hls::task dispatch(Symmetric90s::dispatch, in, sha256_in, sha512_in, aes_in,
                                        order);
    sha2_hash<Sha256, Id>(sha256_in, sha256_out);
    sha2_hash<Sha512, Id>(sha512_in, sha512_out);
    aes_ctr<Id>(aes_in, aes_out);
    hls_thread_local hls::task collect(Symmetric90s::collect, order, sha256_out, sha512_out,
                                       aes_out, out);
  }
};

}  // namespace kem
