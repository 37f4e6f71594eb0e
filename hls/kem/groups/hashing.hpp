// Messages in; digests, PRF output and the matrix out. One sponge does it all, or further sponges,
// each with a sampler, take the matrix's entries in turn.
#pragma once
#include "../../kernels/sample_ntt.hpp"
#include "../workers/matrix_walker.hpp"

namespace kem {

// Only SHAKE128 has longer blocks, and its one message is rho and two bytes.
constexpr int kHashInputWords = rate_words(Hash::shake256);
constexpr int kXofInputWords = kSeedWords + 1;

template <class Config>
using Samples = hls::stream<Beat<typename Config::Ring, Config::sample_lanes>>;

// H, G, J, the PRF and the XOF (FIPS 203, section 4.1).
template <class Config>
struct Sponge {
  static void connect(hls::stream<Chunk>& in, hls::stream<Squeezed>& out) {
#pragma HLS inline
    hls_thread_local hls::task hasher(sponge<kHashInputWords, Config, Config>, in, out);
  }
};

template <class Config, bool ONE_SPONGE = Config::sponges == 1>
struct Hashing {
  static void steer(hls::stream<Squeezed>& in, hls::stream<Word>& digests,
                    hls::stream<Word>& checks, hls::stream<Word>& noise,
                    hls::stream<Squeezed>& matrix) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const Squeezed word = in.read();
    const auto output = static_cast<HashOutput>(word.tag);
    if (output == HashOutput::digest) digests.write(word.data);
    if (output == HashOutput::check) checks.write(word.data);
    if (output == HashOutput::noise) noise.write(word.data);
    if (output == HashOutput::matrix) matrix.write(word);
  }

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
    hls_thread_local hls::task walker(matrix_walker<Config, 0, 1>, chunks, entry_completed, walked);
    Config::template SymmetricOf<Config>::connect(walked, squeezed);
    hls_thread_local hls::task steerer(steer, squeezed, digests, checks, noise, xof_words);
    hls_thread_local hls::task matrix_sampler(
        sample_ntt<typename Config::Entry, typename Config::Parser, Config::sample_lanes, Config>,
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
    hls_thread_local hls::task walker(matrix_walker<Config, TURN, Config::sponges - 1>, seeds,
                                      entry_completed, xof_chunks);
    hls_thread_local hls::task xof(sponge<kXofInputWords, Expander, Config>, xof_chunks, xof_words);
    hls_thread_local hls::task matrix_sampler(
        sample_ntt<typename Config::Entry, typename Config::Parser, Config::sample_lanes, Expander>,
        xof_words, entry_completed, entries);
  }
};

// The expander TURN, and the LATER ones after it.
template <class Config, int TURN, int LATER = Config::sponges - 2 - TURN>
struct Expanders {
  static constexpr int kEntryBeats = Config::Ring::n / Config::sample_lanes;

  static void copy(hls::stream<Chunk>& in, hls::stream<Chunk>& own, hls::stream<Chunk>& later) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const Chunk chunk = in.read();
    own.write(chunk);
    later.write(chunk);
  }

  static void interleave(Samples<Config>& own, Samples<Config>& later, Samples<Config>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    constexpr int round = (LATER + 1) * kEntryBeats;
    static UpTo<round - 1> time = 0;
#pragma HLS reset variable=time
    const auto beat = time < kEntryBeats ? own.read() : later.read();
    out.write(beat);
    time = time == round - 1 ? 0 : time.to_uint() + 1;
  }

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
    hls_thread_local hls::task seed_copier(copy, seeds, own_seeds, later_seeds);
    Expander<Config, TURN>::connect(own_seeds, own_entries);
    Expanders<Config, TURN + 1>::connect(later_seeds, later_entries);
    hls_thread_local hls::task interleaver(interleave, own_entries, later_entries, entries);
  }
};

template <class Config, int TURN>
struct Expanders<Config, TURN, 0> : Expander<Config, TURN> {};

template <class Config>
struct Hashing<Config, false> {
  static void divert(hls::stream<Chunk>& in, hls::stream<Chunk>& others,
                     hls::stream<Chunk>& seeds) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const Chunk chunk = in.read();
    if (chunk.job.tag == XOF.tag) {
      seeds.write(chunk);
    } else {
      others.write(chunk);
    }
  }

  static void steer(hls::stream<Squeezed>& in, hls::stream<Word>& digests,
                    hls::stream<Word>& checks, hls::stream<Word>& noise) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
    const Squeezed word = in.read();
    const auto output = static_cast<HashOutput>(word.tag);
    if (output == HashOutput::digest) digests.write(word.data);
    if (output == HashOutput::check) checks.write(word.data);
    if (output == HashOutput::noise) noise.write(word.data);
  }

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
    hls_thread_local hls::task diverter(divert, chunks, messages, seeds);
    Config::template SymmetricOf<Config>::connect(messages, squeezed);
    hls_thread_local hls::task steerer(steer, squeezed, digests, checks, noise);
    Expanders<Config, 0>::connect(seeds, matrix);
  }
};

}  // namespace kem
