#include "acoustic/kernels.h"

#include <cmath>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "acoustic/kernels.cpp"
#include <hwy/foreach_target.h>  // must come first

#include <hwy/highway.h>

#include "acoustic/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace tsebe::HWY_NAMESPACE {
namespace {

template <bool kAdd>
void multiply_floats(const StridedMatrix& a, const float* b, float* c, int columns) {
  for (int column = 0; column < columns; column += 3 * kWidth)
    Product<float, kAdd>{a.values,   a.row_step, a.column_step, a.columns,
                         b + column, columns,    c + column,    columns}
        .multiply_rows(0, a.rows);
}

void multiply(const StridedMatrix& a, const float* b, float* c, int columns, bool add) {
  (add ? multiply_floats<true> : multiply_floats<false>)(a, b, c, columns);
}

void rectify(std::span<float> values, std::span<const float> bypassed, float share) {
  for (std::size_t i = 0; i < values.size(); i += kWidth) {
    Vector value = hn::Max(hn::LoadU(d, &values[i]), hn::Zero(d));
    if (!bypassed.empty()) value = hn::MulAdd(hn::Set(d, share), hn::LoadU(d, &bypassed[i]), value);
    hn::StoreU(value, d, &values[i]);
  }
}

float largest(std::span<const float> values) {
  Vector most = hn::Set(d, values[0]);
  for (; values.size() >= kWidth; values = values.subspan(kWidth))
    most = hn::Max(most, hn::LoadU(d, values.data()));
  for (const float value : values) most = hn::Max(most, hn::Set(d, value));
  return hn::GetLane(hn::MaxOfLanes(d, most));
}

HWY_INLINE void largest_lanes(std::span<const Lanes> terms, Lanes& out) {
  for (int frame = 0; frame < kBlockFrames; frame += 3 * kWidth) {
    std::array<Vector, 3> most;
    for (int i = 0; i < 3; ++i) most[i] = hn::Load(d, &terms[0][frame + i * kWidth]);
    for (const Lanes& term : terms.subspan(1))
      for (int i = 0; i < 3; ++i) most[i] = hn::Max(most[i], hn::Load(d, &term[frame + i * kWidth]));
    for (int i = 0; i < 3; ++i) hn::StoreU(most[i], d, &out[frame + i * kWidth]);
  }
}

// exp(a - b) for a <= b, to five digits, in half the steps of Highway's. Adding 1.5 * 2^23 leaves the nearest
// whole power of two in the low bits. The floor keeps results clear of denormal numbers, which are slow.
HWY_INLINE Vector exp_difference(Vector a, Vector b) {
  const Vector log2_e = hn::Set(d, std::numbers::log2e_v<float>), shift = hn::Set(d, 0x1.8p23F);
  const Vector exponent = hn::Max(a - b, hn::Set(d, -60.0F));
  const Vector whole = hn::MulAdd(exponent, log2_e, shift);
  const Vector rest = hn::MulSub(exponent, log2_e, whole - shift);
  Vector power = hn::Set(d, 0.009582852F);  // a minimax fit of 2^x, from -1/2 to 1/2
  for (const float factor : {0.05590643F, 0.24024099F, 0.69312419F, 1.0F})
    power = hn::MulAdd(power, rest, hn::Set(d, factor));
  return hn::BitCast(d, hn::BitCast(integers, power) + hn::ShiftLeft<23>(hn::BitCast(integers, whole)));
}

// Likewise ln x, for x >= 1. Taking off the bits of the root of 1/2 leaves the nearest power of two on top.
HWY_INLINE Vector logarithm(Vector x) {
  const auto bits = hn::BitCast(integers, x);
  const auto power = hn::ShiftRight<23>(bits - hn::Set(integers, 0x3F3504F3));
  const Vector rest = hn::BitCast(d, bits - hn::ShiftLeft<23>(power)) - hn::Set(d, 1);
  Vector series = hn::Set(d, 0.17512922F);  // a minimax fit of ln(1 + x) / x
  for (const float factor : {-0.2734986F, 0.33734535F, -0.49923358F, 0.99991887F})
    series = hn::MulAdd(series, rest, hn::Set(d, factor));
  return hn::MulAdd(hn::ConvertTo(d, power), hn::Set(d, std::numbers::ln2_v<float>), series * rest);
}

void log_sum_exp(std::span<const Lanes> terms, Lanes& out) {
  largest_lanes(terms, out);
  for (int frame = 0; frame < kBlockFrames; frame += 3 * kWidth) {
    std::array<Vector, 3> most, sum;
    for (int i = 0; i < 3; ++i) most[i] = hn::Load(d, &out[frame + i * kWidth]);
    sum.fill(hn::Zero(d));
    for (const Lanes& term : terms)
      for (int i = 0; i < 3; ++i) sum[i] += exp_difference(hn::Load(d, &term[frame + i * kWidth]), most[i]);
    for (int i = 0; i < 3; ++i) hn::Store(most[i] + logarithm(sum[i]), d, &out[frame + i * kWidth]);
  }
}

void exp_less(std::span<Lanes> terms, const Lanes& offset) {
  for (Lanes& term : terms)
    for (int frame = 0; frame < kBlockFrames; frame += kWidth)
      hn::Store(exp_difference(hn::Load(d, &term[frame]), hn::Load(d, &offset[frame])), d, &term[frame]);
}

}  // namespace
}  // namespace tsebe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tsebe {

HWY_EXPORT(multiply);
HWY_EXPORT(rectify);
HWY_EXPORT(largest);
HWY_EXPORT(largest_lanes);
HWY_EXPORT(log_sum_exp);
HWY_EXPORT(exp_less);

void multiply(std::span<const float> weights, std::span<const Lanes> in, std::span<Lanes> out) {
  const int depth = in.size();
  HWY_DYNAMIC_DISPATCH(multiply)
  ({weights.data(), static_cast<int>(out.size()), depth, depth, 1}, in[0].data(), out[0].data(), kBlockFrames,
   false);
}

void multiply_add(StridedMatrix a, const float* b, float* c, int columns) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, c, columns, true);
}

void rectify(std::span<float> values, std::span<const float> bypassed, float share) {
  HWY_DYNAMIC_DISPATCH(rectify)(values, bypassed, share);
}

float largest(std::span<const float> values) { return HWY_DYNAMIC_DISPATCH(largest)(values); }

Lanes largest(std::span<const Lanes> terms) {
  Lanes most;
  HWY_DYNAMIC_DISPATCH(largest_lanes)(terms, most);
  return most;
}

void log_sum_exp(std::span<const Lanes> terms, Lanes& out) {
  if (terms.size() == 1)
    out = terms[0];
  else
    HWY_DYNAMIC_DISPATCH(log_sum_exp)(terms, out);
}

void exp_less(std::span<Lanes> terms, const Lanes& offset) { HWY_DYNAMIC_DISPATCH(exp_less)(terms, offset); }

}  // namespace tsebe
#endif
