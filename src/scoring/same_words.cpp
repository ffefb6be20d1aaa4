#include "scoring/same_words.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

constexpr auto kSilenceMarkers =
    std::to_array<std::string_view>({"sent-start", "sent-end", "sil", "sp", "<s>", "</s>"});

}  // namespace

SameWords::SameWords(std::span<const std::string> rules) {
  for (const std::string_view marker : kSilenceMarkers) replacements_.emplace(marker, "");
  for (const std::string& rule : rules) {
    std::string spaced = unescape_field(rule);
    std::ranges::replace(spaced, '=', ' ');
    const std::vector<TranscriptWord> words = parse_transcript(spaced);
    if (words.size() < 2 || words.size() != std::ranges::count(rule, '=') + 1)
      throw Error(fmt::format("--same takes single words, as in O=OH, not \"{}\"", rule));
    for (const TranscriptWord& word : words) {
      std::string kept = key(words.front().spelling);
      std::string merged = key(word.spelling);
      if (merged.empty()) std::swap(kept, merged);  // what is the same as silence is silence
      for (auto& [spelling, replacement] : replacements_)
        if (replacement == merged) replacement = kept;
      replacements_[merged] = kept;
    }
  }
}

std::string SameWords::key(std::string_view word) const {
  const std::string folded = fold(word);
  const auto found = replacements_.find(folded);
  return found != replacements_.end() ? found->second : is_event(folded) ? "" : folded;
}

std::vector<const TranscriptWord*> SameWords::words_of(const Utterance* utterance) const {
  std::vector<const TranscriptWord*> words;
  if (utterance == nullptr || !utterance->transcript) return words;
  for (const TranscriptWord& word : *utterance->transcript)
    if (!key(word.spelling).empty()) words.push_back(&word);
  return words;
}

}  // namespace tsebe
