#include "features/voicing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace tsebe {
namespace {

constexpr int kLeastLag = 8;  // 500 Hz
constexpr int kLags = 60;     // down to 67 Hz
constexpr int kWindow = std::tuple_size_v<Moment> - kLags;
constexpr int kMoments = 7;

// Even a held vowel changes its shape by more than this in so many seconds.
constexpr float kLeastChange = 0.05F;
constexpr double kChangeSeconds = 0.04;
constexpr float kLoudRange = 16;  // of power

// How far a wave is from itself at each lag.
using Differences = std::array<float, kLags>;

Differences differences_of(const Moment& wave) {
  Differences differences{};
  for (int t = 0; t < kWindow; ++t)
    for (int lag = 0; lag < kLags; ++lag)
      differences[lag] += (wave[t] - wave[t + lag]) * (wave[t] - wave[t + lag]);
  return differences;
}

float least_normalised(const Differences& differences) {
  float least = 1;
  float sum = 0;
  for (int lag = 1; lag < kLags; ++lag) {
    sum += differences[lag];
    if (lag >= kLeastLag && sum > 0) least = std::min(least, differences[lag] * lag / sum);
  }
  return least;
}

// Whether the shape stays the same, whatever the level, in half of the pairs of loud moments `gap` apart.
bool is_tone(const std::array<Differences, kMoments>& moments, std::ptrdiff_t gap) {
  std::array<float, kMoments> powers{};
  for (int i = 0; i < kMoments; ++i) powers[i] = std::reduce(moments[i].begin(), moments[i].end()) / kLags;
  const float loud = std::ranges::max(powers) / kLoudRange;
  int pairs = 0;
  int steady = 0;
  for (std::ptrdiff_t a = 0, b = gap; b < kMoments; ++a, ++b) {
    if (std::min(powers[a], powers[b]) <= loud) continue;
    float squares = 0;
    for (int lag = 0; lag < kLags; ++lag) {
      const float change = moments[a][lag] / powers[a] - moments[b][lag] / powers[b];
      squares += change * change;
    }
    ++pairs;
    steady += squares < kLags * kLeastChange * kLeastChange;
  }
  return steady > 0 && 2 * steady >= pairs;
}

}  // namespace

float aperiodicity(const Moment& wave) { return least_normalised(differences_of(wave)); }

float aperiodicity(std::span<const float> samples, int sample_rate) {
  const int stride = std::max(sample_rate / kVoicingRate, 1);
  Moment wave{};
  const std::ptrdiff_t room = std::ssize(samples) - stride * std::ssize(wave);
  if (room < 0) return 1;
  std::array<Differences, kMoments> moments{};
  float least = 1;
  for (int i = 0; i < kMoments; ++i) {
    auto from = samples.begin() + room * (i + 1) / (kMoments + 1);
    for (float& value : wave) {
      value = std::accumulate(from, from + stride, 0.0F);
      from += stride;
    }
    moments[i] = differences_of(wave);
    least = std::min(least, least_normalised(moments[i]));
  }
  const double gap = std::ceil(kChangeSeconds * sample_rate * (kMoments + 1) / (room + 1));
  return is_tone(moments, gap) ? 1 : least;
}

}  // namespace tsebe
