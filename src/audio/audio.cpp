#include "audio/audio.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "audio/channel_stream.h"
#include "audio/mixer.h"
#include "audio/resampler.h"
#include "audio/sound_file.h"
#include "base/error.h"

namespace tsebe {
namespace {

constexpr double kEndSlackSeconds = 0.5;  // times in manifests are rounded
constexpr double kMostSamplesReserved = 1 << 22;

struct FrameSpan {
  std::int64_t first;
  std::int64_t count;
};

// The frames to ask for, which may run past the end of the file.
FrameSpan find_span(const SoundFile& file, const AudioRequest& request) {
  if (request.channel < 0 || request.channel > file.channels())
    throw Error({file.path()}, fmt::format("has no channel {}, only {}", request.channel, file.channels()));
  const double start = request.start_seconds;
  const double end = request.end_seconds.value_or(INFINITY);
  if (!(start >= 0)) throw Error({file.path()}, fmt::format("cannot start at {} s", start));
  if (!(end > start))
    throw Error({file.path()}, fmt::format("the end, {} s, is not after the start, {} s", end, start));
  const auto frame_at = [&](double seconds) {
    return std::llround(std::min(seconds, 1e9) * file.sample_rate());
  };
  const std::int64_t first = frame_at(start);
  const std::int64_t count = std::min<std::int64_t>(frame_at(end), file.claimed_frames()) - first;
  return {first, std::max<std::int64_t>(count, 0)};
}

FrameSpan find_span_within_limit(SoundFile& file, const AudioRequest& request) {
  const auto [first, count] = find_span(file, request);
  const std::int64_t limit = std::int64_t{request.max_seconds} * file.sample_rate();
  if (count > limit && file.has_frame(first + limit))
    throw Error(
        {file.path()},
        fmt::format("longer than the limit of {}; give a start and an end, or cut it up with `tsebe segment`",
                    request.max_seconds == 3600 ? "one hour" : fmt::format("{} s", request.max_seconds)));
  return {first, std::min(count, limit)};
}

ChannelSurvey survey_span(SoundFile& file, FrameSpan span) {
  ChannelSurvey survey(file.channels());
  // A frame costs the square of its channels, so of many, fewer frames are looked at. Floats need their true
  // peak.
  const int step = file.holds_floats() ? 1 : std::max(file.channels() / 2, 1);
  std::int64_t position = span.first * file.channels();
  file.read(span.first, span.count, [&](std::span<float> block) {
    const auto bad = std::ranges::find_if_not(block, [](float x) { return std::isfinite(x); });
    position += bad - block.begin();
    if (bad != block.end()) {
      const double seconds = 1.0 * position / file.channels() / file.sample_rate();
      throw Error({file.path()}, fmt::format("the sample at {:.3f} s is not a finite number", seconds));
    }
    survey.add(block, step);
  });
  return survey;
}

// Empty where the samples need no mixing or scaling.
std::vector<float> find_weights(SoundFile& file, FrameSpan span, int channel) {
  if (file.channels() == 1 && !file.holds_floats()) return {};
  const ChannelSurvey survey = survey_span(file, channel == 0 || file.holds_floats() ? span : FrameSpan{});
  std::vector<float> weights = channel == 0 ? survey.mixing_weights() : std::vector<float>(file.channels());
  if (channel != 0) weights[channel - 1] = 1;
  for (float& weight : weights) weight *= file.holds_floats() ? survey.float_gain() : 1;
  return weights;
}

void check_covered(const SoundFile& file, const AudioRequest& request, double seconds_read) {
  const double start = request.start_seconds;
  if (seconds_read == 0)
    throw Error({file.path()},
                start > 0 ? fmt::format("holds no samples at {} s", start) : "holds no samples");
  if (request.end_seconds > start + seconds_read + kEndSlackSeconds) {
    throw Error({file.path()}, fmt::format("ends at {:.2f} s, before the end that was asked for, {} s",
                                           start + seconds_read, *request.end_seconds));
  }
}

Audio read_whole(SoundFile& file, const AudioRequest& request) {
  const FrameSpan span = find_span_within_limit(file, request);
  const std::vector<float> weights = find_weights(file, span, request.channel);
  Audio audio{.sample_rate = request.sample_rate != 0 ? request.sample_rate : file.sample_rate()};
  Resampler resampler(file.sample_rate(), audio.sample_rate);
  const double expected = 1.0 * span.count * audio.sample_rate / file.sample_rate();
  audio.samples.reserve(std::min(expected + 4, kMostSamplesReserved));
  const double frames = file.read(span.first, span.count, [&](std::span<float> block) {
    resampler.push(weights.empty() ? block : mix(block, weights), audio.samples);
  });
  check_covered(file, request, frames / file.sample_rate());
  resampler.finish(audio.samples);
  return audio;
}

}  // namespace

Audio read_audio(const Path& path, const AudioRequest& request) {
  SoundFile file(path);
  return read_whole(file, request);
}

Audio decode_audio(std::string bytes, const Path& name, const AudioRequest& request) {
  SoundFile file(name, std::move(bytes));
  return read_whole(file, request);
}

std::vector<int> stream_channels(const Path& path, const AudioRequest& request, const ChannelTaker& take) {
  SoundFile file(path);
  const FrameSpan span = find_span(file, request);
  const float gain = file.holds_floats() ? survey_span(file, span).float_gain() : 1;
  const int channels = file.channels();
  const bool takes_all = request.channel == 0 && channels > 1;
  ChannelSurvey survey(channels);
  std::vector<float> samples;
  const double frames = file.read(span.first, span.count, [&](std::span<float> block) {
    if (takes_all) survey.add(block, file.sample_rate() / kMinSampleRate);
    samples.resize(block.size() / channels);
    for (int c = 0; c < channels; ++c) {
      if (request.channel != 0 && request.channel != c + 1) continue;
      for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = gain * block[i * channels + c];
      take(takes_all ? c + 1 : request.channel, file.sample_rate(), samples);
    }
  });
  check_covered(file, request, frames / file.sample_rate());
  if (!takes_all) return {request.channel};
  std::vector<int> distinct = survey.distinct_channels();
  for (int& channel : distinct) ++channel;
  return distinct;
}

}  // namespace tsebe
