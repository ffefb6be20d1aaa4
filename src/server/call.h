// What the live protocols share: bytes of audio in, turns out, and the counts.
#pragma once

#include <optional>
#include <string_view>

#include "audio/resampler.h"
#include "server/fairness.h"
#include "server/metrics.h"
#include "server/settings.h"

namespace tsebe::server {

enum class Codec { kLinear, kMuLaw, kALaw };

class Call {
 public:
  Call(Settings settings, Metrics& metrics);

  const Settings& settings() const { return settings_; }
  double seconds_heard() const { return seconds_heard_; }

  /// Drops the turn so far, and begins one with these.
  void change(Settings settings);

  /// Linear samples have 16 bits, low byte first, and may be split between messages.
  std::vector<TurnEvent> hear(std::string_view bytes, Codec codec = Codec::kLinear);

  std::vector<TurnEvent> press(std::string_view keys);
  TurnEvent finish();
  void start_timers() { session_.start_timers(); }

 private:
  std::vector<TurnEvent> counted(Clock::time_point start, std::vector<TurnEvent> events);

  Settings settings_;
  Metrics& metrics_;
  Resampler resampler_;
  Session session_;
  std::optional<unsigned char> low_byte_;
  double seconds_heard_ = 0;
};

}  // namespace tsebe::server
