#include "scoring/score.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "corpus/result_formats.h"
#include "corpus/tags.h"
#include "corpus/transcript.h"
#include "scoring/tokenizer.h"

namespace tsebe {
namespace {

constexpr std::size_t kMaxCharacters = 500'000;

// Calls `compare` with the tokens of each reference and its hypothesis.
void compare_pairs(std::span<const UtterancePair> pairs, Tokenizer tokenize, auto compare) {
  for (const auto& [reference, hypothesis] : pairs) {
    try {
      compare(tokenize(reference), tokenize(hypothesis));
    } catch (const Error& error) {
      throw Error(reference->place, error.what());
    }
  }
}

Tally tally_units(std::span<const UtterancePair> pairs, Tokenizer tokenize, Costs costs) {
  Tally tally;
  compare_pairs(pairs, std::move(tokenize), [&](const auto& reference, const auto& hypothesis) {
    tally.add_sentence(align_words(reference, hypothesis, costs));
  });
  return tally;
}

Figure character_error_rate(std::span<const UtterancePair> pairs, const SameWords& same) {
  std::int64_t errors = 0;
  std::int64_t characters = 0;
  compare_pairs(pairs, {same, Unit::kCharacter}, [&](const auto& reference, const auto& hypothesis) {
    if (std::max(reference.size(), hypothesis.size()) > kMaxCharacters)
      throw Error(fmt::format("more than the limit of {} characters in one utterance", kMaxCharacters));
    errors += edit_distance(reference, hypothesis);
    characters += reference.size();
  });
  return percent("cer", errors, characters);
}

}  // namespace

Tally score(std::span<const UtterancePair> pairs, const SameWords& same, Costs costs) {
  return tally_units(pairs, {same, Unit::kWord}, costs);
}

Tally score(const Utterance& utterance, const Result& result, const SameWords& same) {
  if (!utterance.transcript) return {};
  const Utterance heard{.transcript = parse_transcript(to_string(result.best))};
  return score(std::array{UtterancePair{&utterance, &heard}}, same);
}

FigureRow error_rates(const Pairing& pairing, const SameWords& same, Costs costs,
                      std::span<const std::string> split) {
  const Splitting splitting(split, pairing.pairs, same);
  const Tally words = score(pairing.pairs, same, costs);
  const Tally mixed = tally_units(pairing.pairs, {same, Unit::kMixed, &splitting}, costs);
  return {{"words", words.words()},
          {"hits", words.hits},
          {"substitutions", words.substitutions},
          {"deletions", words.deletions},
          {"insertions", words.insertions},
          percent("wer", words.errors(), words.words()),
          character_error_rate(pairing.pairs, same),
          percent("mer", mixed.errors(), mixed.words()),
          {"sentences", words.sentences},
          {"right_sentences", words.right_sentences},
          {"without_hypothesis", std::ranges::count(pairing.pairs, nullptr, &UtterancePair::hypothesis)},
          {"without_reference", std::ssize(pairing.unreferenced)}};
}

std::vector<std::string_view> AlignedUtterance::languages(const TranscriptWord* WordPair::*side) const {
  std::vector<std::string_view> tags;
  for (const WordPair& word : words)
    if (word.*side != nullptr && is_language((word.*side)->language)) tags.push_back((word.*side)->language);
  return tags;
}

std::vector<AlignedUtterance> align_pairs(std::span<const UtterancePair> pairs, const SameWords& same,
                                          Costs costs) {
  std::vector<AlignedUtterance> all;
  compare_pairs(pairs, {same, Unit::kWord}, [&](const auto& said_tokens, const auto& heard_tokens) {
    const auto& [reference, hypothesis] = pairs[all.size()];
    const std::vector<Edit> edits = align_words(said_tokens, heard_tokens, costs);
    AlignedUtterance& aligned = all.emplace_back(AlignedUtterance{reference});
    aligned.tally.add_sentence(edits);
    aligned.words.reserve(edits.size());
    const auto said = same.words_of(reference);
    const auto heard = same.words_of(hypothesis);
    for (std::size_t r = 0, h = 0; const Edit edit : edits) {
      WordPair& word =
          aligned.words.emplace_back(WordPair{edit, edit == Edit::kInsertion ? nullptr : said[r++],
                                              edit == Edit::kDeletion ? nullptr : heard[h++]});
      if (word.said) word.said_key = same.key(word.said->spelling);
      if (word.heard) word.heard_key = same.key(word.heard->spelling);
    }
  });
  return all;
}

}  // namespace tsebe
