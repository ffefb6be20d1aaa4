// Floats that lie side by side, as an Eigen array.
#pragma once

#include <Eigen/Core>
#include <ranges>
#include <type_traits>

#include "base/matrix.h"

namespace tsebe {

/// Of a vector or a span. It is read-only if they are.
auto view(std::ranges::contiguous_range auto&& values) {
  constexpr bool kReadOnly = std::is_const_v<std::remove_pointer_t<decltype(values.data())>>;
  return Eigen::Map<std::conditional_t<kReadOnly, const Eigen::ArrayXf, Eigen::ArrayXf>>(values.data(),
                                                                                         std::ssize(values));
}

using Rows = Eigen::Array<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline Eigen::Map<Rows> view(Matrix& matrix) {
  return {matrix.values().data(), matrix.rows(), matrix.columns()};
}
inline Eigen::Map<const Rows> view(const Matrix& matrix) {
  return {matrix.values().data(), matrix.rows(), matrix.columns()};
}

}  // namespace tsebe
