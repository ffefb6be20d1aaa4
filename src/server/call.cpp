#include "server/call.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "audio/audio.h"
#include "recognizer/keypad.h"

namespace tsebe::server {
namespace {

// The sample that each byte stands for, as in a file of that name.
std::vector<float> g711_table(const Path& name) {
  std::string bytes(256, 0);
  std::iota(bytes.begin(), bytes.end(), 0);
  return decode_audio(bytes, name).samples;
}

// A session keeps its turn's samples as they come, so a faster stream is brought down to this rate first.
int kept_rate(const Settings& settings) { return std::min(settings.sample_rate, 48'000); }

Session open_session(const Settings& settings) {
  return {settings.grammar->recognizer, kept_rate(settings), settings.turn};
}

std::vector<std::int16_t> resample(Resampler& resampler, std::span<const std::int16_t> samples) {
  std::vector<float> fewer;
  resampler.push(std::vector<float>(samples.begin(), samples.end()), fewer);
  for (float& sample : fewer) sample = std::clamp<float>(std::round(sample), INT16_MIN, INT16_MAX);
  return {fewer.begin(), fewer.end()};
}

}  // namespace

Call::Call(Settings settings, Metrics& metrics)
    : settings_(std::move(settings)),
      metrics_(metrics),
      resampler_(settings_.sample_rate, kept_rate(settings_)),
      session_(open_session(settings_)) {}

void Call::change(Settings settings) {
  if (settings.sample_rate == settings_.sample_rate) {
    session_.listen(settings.grammar->recognizer, settings.turn);
  } else {
    resampler_ = Resampler(settings.sample_rate, kept_rate(settings));
    session_ = open_session(settings);
  }
  settings_ = std::move(settings);
}

std::vector<TurnEvent> Call::hear(std::string_view bytes, Codec codec) {
  static const std::vector<float> mu_law = g711_table("table.ul");
  static const std::vector<float> a_law = g711_table("table.al");
  const Clock::time_point start = Clock::now();
  std::vector<std::int16_t> samples;
  samples.reserve(bytes.size());
  for (const unsigned char byte : bytes) {
    if (codec != Codec::kLinear)
      samples.push_back((codec == Codec::kMuLaw ? mu_law : a_law)[byte]);
    else if (low_byte_)
      samples.push_back(byte << 8 | *std::exchange(low_byte_, std::nullopt));
    else
      low_byte_ = byte;
  }
  const double seconds = 1.0 * samples.size() / settings_.sample_rate;
  seconds_heard_ += seconds;
  metrics_.count_audio(seconds);
  if (kept_rate(settings_) < settings_.sample_rate) samples = resample(resampler_, samples);
  return counted(start, session_.push(samples));
}

std::vector<TurnEvent> Call::press(std::string_view keys) {
  if (keys.empty() || keys.size() > 100 || keys.find_first_not_of(kKeys) != keys.npos)
    throw Error("dtmf takes 1 to 100 keys: 0 to 9, *, # or A to D");
  const Clock::time_point start = Clock::now();
  std::vector<TurnEvent> events;
  for (const char key : keys) std::ranges::move(session_.press(key), std::back_inserter(events));
  return counted(start, std::move(events));
}

TurnEvent Call::finish() {
  const Clock::time_point start = Clock::now();
  return counted(start, {session_.finish()}).front();
}

std::vector<TurnEvent> Call::counted(Clock::time_point start, std::vector<TurnEvent> events) {
  for (const TurnEvent& event : events)
    if (event.kind == TurnEvent::Kind::kEnd) metrics_.count_result(event.result.status, seconds_since(start));
  return events;
}

}  // namespace tsebe::server
