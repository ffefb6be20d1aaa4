// From transcribed recordings to a model, in one call.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "model/model.h"
#include "training/training_options.h"

namespace tsebe {

struct Trained {
  Model model;
  std::size_t utterances = 0;  ///< That were used.
  double seconds = 0;          ///< Of their recordings.
};

/// Uses every thread that oneTBB allows, and gives the same model for any number of them.
Trained train(std::span<const Utterance> corpus, const Lexicon& lexicon, TrainingOptions options);

}  // namespace tsebe
