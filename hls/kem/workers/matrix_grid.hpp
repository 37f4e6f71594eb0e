// The shape of the matrix that matrix_walker goes through. A family may have a grid of its own.
#pragma once
#include "../program/steps.hpp"

namespace kem {

struct MatrixEntry {
  UpTo<kMaxK> row;
  UpTo<kMaxK - 1> column;
};

// The entries of a k by k matrix, and the bytes after rho that name each.
struct SquareGrid {
  static constexpr int kIndexBytes = 2;
  UpTo<kMaxK - 1> last_row;
  bool transposed;

  UpTo<kMaxK - 1> last_column() const {
#pragma HLS inline
    return last_row;
  }
  unsigned indices(unsigned i, unsigned j) const {
#pragma HLS inline
    return transposed ? i | j << 8 : j | i << 8;
  }
};

}  // namespace kem
