// Matrices rounded to 16 bits, which processors multiply twice as fast as floats. Each row of a product's
// left side, and each column of its right, is scaled to the same length first. So no sum can overflow.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "acoustic/kernels.h"

namespace tsebe {

/// Two rounded numbers that follow each other in a row or in a column, the first in the low half.
using Pair = std::int32_t;

/// The length of a rounded row or column, in steps of its scale.
constexpr float kRoundedLength = 32760;

/// An element of a product is wrong by about this share of its row's length times its column's.
constexpr float kRoundingError = 1 / 80'000.0F;

struct RoundedRows {
  int depth = 0;  ///< The pairs in a row.
  std::vector<Pair> pairs;
  std::vector<float> scales;

  /// `values` is row-major.
  void assign(std::span<const float> values, int columns);
};

/// kBlockFrames columns.
struct RoundedColumns {
  struct alignas(64) Pairs : std::array<Pair, kBlockFrames> {};

  std::vector<Pairs> pairs;
  Lanes scales;

  /// Each row is multiplied by its factor, if there are any.
  void assign(std::span<const Lanes> rows, std::span<const float> factors = {});
};

/// out[i] = (row `first` + i of a) b.
void multiply(const RoundedRows& a, int first, const RoundedColumns& b, std::span<Lanes> out);

/// Adds `count` such rows to those of a matrix with so many `columns`.
void multiply_add(const RoundedRows& a, int first, int count, const RoundedColumns& b, float* c, int columns);

}  // namespace tsebe
