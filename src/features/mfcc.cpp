#include "features/mfcc.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "audio/audio.h"
#include "base/error.h"
#include "features/mel.h"
#include "features/mfcc_kernel.h"

namespace tsebe {
namespace {

using std::numbers::pi;

constexpr int kMaxWindowSamples = 1 << 15;
constexpr int kMaxChannels = 256;

void check_range(std::string_view name, double value, double least, double most) {
  if (std::isnan(value) || value < least || value > most)
    throw Error(fmt::format("the features' {} is {}, but must be from {} to {}", name, value, least, most));
}

double whole_samples(double seconds, int sample_rate) { return std::floor(seconds * sample_rate + 1e-6); }

double top_hz(const MfccOptions& options) {
  return options.high_hz == 0 ? options.sample_rate / 2.0 : options.high_hz;
}

std::vector<float> make_window(const MfccOptions& options) {
  std::vector<float> window(whole_samples(options.window_seconds, options.sample_rate), 1);
  for (std::size_t i = 0; options.hamming && i < window.size(); ++i)
    window[i] = 0.54 - 0.46 * std::cos(2 * pi * i / (window.size() - 1));
  return window;
}

std::vector<int> bit_reversals(int size) {
  std::vector<int> reversed(size);
  for (int i = 1; i < size; ++i) reversed[i] = reversed[i / 2] / 2 + i % 2 * size / 2;
  return reversed;
}

// Triangles with a peak of 1, evenly spaced and straight on the mel scale.
std::vector<std::vector<MfccPlan::Tap>> make_filters(const MfccPlan& plan) {
  const MfccOptions& options = plan.options;
  const double bin_hz = 1.0 * options.sample_rate / plan.fft_size;
  const double low = mel(options.low_hz);
  const double spacing = (mel(top_hz(options)) - low) / (options.channels + 1);
  std::vector<std::vector<MfccPlan::Tap>> filters(options.channels);
  for (int bin = options.low_hz / bin_hz + 1.5; bin <= top_hz(options) / bin_hz - 0.5; ++bin) {
    const double position = (mel(bin * bin_hz) - low) / spacing;
    const int rising = position;
    const float weight = position - rising;
    if (rising < options.channels) filters[rising].push_back({plan.slots[bin], weight});
    if (rising > 0) filters[rising - 1].push_back({plan.slots[bin], 1 - weight});
  }
  return filters;
}

Matrix make_cosines(const MfccOptions& options) {
  Matrix cosines(options.cepstra + options.c0, options.channels);
  for (int row = 0; row < cosines.rows(); ++row) {
    const int n = row < options.cepstra ? row + 1 : 0;
    const double lift = options.lifter ? 1 + options.lifter / 2.0 * std::sin(pi * n / options.lifter) : 1;
    const double scale = lift * std::sqrt(2.0 / options.channels);
    for (int c = 0; c < options.channels; ++c)
      cosines[row][c] = scale * std::cos(pi * n * (c + 0.5) / options.channels);
  }
  return cosines;
}

MfccPlan make_plan(const MfccOptions& options) {
  check(options);
  MfccPlan plan{.options = options, .window = make_window(options), .cosines = make_cosines(options)};
  plan.shift = whole_samples(options.shift_seconds, options.sample_rate);
  plan.fft_size = std::bit_ceil(plan.window.size());
  for (int k = 0; k < plan.fft_size; ++k)
    plan.roots.emplace_back(std::polar(1.0, -2 * pi * k / plan.fft_size));
  plan.slots = bit_reversals(plan.fft_size / 2);
  plan.filters = make_filters(plan);
  return plan;
}

}  // namespace

void check(const MfccOptions& options) {
  const int rate = options.sample_rate;
  check_range("sample rate", rate, kMinSampleRate, kMaxSampleRate);
  check_range("window, in samples,", whole_samples(options.window_seconds, rate), kMinWindowSamples,
              kMaxWindowSamples);
  check_range("shift, in seconds,", options.shift_seconds, 0.001, 1);
  check_range("number of channels", options.channels, 2, kMaxChannels);
  check_range("number of cepstra", options.cepstra, 0, options.channels);
  check_range("lifter", options.lifter, 0, 1000);
  check_range("pre-emphasis", options.preemphasis, 0, 1);
  check_range("highest frequency", top_hz(options), 1, rate / 2.0);
  check_range("lowest frequency", options.low_hz, 0, top_hz(options) - 1);
}

void check(const FeatureOptions& options) {
  check(options.mfcc);
  check_range("silence floor", options.energy_normalisation.silence_floor_db, 0, 1000);
  check_range("energy scale", options.energy_normalisation.scale, 0, 1000);
  check_range("number of differentials", options.differential_windows.size(), 0, 3);
  for (const int window : options.differential_windows) check_range("differential window", window, 1, 100);
}

Mfcc::Mfcc(const MfccOptions& options) : plan_(std::make_shared<MfccPlan>(make_plan(options))) {}

const MfccOptions& Mfcc::options() const { return plan_->options; }
int Mfcc::window_samples() const { return plan_->window.size(); }
int Mfcc::shift_samples() const { return plan_->shift; }

int Mfcc::dimension() const {
  return (options().cepstra ? options().cepstra : options().channels) + options().c0 + options().energy;
}

int Mfcc::frame_count(std::size_t samples) const {
  return samples < window_samples() ? 0 : (samples - window_samples()) / shift_samples() + 1;
}

Matrix Mfcc::compute(std::span<const float> samples) const {
  Matrix frames(frame_count(samples.size()), dimension());
  run_mfcc_kernel(*plan_, samples, frames);
  return frames;
}

}  // namespace tsebe
