#include "training/distortion.h"

#include <Eigen/Core>
#include <algorithm>
#include <numbers>

#include "features/mel.h"
#include "training/array_view.h"

namespace tsebe {
namespace {

constexpr float kRate = 8000;
constexpr float kPi = std::numbers::pi_v<float>;

float level(std::vector<float>& samples) { return std::sqrt(view(samples).square().mean()) + 1e-6F; }

float from_decibels(float decibels) { return std::pow(10.0F, decibels / 20); }

enum class Pass { kLow, kHigh };

// A second-order section (Bristow-Johnson's cookbook).
void filter(std::vector<float>& samples, Pass pass, float hz, float quality) {
  const float cosine = std::cos(2 * kPi * hz / kRate);
  const float alpha = std::sin(2 * kPi * hz / kRate) / (2 * quality);
  const float sign = pass == Pass::kLow ? 1 : -1;
  const float outer = (1 - sign * cosine) / 2 / (1 + alpha);
  const std::array feedback{2 * cosine / (1 + alpha), (alpha - 1) / (1 + alpha)};
  float near = 0;
  float far = 0;
  for (float& sample : samples) {
    const float now =
        sample + 1e-9F + feedback[1] * far + feedback[0] * near;  // the constant avoids denormals
    sample = outer * (now + 2 * sign * near + far);
    far = std::exchange(near, now);
  }
}

// From anywhere in a recording, at any speed, and round to its start again.
void add_recording(std::vector<float>& noise, const Samples& source, float speed, Random& random) {
  std::vector<float> piece(noise.size());
  double at = random.below(source.size());
  for (float& sample : piece) {
    sample = source[static_cast<std::size_t>(at)];
    at += speed;
    if (at >= source.size()) at = 0;
  }
  view(noise) += view(piece) / level(piece);
}

// Notes with a few harmonics: music, ringing, hum.
void add_tones(std::vector<float>& noise, Random& random) {
  for (std::size_t first = 0; first < noise.size();) {
    const auto count = std::min<Eigen::Index>(random.ratio_between(0.1F, 3) * kRate, noise.size() - first);
    const float pitch = random.ratio_between(50, 1200);
    for (int harmonic = 1; harmonic <= 4 && harmonic * pitch < kRate / 2; ++harmonic)
      view(noise).segment(first, count) +=
          random.between(0, 1) *
          Eigen::ArrayXf::LinSpaced(count, 0, 2 * kPi * harmonic * pitch * count / kRate).sin();
    first += count;
  }
}

// A room's response as a few dozen echoes that die away.
void reverberate(std::vector<float>& samples, Random& random) {
  constexpr int kEchoes = 48;
  std::vector<float> dry = samples;
  const float fade_samples = random.between(0.1F, 0.6F) * kRate / 6.9F;  // from the time to fall by 60 dB
  const float gain = from_decibels(random.between(-14, 2)) / std::sqrt(kEchoes / 6.0F);
  for (int i = 0; i < kEchoes; ++i) {
    const int delay = random.between(8, 3 * fade_samples);
    if (const int count = static_cast<int>(samples.size()) - delay; count > 0)
      view(samples).tail(count) +=
          (random.chance(0.5F) ? gain : -gain) * std::exp(-delay / fade_samples) * view(dry).head(count);
  }
}

// Keeps the four bits of mantissa that mu-law and A-law keep.
void compand(std::vector<float>& samples) {
  for (float& sample : samples)
    sample = std::bit_cast<float>((std::bit_cast<std::uint32_t>(sample) + 0x40000) & 0xFFF80000);
}

// At a power of about 1.
std::vector<float> make_noise(std::size_t size, const Backgrounds& backgrounds, Random& random) {
  std::vector<float> noise(size);
  const float kind = random.between(0, 1);
  if (kind < 0.45F && !backgrounds.noises.empty()) {
    add_recording(noise, *random.one_of(backgrounds.noises), random.ratio_between(0.7F, 1.4F), random);
  } else if (kind < 0.15F || kind > 0.85F) {
    for (int voices = 4 + random.below(4); voices > 0; --voices)
      add_recording(noise, *random.one_of(backgrounds.voices), 1, random);
  } else if (kind > 0.78F) {
    add_tones(noise, random);
  } else {
    for (float& sample : noise) sample = random.between(-1, 1);
  }
  if (random.chance(0.6F))
    filter(noise, random.chance(0.7F) ? Pass::kLow : Pass::kHigh, random.ratio_between(150, 3000),
           random.ratio_between(0.2F, 3));
  // Knocks and clatter: the level leaps, and dies away.
  for (int bursts = random.chance(0.3F) ? 1 + size / kRate * 2 : 0; bursts > 0; --bursts) {
    const auto count = std::min<Eigen::Index>(random.ratio_between(0.02F, 0.5F) * kRate, size);
    view(noise).segment(random.below(size - count + 1), count) *=
        1 + random.ratio_between(2, 15) * Eigen::ArrayXf::LinSpaced(count, 0, -5).exp();
  }
  view(noise) /= level(noise);
  return noise;
}

}  // namespace

void surround(std::vector<float>& samples, int before, int after, const Backgrounds& backgrounds,
              Random& random) {
  const float speech = samples.empty() ? 1000 : level(samples);
  const auto insert = [&](std::size_t at, int count) {
    if (count == 0) return;
    std::vector<float> noise = make_noise(count, backgrounds, random);
    view(noise) *= speech * from_decibels(-random.between(6, 45));
    samples.insert(samples.begin() + at, noise.begin(), noise.end());
  };
  insert(0, before);
  insert(samples.size(), after);
}

void distort_samples(std::vector<float>& samples, const Backgrounds& backgrounds, Random& random) {
  if (random.chance(0.25F)) reverberate(samples, random);
  if (random.chance(0.6F)) {
    std::vector<float> noise = make_noise(samples.size(), backgrounds, random);
    view(samples) += level(samples) * from_decibels(-random.between(3, 30)) * view(noise);
  }
  if (random.chance(0.3F))
    for (const float low = random.between(150, 350), high = random.between(3000, 3700);
         const float quality : {0.54F, 1.31F}) {
      filter(samples, Pass::kHigh, low, quality);
      filter(samples, Pass::kLow, high, quality);
    }
  const float peak = random.chance(0.08F) ? random.between(33e3F, 100e3F) : random.ratio_between(1e3F, 32e3F);
  view(samples) =
      (view(samples) * (peak / (view(samples).abs().maxCoeff() + 1e-6F))).max(-32768.0F).min(32767.0F);
  if (random.chance(0.3F)) compand(samples);
}

void distort_spectrum(Matrix& frames, const MfccOptions& options, Random& random) {
  const int channels = frames.columns();
  const double spacing = (mel(options.high_hz) - mel(options.low_hz)) / (channels + 1);
  const float stretch = random.ratio_between(0.87F, 1.15F);
  std::vector<float> sources(channels);
  std::vector<float> colour(channels);
  for (int i = 0; i < channels; ++i) {
    const double hz = hz_of_mel(mel(options.low_hz) + (i + 1) * spacing);
    sources[i] =
        std::clamp<float>((mel(hz * stretch) - mel(options.low_hz)) / spacing - 1, 0, channels - 1.001F);
  }
  for (int wave = 1; wave <= 5; ++wave) {
    const float height = random.between(-1, 1) / (wave + 0.5F);
    for (int i = 0; i < channels; ++i) colour[i] += height * std::cos(kPi * wave * (i + 0.5F) / channels);
  }
  std::vector<float> old;
  for (int t = 0; t < frames.rows(); ++t) {
    old.assign(frames[t].begin(), frames[t].end());
    for (int i = 0; i < channels; ++i) {
      const int below = sources[i];
      frames[t][i] = colour[i] + old[below] + (sources[i] - below) * (old[below + 1] - old[below]);
    }
  }
}

void mask(Matrix& frames, Random& random) {
  for (int i = 0; i < 2; ++i) {
    const int width = random.below(frames.columns() / 8 + 1);
    const int first = random.below(frames.columns() - width + 1);
    for (int t = 0; t < frames.rows(); ++t) std::ranges::fill(frames[t].subspan(first, width), 0);
  }
  for (int t = random.below(150); t < frames.rows(); t += random.below(150))
    for (const int end = std::min<int>(t + random.below(6), frames.rows()); t < end; ++t)
      std::ranges::fill(frames[t], 0);
}

}  // namespace tsebe
