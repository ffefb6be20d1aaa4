// A plain row-major matrix of floats, for the many places that need storage but no algebra.
#pragma once

#include <boost/align/aligned_allocator.hpp>
#include <span>
#include <vector>

namespace tsebe {

class Matrix {
 public:
  Matrix() = default;
  Matrix(int rows, int columns) : rows_(rows), columns_(columns), values_(std::size_t{1} * rows * columns) {}

  int rows() const { return rows_; }
  int columns() const { return columns_; }
  std::span<float> values() { return values_; }
  std::span<const float> values() const { return values_; }
  std::span<float> operator[](std::size_t row) { return values().subspan(row * columns_, columns_); }
  std::span<const float> operator[](std::size_t row) const {
    return values().subspan(row * columns_, columns_);
  }

  bool operator==(const Matrix&) const = default;

 private:
  int rows_ = 0;
  int columns_ = 0;
  std::vector<float, boost::alignment::aligned_allocator<float, 64>> values_;  // for the vector kernels
};

}  // namespace tsebe
