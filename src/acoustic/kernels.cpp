#include "acoustic/kernels.h"

#include <cmath>
#include <cstring>
#include <numbers>

#include "acoustic/rounded.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "acoustic/kernels.cpp"
#include <hwy/foreach_target.h>  // must come first

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tsebe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, kBlockFrames / 3> d;
constexpr int kWidth = hn::MaxLanes(d);
constexpr hn::RebindToSigned<decltype(d)> integers;
using Vector = hn::Vec<decltype(d)>;
using Integers = hn::Vec<decltype(integers)>;

HWY_INLINE Vector add_product(Vector a, Vector b, Vector sum) { return hn::MulAdd(a, b, sum); }

// Each lane is a Pair.
HWY_INLINE Integers add_product(Integers a, Integers b, Integers sum) {
#if HWY_TARGET == HWY_SCALAR
  return Integers(sum.raw + (a.raw >> 16) * (b.raw >> 16) + std::int16_t(a.raw) * std::int16_t(b.raw));
#else
  constexpr hn::Repartition<std::int16_t, decltype(integers)> halves;
  Integers odd = hn::Zero(integers);
  const Integers even = hn::ReorderWidenMulAccumulate(integers, hn::BitCast(halves, a),
                                                      hn::BitCast(halves, b), hn::Zero(integers), odd);
  return hn::Add(sum, hn::RearrangeToOddPlusEven(even, odd));
#endif
}

// c = a b, or c += a b, for three vectors' width of b and c.
template <typename Element, bool kAdd>
struct Product {
  const Element* a;
  std::ptrdiff_t row_step, column_step;
  int depth;
  const Element* b;
  std::ptrdiff_t b_step;
  float* c;
  std::ptrdiff_t c_step;
  const float* row_scales = nullptr;
  const float* column_scales = nullptr;

  // A tile's sums and operands fill the registers: rows by three vectors, those three, and one more.
  static constexpr int kTileRows = HWY_ARCH_X86 && HWY_MAX_BYTES < 64 ? 4 : 8;

  // Whole tiles, then a thinner one for the rest. Thin tiles stall, so the last two share their rows evenly.
  template <int kRows = kTileRows>
  void multiply_rows(int row, int end) const {
    const auto leaves_enough = [](int left) { return left == 0 || left + 1 >= kRows; };
    for (; end - row >= kRows && leaves_enough(end - row - kRows); row += kRows) multiply_tile<kRows>(row);
    if constexpr (kRows > 1)
      if (row < end) multiply_rows<kRows - 1>(row, end);
  }

  template <int kRows>
  HWY_INLINE void multiply_tile(int first_row) const {
    constexpr hn::Rebind<Element, decltype(d)> tag;
    std::array<std::array<hn::Vec<decltype(tag)>, 3>, kRows> sums;
    for (auto& row : sums) row.fill(hn::Zero(tag));
    const Element* down = a + first_row * row_step;
    const Element* along = b;
    for (int k = 0; k < depth; ++k, down += column_step, along += b_step) {
      const std::array across{hn::LoadU(tag, along), hn::LoadU(tag, along + kWidth),
                              hn::LoadU(tag, along + 2 * kWidth)};
      HWY_UNROLL(8)
      for (int row = 0; row < kRows; ++row) {
        const auto factor = hn::Set(tag, down[row * row_step]);
        for (int i = 0; i < 3; ++i) sums[row][i] = add_product(factor, across[i], sums[row][i]);
      }
    }
    const Product own = *this;  // which no store can alias
    HWY_UNROLL(8)
    for (int row = 0; row < kRows; ++row)
      for (int i = 0; i < 3; ++i) own.store(sums[row][i], first_row + row, i * kWidth);
  }

  HWY_INLINE void store(Vector sum, int row, int column) const {
    float* const out = c + row * c_step + column;
    hn::StoreU(kAdd ? hn::Add(hn::LoadU(d, out), sum) : sum, d, out);
  }

  HWY_INLINE void store(Integers sum, int row, int column) const {
    store(hn::ConvertTo(d, sum) * hn::Set(d, row_scales[row]) * hn::LoadU(d, column_scales + column), row,
          column);
  }
};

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
  constexpr float kLength = 32760;
  return hn::Sqrt(hn::Max(squares, hn::Set(d, 1e-20F))) / hn::Set(d, kLength);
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

void log_sum_exp(std::span<const Lanes> terms, Lanes& out) {
  largest_lanes(terms, out);
  for (int frame = 0; frame < kBlockFrames; frame += 3 * kWidth) {
    std::array<Vector, 3> most, sum;
    for (int i = 0; i < 3; ++i) most[i] = hn::Load(d, &out[frame + i * kWidth]);
    sum.fill(hn::Zero(d));
    for (const Lanes& term : terms)
      for (int i = 0; i < 3; ++i) sum[i] += exp_difference(hn::Load(d, &term[frame + i * kWidth]), most[i]);
    for (int i = 0; i < 3; ++i) hn::Store(most[i] + hn::Log(d, sum[i]), d, &out[frame + i * kWidth]);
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
HWY_EXPORT(multiply_rounded);
HWY_EXPORT(round_row);
HWY_EXPORT(round_columns);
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
