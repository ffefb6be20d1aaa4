// The arithmetic that decoding and training spend their time in. Each vector lane is one frame, so any
// handful of Gaussians can be scored on demand at full speed, and no step ever sums across lanes.
#pragma once

#include <array>
#include <span>

namespace tsebe {

constexpr int kBlockFrames = 48;

/// One quantity, at each frame of a block.
struct alignas(64) Lanes : std::array<float, kBlockFrames> {};

/// out[i] = Σ weights[i][k] in[k], with `weights` row-major.
void multiply(std::span<const float> weights, std::span<const Lanes> in, std::span<Lanes> out);

/// Element (i, k) is at `values[i * row_step + k * column_step]`, so swapping the steps transposes it.
struct StridedMatrix {
  const float* values;
  int rows;
  int columns;
  std::ptrdiff_t row_step;
  std::ptrdiff_t column_step;
};

/// c += a b, by the same kernel. b and c are row-major, and their `columns` are a multiple of kBlockFrames.
void multiply_add(StridedMatrix a, const float* b, float* c, int columns);

/// values = max(values, 0), plus a share of `bypassed` if there is any. The size is a multiple of
/// kBlockFrames.
void rectify(std::span<float> values, std::span<const float> bypassed, float share);

float largest(std::span<const float> values);
Lanes largest(std::span<const Lanes> terms);

/// out = ln Σ exp(terms[i]).
void log_sum_exp(std::span<const Lanes> terms, Lanes& out);

/// terms[i] = exp(terms[i] - offset).
void exp_less(std::span<Lanes> terms, const Lanes& offset);

}  // namespace tsebe
