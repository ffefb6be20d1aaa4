// Each lane of a vector holds a different frame, so the code below reads as if for one frame.
#include "features/mfcc_kernel.h"

#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "features/mfcc_kernel.cpp"
#include <hwy/foreach_target.h>  // before highway.h

#include <hwy/aligned_allocator.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace tsebe::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kMinWindowSamples> kTag;
constexpr int kLanes = hn::MaxLanes(kTag);
using Vector = hn::Vec<decltype(kTag)>;

HWY_INLINE Vector all(float value) { return hn::Set(kTag, value); }

// Each round parts the even elements of a square from the odd ones; log2(lanes) rounds transpose it.
template <int kRemaining = kLanes, typename Square>
HWY_INLINE Square transposed(const Square& rows) {
  if constexpr (kRemaining == 1) {
    return rows;
  } else {
    Square parted;
    for (int i = 0; i < kLanes / 2; ++i) {
      parted[i] = ConcatEven(kTag, rows[2 * i + 1], rows[2 * i]);
      parted[i + kLanes / 2] = ConcatOdd(kTag, rows[2 * i + 1], rows[2 * i]);
    }
    return transposed<kRemaining / 2>(parted);
  }
}

// Spare lanes repeat the last frame, and the last square overlaps the one before, so no load overruns.
void load_frames(const MfccPlan& plan, const float* samples, int count, Vector* x) {
  const int size = plan.window.size();
  for (int next = 0; next < size; next += kLanes) {
    const int start = std::min(next, size - kLanes);
    std::array<Vector, kLanes> square;
    for (int lane = 0; lane < kLanes; ++lane)
      square[lane] = hn::LoadU(kTag, samples + std::min(lane, count - 1) * plan.shift + start);
    square = transposed(square);
    for (int i = 0; i < kLanes; ++i) x[start + i] = square[i];
  }
}

void remove_offset(std::span<Vector> x) {
  Vector sum = all(0);
  for (const Vector sample : x) sum += sample;
  const Vector mean = sum / all(x.size());
  for (Vector& sample : x) sample -= mean;
}

Vector log_energy(std::span<const Vector> x) {
  Vector sum = all(0);
  for (const Vector sample : x) sum = hn::MulAdd(sample, sample, sum);
  return hn::IfThenElse(sum > all(0), hn::Log(kTag, sum), all(-1e10F));
}

void emphasise_and_window(const MfccPlan& plan, std::span<Vector> x) {
  const Vector emphasis = all(plan.options.preemphasis);
  const float* weight = plan.window.data();
  Vector previous = x[0];
  for (Vector& sample : x) {
    const Vector emphasised = hn::NegMulAdd(emphasis, previous, sample);
    previous = sample;
    sample = emphasised * all(*weight++);
  }
}

struct Complex {
  Vector re, im;
};

HWY_INLINE Complex plus(Complex a, Complex b) { return {a.re + b.re, a.im + b.im}; }
HWY_INLINE Complex minus(Complex a, Complex b) { return {a.re - b.re, a.im - b.im}; }
HWY_INLINE Complex times_minus_i(Complex a) { return {a.im, hn::Neg(a.re)}; }
HWY_INLINE Complex times(Complex a, std::complex<float> b) {
  const Vector re = all(b.real()), im = all(b.imag());
  return {hn::MulSub(a.re, re, a.im * im), hn::MulAdd(a.re, im, a.im * re)};
}
HWY_INLINE Complex get(const Vector* z, std::ptrdiff_t i) { return {z[2 * i], z[2 * i + 1]}; }
HWY_INLINE void put(Vector* z, std::ptrdiff_t i, Complex value) {
  z[2 * i] = value.re;
  z[2 * i + 1] = value.im;
}

// Takes pairs of samples as complex points. Decimation in frequency, two halvings a pass.
void half_size_fft(const MfccPlan& plan, Vector* z) {
  const int points = plan.fft_size / 2;
  int size = points;
  for (int step = 2; size >= 4; size /= 4, step *= 4) {
    const int quarter = size / 4;
    for (int k = 0; k < quarter; ++k) {
      const auto w1 = plan.roots[k * step], w2 = plan.roots[2 * k * step], w3 = plan.roots[3 * k * step];
      for (std::ptrdiff_t i = k; i < points; i += size) {
        const Complex a = get(z, i), b = get(z, i + quarter);
        const Complex c = get(z, i + 2 * quarter), d = get(z, i + 3 * quarter);
        const Complex even = plus(a, c), odd = plus(b, d);
        const Complex even_gap = minus(a, c), odd_gap = times_minus_i(minus(b, d));
        put(z, i, plus(even, odd));
        put(z, i + quarter, times(minus(even, odd), w2));
        put(z, i + 2 * quarter, times(plus(even_gap, odd_gap), w1));
        put(z, i + 3 * quarter, times(minus(even_gap, odd_gap), w3));
      }
    }
  }
  for (int i = 0; size == 2 && i < points; i += 2) {
    const Complex a = get(z, i), b = get(z, i + 1);
    put(z, i, plus(a, b));
    put(z, i + 1, minus(a, b));
  }
}

