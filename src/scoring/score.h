// How far hypotheses are from their references. docs/scoring.md defines the measures.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "corpus/result.h"
#include "scoring/figures.h"
#include "scoring/pairing.h"
#include "scoring/tally.h"

namespace tsebe {

/// Which words count as one.
class SameWords {
 public:
  /// Each rule is `A=B`, or `A=B=C`, and rules chain. Any other text is an Error.
  explicit SameWords(std::span<const std::string> rules = {});

  /// Equal for words that count as one; empty for a silence marker or an event.
  std::string key(std::string_view word) const;

  /// Those of the transcript that have a key; none for a null utterance.
  std::vector<const TranscriptWord*> words_of(const Utterance* utterance) const;

 private:
  std::unordered_map<std::string, std::string> replacements_;
};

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
