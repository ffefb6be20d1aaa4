// The matrix product, in floats or in 16 bits. Highway includes this once for each instruction set.
#if defined(TSEBE_PRODUCT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TSEBE_PRODUCT_INL
#undef TSEBE_PRODUCT_INL
#else
#define TSEBE_PRODUCT_INL
#endif

#include <hwy/highway.h>

#include <cstdint>

#include "acoustic/kernels.h"

HWY_BEFORE_NAMESPACE();
namespace tsebe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
inline constexpr hn::CappedTag<float, kBlockFrames / 3> d;
inline constexpr int kWidth = hn::MaxLanes(d);
inline constexpr hn::RebindToSigned<decltype(d)> integers;
using Vector = hn::Vec<decltype(d)>;
using Integers = hn::Vec<decltype(integers)>;

HWY_INLINE Vector add_product(Vector a, Vector b, Vector sum) { return hn::MulAdd(a, b, sum); }

// Each lane is a Pair: see rounded.h.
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

}  // namespace tsebe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
