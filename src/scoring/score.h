// How far hypotheses are from their references. docs/scoring.md defines the measures.
#pragma once

#include <span>
#include <string>

#include "corpus/result.h"
#include "scoring/figures.h"
#include "scoring/pairing.h"
#include "scoring/same_words.h"
#include "scoring/tally.h"

namespace tsebe {

/// A reference with no hypothesis counts as deleted.
Tally score(std::span<const UtterancePair> pairs, const SameWords& same, Costs costs = Costs::kHtk);

/// Counts nothing if the utterance has no transcript.
Tally score(const Utterance& utterance, const Result& result, const SameWords& same);

/// The counts, and the word, character and mixed error rates. The last splits into characters the words of
/// the languages ("cmn") and the letters of the scripts ("arab") in `split`, and any script written without
/// spaces.
FigureRow error_rates(const Pairing& pairing, const SameWords& same, Costs costs = Costs::kHtk,
                      std::span<const std::string> split = {});

/// One step of an alignment. A gap is null, with an empty key.
struct WordPair {
  Edit edit;
  const TranscriptWord* said = nullptr;
  const TranscriptWord* heard = nullptr;
  std::string said_key;
  std::string heard_key;
};

/// Points into the utterances that were paired.
struct AlignedUtterance {
  const Utterance* reference;
  std::vector<WordPair> words;
  Tally tally;

  /// Of the words on one side that have one.
  std::vector<std::string_view> languages(const TranscriptWord* WordPair::*side) const;
};

/// The alignments that `score` counts, one for each pair.
std::vector<AlignedUtterance> align_pairs(std::span<const UtterancePair> pairs, const SameWords& same,
                                          Costs costs);

}  // namespace tsebe
