// Messages in; digests, PRF output and the matrix out. One sponge does it all, or further sponges,
// each with a sampler, take the matrix's entries in turn.
#pragma once
#include "../../kernels/sample_ntt.hpp"
#include "../workers/copy_seed.hpp"
#include "../workers/divert.hpp"
#include "../workers/interleave.hpp"
#include "../workers/matrix_walker.hpp"
#include "../workers/steer.hpp"

namespace kem {

// Only SHAKE128 has longer blocks, and its one message is rho and two bytes.
constexpr int kHashInputWords = rate_words(Hash::shake256);
constexpr int kXofInputWords = kSeedWords + 1;

// H, G, J, the PRF and the XOF (FIPS 203, section 4.1).
template <class Config>
struct Sponge {
  static void connect(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
    hls_thread_local hls::task sponge(kem::sponge<kHashInputWords, Config, Config>, in, out);
  }
};

template <class Config, bool ONE_SPONGE = Config::sponges == 1>
struct Hashing {
  static void connect(hls::stream<Chunk>& chunks, hls::stream<Word>& digests,
                      hls::stream<Word>& checks, hls::stream<Word>& noise,
                      Samples<Config>& matrix) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> walked;
    hls_thread_local hls::stream<Squeezed> squeezed;
    hls_thread_local hls::stream<Squeezed> xof_words;
    hls_thread_local hls::stream<bool> entry_completed;
#pragma HLS stream variable=walked depth=Config::side_depth
#pragma HLS stream variable=squeezed depth=Config::side_depth
#pragma HLS stream variable=xof_words depth=Config::side_depth
#pragma HLS stream variable=entry_completed depth=2
    hls_thread_local hls::task matrix_walker(kem::matrix_walker<Config, 0, 1>, chunks,
                                             entry_completed, walked);
    Config::template SymmetricOf<Config>::connect(walked, squeezed);
    hls_thread_local hls::task steer(one_sponge::steer<Config>, squeezed, digests, checks, noise,
                                     xof_words);
    hls_thread_local hls::task sample_ntt(
        kem::sample_ntt<typename Config::Entry, typename Config::Parser, Config::sample_lanes,
                        Config>,
        xof_words, entry_completed, matrix);
  }
};

// A walker, a sponge and a sampler.
template <class Config, int TURN>
struct Expander {
  static void connect(hls::stream<Chunk>& seeds, Samples<Config>& entries) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> xof_chunks;
    hls_thread_local hls::stream<Squeezed> xof_words;
    hls_thread_local hls::stream<bool> entry_completed;
#pragma HLS stream variable=xof_chunks depth=2
#pragma HLS stream variable=xof_words depth=2
#pragma HLS stream variable=entry_completed depth=2
    hls_thread_local hls::task matrix_walker(kem::matrix_walker<Config, TURN, Config::sponges - 1>,
                                             seeds, entry_completed, xof_chunks);
    hls_thread_local hls::task matrix_sponge(kem::sponge<kXofInputWords, Expander, Config>,
                                             xof_chunks, xof_words);
    hls_thread_local hls::task sample_ntt(
        kem::sample_ntt<typename Config::Entry, typename Config::Parser, Config::sample_lanes,
                        Expander>,
        xof_words, entry_completed, entries);
  }
};

// The expander TURN, and the LATER ones after it.
template <class Config, int TURN, int LATER = Config::sponges - 2 - TURN>
struct Expanders {
  static void connect(hls::stream<Chunk>& seeds, Samples<Config>& entries) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> own_seeds;
    hls_thread_local hls::stream<Chunk> later_seeds;
    hls_thread_local Samples<Config> own_entries;
    hls_thread_local Samples<Config> later_entries;
#pragma HLS stream variable=own_seeds depth=(2 * kXofInputWords)
#pragma HLS stream variable=later_seeds depth=(2 * kXofInputWords)
#pragma HLS stream variable=own_entries depth=64
#pragma HLS stream variable=later_entries depth=64
#pragma HLS bind_storage variable=own_seeds type=fifo impl=lutram
#pragma HLS bind_storage variable=later_seeds type=fifo impl=lutram
#pragma HLS bind_storage variable=own_entries type=fifo impl=lutram
#pragma HLS bind_storage variable=later_entries type=fifo impl=lutram
    hls_thread_local hls::task copy_seed(kem::copy_seed<Expanders>, seeds, own_seeds, later_seeds);
    Expander<Config, TURN>::connect(own_seeds, own_entries);
    Expanders<Config, TURN + 1>::connect(later_seeds, later_entries);
    hls_thread_local hls::task interleave(kem::interleave<Config, LATER>, own_entries,
                                          later_entries, entries);
  }
};

template <class Config, int TURN>
struct Expanders<Config, TURN, 0> : Expander<Config, TURN> {};

template <class Config>
struct Hashing<Config, false> {
  static void connect(hls::stream<Chunk>& chunks, hls::stream<Word>& digests,
                      hls::stream<Word>& checks, hls::stream<Word>& noise,
                      Samples<Config>& matrix) {
#pragma HLS inline
    hls_thread_local hls::stream<Chunk> messages;
    hls_thread_local hls::stream<Chunk> seeds;
    hls_thread_local hls::stream<Squeezed> squeezed;
#pragma HLS stream variable=messages depth=2
#pragma HLS stream variable=seeds depth=2
#pragma HLS stream variable=squeezed depth=2
    hls_thread_local hls::task divert(kem::divert<Config>, chunks, messages, seeds);
    Config::template SymmetricOf<Config>::connect(messages, squeezed);
    hls_thread_local hls::task steer(several_sponges::steer<Config>, squeezed, digests, checks,
                                     noise);
    Expanders<Config, 0>::connect(seeds, matrix);
  }
};

}  // namespace kem
