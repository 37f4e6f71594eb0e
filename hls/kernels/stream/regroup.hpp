// Moves between wide beats and their slices, first lanes first.
#pragma once
#include "../types.hpp"

namespace kem {

// Reads a beat of WIDE lanes in every WIDE / NARROW calls.
template <class T, int WIDE, int NARROW>
struct Slicer {
  static constexpr int kSlices = WIDE / NARROW;
  Lanes<T, WIDE> rest;
  UpTo<kSlices - 1> taken;

  Lanes<T, NARROW> read(hls::stream<Lanes<T, WIDE>>& in) {
#pragma HLS inline
    Lanes<T, WIDE> beat = rest;
    if (kSlices == 1 || taken == 0) beat = in.read();
    ++taken;
    auto slice = Lanes<T, NARROW>::zero();
    for (int i = 0; i < NARROW; ++i) slice.lane[i] = beat.lane[i];
    for (int i = NARROW; i < WIDE; ++i) rest.lane[i - NARROW] = beat.lane[i];
    return slice;
  }
};

template <class T, int WIDE, int NARROW, class Id = void>
void narrow(hls::stream<Lanes<T, WIDE>>& in, hls::stream<Lanes<T, NARROW>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Slicer<T, WIDE, NARROW> slicer;
#pragma HLS reset variable=slicer
  out.write(slicer.read(in));
}

// Writes a beat of WIDE lanes in every WIDE / NARROW calls.
template <class T, int WIDE, int NARROW>
struct Joiner {
  static constexpr int kSlices = WIDE / NARROW;
  Lanes<T, WIDE> latest;
  UpTo<kSlices - 1> given;

  void write(hls::stream<Lanes<T, WIDE>>& out, const Lanes<T, NARROW>& slice) {
#pragma HLS inline
    auto beat = Lanes<T, WIDE>::zero();
    for (int i = NARROW; i < WIDE; ++i) beat.lane[i - NARROW] = latest.lane[i];
    for (int i = 0; i < NARROW; ++i) beat.lane[WIDE - NARROW + i] = slice.lane[i];
    latest = beat;
    if (kSlices == 1 || given == kSlices - 1) out.write(beat);
    ++given;
  }
};

template <class T, int WIDE, int NARROW, class Id = void>
void widen(hls::stream<Lanes<T, NARROW>>& in, hls::stream<Lanes<T, WIDE>>& out) {
#pragma HLS inline off
#pragma HLS pipeline II=1 style=flp
  static Joiner<T, WIDE, NARROW> joiner;
#pragma HLS reset variable=joiner
  joiner.write(out, in.read());
}

}  // namespace kem