// Untangles the real signal's bins, in mirrored pairs, and leaves each one's strength in its real part.
void measure_bins(const MfccPlan& plan, Vector* z) {
  const int points = plan.fft_size / 2;
  for (int k = 1; k <= points / 2; ++k) {
    const int low = plan.slots[k], high = plan.slots[points - k];
    const Complex a = get(z, low), b = get(z, high);
    const Complex even{a.re + b.re, a.im - b.im};
    const Complex odd = times({a.im + b.im, b.re - a.re}, plan.roots[k]);
    const Complex sum = plus(even, odd), gap = minus(even, odd);
    const Vector low_power = all(0.25F) * hn::MulAdd(sum.re, sum.re, sum.im * sum.im);
    const Vector high_power = all(0.25F) * hn::MulAdd(gap.re, gap.re, gap.im * gap.im);
    z[2 * low] = plan.options.power ? low_power : hn::Sqrt(low_power);
    z[2 * high] = plan.options.power ? high_power : hn::Sqrt(high_power);
  }
}

void log_filter_bank(const MfccPlan& plan, const Vector* z, std::span<Vector> channels) {
  for (std::size_t c = 0; c < channels.size(); ++c) {
    Vector sum = all(0);
    for (const auto [slot, weight] : plan.filters[c]) sum = hn::MulAdd(z[2 * slot], all(weight), sum);
    channels[c] = sum;
  }
  for (Vector& channel : channels) channel = hn::Log(kTag, hn::Max(channel, all(1)));
}

Vector dot(std::span<const Vector> values, std::span<const float> weights) {
  Vector sum = all(0);
  for (std::size_t i = 0; i < values.size(); ++i) sum = hn::MulAdd(values[i], all(weights[i]), sum);
  return sum;
}

void store_column(Vector values, int first, int count, int column, Matrix& frames) {
  std::array<float, kLanes> lanes;
  hn::StoreU(values, kTag, lanes.data());
  for (int lane = 0; lane < count; ++lane) frames[first + lane][column] = lanes[lane];
}

void compute_frames(const MfccPlan& plan, const float* samples, Matrix& frames) {
  const MfccOptions& options = plan.options;
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): Highway's owner of aligned memory
  const hwy::AlignedFreeUniquePtr<Vector[]> memory =
      hwy::AllocateAligned<Vector>(plan.fft_size + options.channels);
  if (!memory) throw std::bad_alloc();
  Vector* x = memory.get();
  const std::span<Vector> window(x, plan.window.size()), channels(x + plan.fft_size, options.channels);
  for (int first = 0; first < frames.rows(); first += kLanes) {
    const int count = std::min(kLanes, frames.rows() - first);
    const int last_column = frames.columns() - 1;
    load_frames(plan, samples + std::ptrdiff_t{first} * plan.shift, count, x);
    if (options.zero_mean_source) remove_offset(window);
    if (options.energy && options.raw_energy)
      store_column(log_energy(window), first, count, last_column, frames);
    emphasise_and_window(plan, window);
    if (options.energy && !options.raw_energy)
      store_column(log_energy(window), first, count, last_column, frames);
    for (int i = window.size(); i < plan.fft_size; ++i) x[i] = all(0);
    half_size_fft(plan, x);
    measure_bins(plan, x);
    log_filter_bank(plan, x, channels);
    const int bare = options.cepstra ? 0 : options.channels;
    for (int c = 0; c < frames.columns() - options.energy; ++c)
      store_column(c < bare ? channels[c] : dot(channels, plan.cosines[c - bare]), first, count, c, frames);
  }
}

}  // namespace
}  // namespace tsebe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tsebe {

HWY_EXPORT(compute_frames);

void run_mfcc_kernel(const MfccPlan& plan, std::span<const float> samples, Matrix& frames) {
  HWY_DYNAMIC_DISPATCH(compute_frames)(plan, samples.data(), frames);
}

}  // namespace tsebe
#endif
