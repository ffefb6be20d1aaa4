// Which words count as one, and which are not words at all.
#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "corpus/utterance.h"

namespace tsebe {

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

}  // namespace tsebe
