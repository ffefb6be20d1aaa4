// How well the labellers of a corpus's languages agree. docs/code-switching.md defines the measures.
#pragma once

#include <span>

#include "corpus/utterance.h"
#include "scoring/figures.h"

namespace tsebe {

/// One labeller's copy of a corpus. All copies have the same words.
struct Labelling {
  std::string name;
  std::vector<Utterance> utterances;
};

/// The corpus with each word's commonest label; a tie goes to the earlier labeller.
std::vector<Utterance> majority_labels(std::span<const Labelling> labellings);

/// Fleiss' kappa, on the words that all labelled, and a table of Cohen's for each pair, on those that both
/// did.
Figures measure_agreement(std::span<const Labelling> labellings);

}  // namespace tsebe
