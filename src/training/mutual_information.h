// Discriminative training of Gaussians: boosted maximum mutual information (Povey et al. 2008), with a loop
// of the commonest words in place of lattices.
#pragma once

#include "training/alignment.h"
#include "training/random.h"

namespace tsebe {

struct AlignedSpeech {
  const std::vector<Example>& examples;
  const std::vector<Alignment>& alignments;
  const PhoneStrings& strings;

  /// The frames to score in one pass. They may be evenly faster or slower than those that were aligned.
  std::function<Matrix(const Example&, Random&)> hear;
};

/// Whether the function below would do anything.
bool can_discriminate(const std::vector<Example>& examples, int word_count);

/// Moves the Gaussians so that each transcript beats every other string of the commonest words by a margin.
/// It learns from the examples that say no other word, and does nothing unless those hold most of the speech.
void maximise_mutual_information(Model& model, const AlignedSpeech& speech,
                                 std::span<const float> variance_floor, Progress& progress);

}  // namespace tsebe
