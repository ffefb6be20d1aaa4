// Whether a sound has a pitch. Every word has a vowel, but hiss and clatter have none, and cepstra hide that.
#pragma once

#include <array>
#include <span>

namespace tsebe {

inline constexpr int kVoicingRate = 4000;  ///< In Hz: enough for the lowest harmonics.

/// 35 ms of sound at about that rate.
using Moment = std::array<float, 140>;

/// YIN's least normalised difference (de Cheveigné and Kawahara 2002): near 0 for a vowel and near 1 for
/// noise.
float aperiodicity(const Moment& wave);

/// The least at a few moments of a sound; but 1 for a beep or a note, which is too steady to be a voice.
float aperiodicity(std::span<const float> samples, int sample_rate);

}  // namespace tsebe
