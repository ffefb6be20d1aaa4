// Recordings that tests and benchmarks make.
#pragma once

#include <algorithm>
#include <cmath>

#include "audio/audio.h"

namespace tsebe {

/// Writes 16-bit PCM, rounded and clipped.
inline void write_wav(const Path& path, const Audio& audio) {
  std::string bytes;
  const auto put = [&](std::int64_t value, int size) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * i);
  };
  const std::int64_t data_size = 2 * std::ssize(audio.samples);
  bytes += "RIFF";
  put(36 + data_size, 4);
  bytes += "WAVEfmt ";
  put(16, 4);  // the size of this chunk
  put(1, 2);   // PCM
  put(1, 2);   // channels
  put(audio.sample_rate, 4);
  put(std::int64_t{2} * audio.sample_rate, 4);  // bytes a second
  put(2, 2);                                    // bytes a frame
  put(16, 2);                                   // bits a sample
  bytes += "data";
  put(data_size, 4);
  for (const float sample : audio.samples) put(std::lrint(std::clamp(sample, -32768.0F, 32767.0F)), 2);
  write_file(path, bytes);
}

}  // namespace tsebe
