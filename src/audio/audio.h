// Recordings, as samples. Everything here is thread-safe; docs/audio.md has the formats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

namespace tsebe {

inline constexpr int kMinSampleRate = 4'000;
inline constexpr int kMaxSampleRate = 384'000;

struct Audio {
  std::vector<float> samples;  ///< Mono, with full scale at 32768 whatever the file's encoding.
  int sample_rate = 0;
};

struct AudioRequest {
  int sample_rate = 0;  ///< 0 keeps the file's.
  double start_seconds = 0;
  std::optional<double> end_seconds;
  int channel = 0;         ///< Counted from 1; 0 mixes them all.
  int max_seconds = 3600;  ///< Anything longer is refused.
};

/// One channel of samples, or an Error that names the file and the cause.
Audio read_audio(const Path& path, const AudioRequest& request = {});

/// The same for the bytes of a file that is called `name`.
Audio decode_audio(std::string bytes, const Path& name, const AudioRequest& request = {});

Audio resample(const Audio& audio, int sample_rate);

}  // namespace tsebe
