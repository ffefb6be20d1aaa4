// GCC's partial redundancy pass doubles the product's sums, which then no longer fit in AVX2's registers.
#ifndef __clang__
#pragma GCC optimize("no-tree-pre")
#endif

#include "acoustic/rounded.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "acoustic/rounded.cpp"
#include <hwy/foreach_target.h>  // must come first

#include "acoustic/product_inl.h"

HWY_BEFORE_NAMESPACE();
namespace tsebe::HWY_NAMESPACE {
namespace {

template <bool kAdd>
void multiply_pairs(const RoundedRows& a, int first, int count, const RoundedColumns& b, float* c,
                    int columns) {
  for (int column = 0; column < kBlockFrames; column += 3 * kWidth)
    Product<Pair, kAdd>{a.pairs.data() + std::ptrdiff_t{first} * a.depth,
                        a.depth,
                        1,
                        a.depth,
                        &b.pairs[0][column],
                        kBlockFrames,
                        c + column,
                        columns,
                        a.scales.data() + first,
                        &b.scales[column]}
        .multiply_rows(0, count);
}

void multiply_rounded(const RoundedRows& a, int first, int count, const RoundedColumns& b, float* c,
                      int columns, bool add) {
  (add ? multiply_pairs<true> : multiply_pairs<false>)(a, first, count, b, c, columns);
}

// What a step of the integers is worth in a vector whose squares have this sum.
HWY_INLINE Vector scale_for(Vector squares) {
  return hn::Sqrt(hn::Max(squares, hn::Set(d, 1e-20F))) / hn::Set(d, kRoundedLength);
}

float round_row(std::span<const float> row, Pair* pairs) {
  const std::size_t whole = row.size() / kWidth * kWidth;
  Vector squares = hn::Zero(d);
  for (std::size_t i = 0; i < whole; i += kWidth)
    squares = hn::MulAdd(hn::LoadU(d, &row[i]), hn::LoadU(d, &row[i]), squares);
  float sum = hn::GetLane(hn::SumOfLanes(d, squares));
  for (const float value : row.subspan(whole)) sum += value * value;
  const Vector scale = scale_for(hn::Set(d, sum));
  const Vector factor = hn::Set(d, 1) / scale;
  constexpr hn::Rebind<std::int16_t, decltype(d)> halves;
  std::array<std::int16_t, kWidth> rounded;
  const auto put = [&](Vector values, std::size_t at, std::size_t count) HWY_ATTR {
    hn::StoreU(hn::DemoteTo(halves, hn::NearestInt(values * factor)), halves, rounded.data());
    std::memcpy(reinterpret_cast<char*>(pairs) + 2 * at, rounded.data(), 2 * count);
  };
  for (std::size_t i = 0; i < whole; i += kWidth) put(hn::LoadU(d, &row[i]), i, kWidth);
  for (std::size_t i = whole; i < row.size(); ++i) put(hn::Set(d, row[i]), i, 1);
  return hn::GetLane(scale);
}

void round_columns(std::span<const Lanes> rows, std::span<const float> factors, RoundedColumns& out) {
  for (int lane = 0; lane < kBlockFrames; lane += kWidth) {
    const auto value = [&](std::size_t k) HWY_ATTR {
      return k < rows.size() ? hn::Load(d, &rows[k][lane]) * hn::Set(d, factors.empty() ? 1 : factors[k])
                             : hn::Zero(d);
    };
    Vector squares = hn::Zero(d);
    for (std::size_t k = 0; k < rows.size(); ++k) squares = hn::MulAdd(value(k), value(k), squares);
    const Vector scale = scale_for(squares);
    hn::Store(scale, d, &out.scales[lane]);
    const Vector factor = hn::Set(d, 1) / scale;
    for (std::size_t k = 0; k < rows.size(); k += 2)
      hn::Store(hn::Or(hn::And(hn::NearestInt(value(k) * factor), hn::Set(integers, 0xFFFF)),
                       hn::ShiftLeft<16>(hn::NearestInt(value(k + 1) * factor))),
                integers, &out.pairs[k / 2][lane]);
  }
}

}  // namespace
}  // namespace tsebe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tsebe {

HWY_EXPORT(multiply_rounded);
HWY_EXPORT(round_row);
HWY_EXPORT(round_columns);

void RoundedRows::assign(std::span<const float> values, int columns) {
  depth = (columns + 1) / 2;
  scales.resize(values.size() / columns);
  pairs.resize(scales.size() * depth);
  for (std::size_t row = 0; row < scales.size(); ++row)
    scales[row] =
        HWY_DYNAMIC_DISPATCH(round_row)(values.subspan(row * columns, columns), &pairs[row * depth]);
}

void RoundedColumns::assign(std::span<const Lanes> rows, std::span<const float> factors) {
  pairs.resize((rows.size() + 1) / 2);
  HWY_DYNAMIC_DISPATCH(round_columns)(rows, factors, *this);
}

void multiply(const RoundedRows& a, int first, const RoundedColumns& b, std::span<Lanes> out) {
  HWY_DYNAMIC_DISPATCH(multiply_rounded)(a, first, out.size(), b, out[0].data(), kBlockFrames, false);
}

void multiply_add(const RoundedRows& a, int first, int count, const RoundedColumns& b, float* c,
                  int columns) {
  HWY_DYNAMIC_DISPATCH(multiply_rounded)(a, first, count, b, c, columns, true);
}

}  // namespace tsebe
#endif
