// The choices that training offers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"
#include "training/phone_sharing.h"
#include "training/progress.h"

namespace tsebe {

enum class AcousticKind { kGaussian, kNeural };

struct TrainingOptions {
  std::string language;                  ///< Of words that have no tag.
  std::optional<AcousticKind> acoustic;  ///< If absent, the amount of speech decides.
  bool plain_mfcc = false;               ///< HTK's MFCC_0_D_A_Z, with no learned projection.
  PhoneSharing sharing = PhoneSharing::kClustered;
  float threshold = 0.16F;      ///< T, under which triphones are equated.
  const Model* from = nullptr;  ///< A model to adapt, or whose Gaussians are to align for a new network.

  // For a network only.
  std::optional<double> epochs;             ///< Passes over the speech.
  std::vector<Utterance> noises;            ///< Recordings without speech, to mix in.
  std::vector<std::string> favoured_words;  ///< Words that matter most, such as digits.
  Path checkpoint;                          ///< Where to keep its progress, and to resume from.

  Progress::Listener on_progress;
  LeftOut::Listener on_left_out;  ///< Told of each utterance as soon as it is known to be of no use.
};

}  // namespace tsebe
