#include "features/mfcc.h"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "audio/audio.h"
#include "features/parameter_file.h"
#include "support/support.h"
#include "support/targets.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using std::numbers::pi;

// NaN counts as far.
bool near(const Matrix& a, const Matrix& b, double tolerance) {
  return a.columns() == b.columns() && std::ranges::equal(a.values(), b.values(), [&](float x, float y) {
           return std::abs(x - y) <= tolerance;
         });
}

std::vector<float> noisy_tone(int size) {
  std::mt19937 random(1);
  std::normal_distribution<float> noise(0, 300);
  std::vector<float> samples(size);
  for (int i = 0; i < size; ++i) samples[i] = std::round(100 + 4000 * std::sin(1e-4 * i * i) + noise(random));
  return samples;
}

std::vector<double> plain_log_filter_bank(const std::vector<double>& x, const MfccOptions& options) {
  const auto mel = [](double hz) { return 1127 * std::log(1 + hz / 700); };
  const double size = std::exp2(std::ceil(std::log2(x.size())));
  const double bin_hz = options.sample_rate / size;
  const double high_hz = options.high_hz > 0 ? options.high_hz : options.sample_rate / 2.0;
  const double spacing = (mel(high_hz) - mel(options.low_hz)) / (options.channels + 1);
  std::vector<double> bank(options.channels);
  for (int k = options.low_hz / bin_hz + 1.5; k <= high_hz / bin_hz - 0.5; ++k) {
    std::complex<double> bin;
    for (std::size_t i = 0; i < x.size(); ++i) bin += x[i] * std::polar(1.0, -2 * pi * k * i / size);
    for (int c = 0; c < options.channels; ++c) {
      const double distance = std::abs(mel(k * bin_hz) - mel(options.low_hz) - (c + 1) * spacing);
      bank[c] += std::max(0.0, 1 - distance / spacing) * (options.power ? std::norm(bin) : std::abs(bin));
    }
  }
  for (double& channel : bank) channel = std::log(std::max(channel, 1.0));
  return bank;
}

std::vector<double> plain_frame(std::span<const float> samples, const MfccOptions& options) {
  std::vector<double> x(samples.begin(), samples.end());
  const int size = x.size();
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / size;
  for (double& sample : x) sample -= options.zero_mean_source ? mean : 0;
  double energy = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  for (int i = size - 1; i >= 0; --i) {
    x[i] -= options.preemphasis * x[std::max(i - 1, 0)];
    if (options.hamming) x[i] *= 0.54 - 0.46 * std::cos(2 * pi * i / (size - 1));
  }
  if (!options.raw_energy) energy = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  const std::vector<double> bank = plain_log_filter_bank(x, options);
  const auto cepstrum = [&](int n) {
    double sum = 0;
    for (int c = 0; c < options.channels; ++c)
      sum += bank[c] * std::cos(pi * n * (c + 0.5) / options.channels);
    if (options.lifter > 0) sum *= 1 + options.lifter / 2.0 * std::sin(pi * n / options.lifter);
    return sum * std::sqrt(2.0 / options.channels);
  };
  std::vector<double> frame;
  if (options.cepstra == 0) frame = bank;
  for (int n = 1; n <= options.cepstra; ++n) frame.push_back(cepstrum(n));
  if (options.c0) frame.push_back(cepstrum(0));
  if (options.energy) frame.push_back(std::log(energy));
  return frame;
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_kernel_agrees_with_plain_mfcc_on_every_target) {
  const std::vector<MfccOptions> cases{
      {},
      {.sample_rate = 16000, .cepstra = 0, .power = true, .energy = true},
      {.cepstra = 0, .c0 = false},
      {.sample_rate = 22050, .low_hz = 125, .high_hz = 3800, .zero_mean_source = true, .energy = true},
      {.window_seconds = 0.032, .lifter = 0, .hamming = false, .energy = true, .raw_energy = false},
      {.window_seconds = 0.002, .channels = 3, .cepstra = 2, .preemphasis = 0, .c0 = false}};
  for (const MfccOptions& options : cases) {
    const Mfcc mfcc(options);
    Matrix expected(19, mfcc.dimension());
    const std::vector<float> samples = noisy_tone(mfcc.window_samples() + 18 * mfcc.shift_samples());
    for (int t = 0; t < expected.rows(); ++t) {
      const auto frame =
          plain_frame(std::span(samples).subspan(t * mfcc.shift_samples(), mfcc.window_samples()), options);
      BOOST_REQUIRE(std::ssize(frame) == mfcc.dimension());
      std::ranges::copy(frame, expected[t].begin());
    }
    on_every_target([&] { BOOST_TEST(near(mfcc.compute(samples), expected, 3e-4)); });
  }
}

