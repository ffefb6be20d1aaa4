// From a corpus to a training set: every word pronounced and every recording turned into cepstra.
#pragma once

#include "features/front_end.h"
#include "training/training_options.h"

namespace tsebe {

/// Leaves out repeats, and utterances with a word that nothing can say, before it reads any audio. If most
/// have such a word, one Error lists the words. The set points into `corpus`.
TrainingSet load_training_set(std::span<const Utterance> corpus, const Lexicon& lexicon,
                              const FrontEnd& front_end, const TrainingOptions& options, Progress& progress);

}  // namespace tsebe