BOOST_AUTO_TEST_CASE(audio_in_chunks_gives_identical_frames) {
  const Mfcc mfcc({.zero_mean_source = true, .energy = true});
  const std::vector<float> samples = noisy_tone(5000);
  on_every_target([&] {
    const Matrix whole = mfcc.compute(samples);
    for (const std::size_t chunk : {1, 160, 333, 1500}) {
      std::vector<float> pending, joined;
      for (std::size_t i = 0; i < samples.size(); i += chunk) {
        pending.insert(pending.end(), samples.begin() + i,
                       samples.begin() + std::min(i + chunk, samples.size()));
        const Matrix frames = mfcc.compute(pending);
        joined.insert(joined.end(), frames.values().begin(), frames.values().end());
        pending.erase(pending.begin(), pending.begin() + frames.rows() * mfcc.shift_samples());
      }
      BOOST_TEST(std::ranges::equal(joined, whole.values()));
    }
  });
}

BOOST_AUTO_TEST_CASE(utterances_shorter_than_a_window_have_no_frames) {
  const FeatureOptions options{.mfcc = {.energy = true}, .subtract_mean = true};
  for (const auto& [size, rows] : {std::pair{0, 0}, {199, 0}, {200, 1}, {279, 1}, {280, 2}}) {
    const Matrix frames = finish_features(Mfcc(options.mfcc).compute(noisy_tone(size)), options);
    BOOST_TEST(frames.rows() == rows);
    BOOST_TEST(frames.columns() == 42);
  }
}

BOOST_AUTO_TEST_CASE(differentials_repeat_the_edges_of_a_short_utterance) {
  Matrix frames(2, 1);
  frames[1][0] = 10;
  const Matrix result = append_differentials(frames, std::vector{2, 2});
  BOOST_TEST(std::ranges::equal(result.values(), std::vector{0, 3, 0, 10, 3, 0}));
}

BOOST_AUTO_TEST_CASE(nonsense_options_are_refused_by_name) {
  const std::vector<std::pair<FeatureOptions, std::string>> cases{
      {{.mfcc = {.sample_rate = 0}}, "sample rate"},
      {{.mfcc = {.window_seconds = 250000}}, "window"},
      {{.mfcc = {.window_seconds = NAN}}, "window"},
      {{.mfcc = {.shift_seconds = 0}}, "shift"},
      {{.mfcc = {.channels = 1 << 30}}, "channels"},
      {{.mfcc = {.cepstra = 27}}, "cepstra"},
      {{.mfcc = {.lifter = -1}}, "lifter"},
      {{.mfcc = {.preemphasis = 97}}, "pre-emphasis"},
      {{.mfcc = {.high_hz = 4001}}, "highest frequency"},
      {{.mfcc = {.low_hz = 3400, .high_hz = 300}}, "lowest frequency"},
      {{.energy_normalisation = {.scale = INFINITY}}, "energy scale"},
      {{.differential_windows = {2, 0}}, "differential window"}};
  for (const auto& bad : cases)
    BOOST_TEST(contains(error_of([&] { check(bad.first); }), bad.second), bad.second);
  BOOST_TEST(contains(error_of([] { Mfcc({.channels = 0}).dimension(); }), "channels"));
}

BOOST_AUTO_TEST_CASE(a_parameter_file_gives_its_kind_and_period) {
  const ParameterFile file =
      read_parameter_file(shared_path("htk-reference/features/09-compressed-crc/expected-a-8k.htk"));
  BOOST_TEST(parameter_kind_name(file.kind) == "MFCC_D_A_0");
  BOOST_TEST(file.period_100ns == 100000);
}

BOOST_AUTO_TEST_CASE(a_damaged_parameter_file_is_refused_with_the_cause) {
  const Path folder = shared_path("htk-reference/features");
  const std::string good = read_file(folder / "09-compressed-crc/expected-a-8k.htk");
  const Scratch scratch;
  const auto error = [&](const std::string& bytes) {
    return error_of([&] { read_parameter_file(scratch.write("x.htk", bytes)); });
  };
  BOOST_TEST(contains(error(std::string(good).replace(999, 1, "?")), "x.htk: damaged: its checksum"));
  BOOST_TEST(contains(error(good.substr(0, 999)), "987 follow"));
  BOOST_TEST(contains(error(std::string(good).replace(0, 1, "\xff")), "header promises"));
  BOOST_TEST(contains(error(""), "too short"));
  BOOST_TEST(contains(error(read_file(folder / "wav/a-8k.wav")), "not an HTK parameter file"));
  const std::string plain = read_file(folder / "07-fbank/expected-a-8k.htk");
  BOOST_TEST(contains(error(std::string(plain).replace(12, 2, "\xff\xff")), "frame 0 holds"));
}
