#include "scoring/score.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/text.h"
#include "corpus/result_formats.h"
#include "corpus/tags.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

constexpr auto kSilenceMarkers =
    std::to_array<std::string_view>({"sent-start", "sent-end", "sil", "sp", "<s>", "</s>"});
constexpr std::size_t kMaxCharacters = 500'000;

struct Block {
  std::string_view script;  // ISO 15924
  char32_t first;
  char32_t last;
  bool unspaced = false;
};

constexpr auto kBlocks = std::to_array<Block>({
    {"latn", 'a', 'z'},
    {"latn", 0x00DF, 0x024F},
    {"grek", 0x0370, 0x03FF},
    {"cyrl", 0x0400, 0x052F},
    {"hebr", 0x0590, 0x05FF},
    {"arab", 0x0600, 0x06FF},
    {"arab", 0x0750, 0x077F},
    {"deva", 0x0900, 0x097F},
    {"thai", 0x0E00, 0x0FFF, true},  // with Lao and Tibetan
    {"mymr", 0x1000, 0x109F, true},
    {"ethi", 0x1200, 0x139F},
    {"khmr", 0x1780, 0x17FF, true},
    {"latn", 0x1E00, 0x1EFF},
    {"hrkt", 0x3005, 0x30FF, true},  // kana
    {"hani", 0x3400, 0x9FFF, true},
    {"hang", 0xAC00, 0xD7AF},
    {"hani", 0xF900, 0xFAFF, true},
    {"hani", 0x20000, 0x323AF, true},
});

// What the mixed error rate takes apart into characters.
class Splitting {
 public:
  // A spelling is split everywhere or nowhere, so that a right word is never an error. The references' tags
  // decide for the spellings that they have.
  Splitting(std::span<const std::string> names, std::span<const UtterancePair> pairs, const SameWords& same)
      : names_(names) {
    for (const std::string& name : names)
      if (!is_language_code(name) && std::ranges::count(kBlocks, name, &Block::script) == 0)
        throw Error(
            fmt::format("--split takes a language's three letters, or one of the scripts Arab, Cyrl, "
                        "Deva, Ethi, Grek, Hang, Hebr and Latn, not {:?}",
                        name));
    if (std::ranges::none_of(names, is_language_code)) return;
    std::unordered_set<std::string> said;
    for (const UtterancePair& pair : pairs)
      for (const TranscriptWord* word : same.words_of(pair.reference))
        if (const std::string& key = *said.insert(same.key(word->spelling)).first; is_named(word->language))
          words_.insert(key);
    for (const UtterancePair& pair : pairs)
      for (const TranscriptWord* word : same.words_of(pair.hypothesis))
        if (const std::string key = same.key(word->spelling); is_named(word->language) && !said.contains(key))
          words_.insert(key);
  }

  bool has_word(const std::string& key) const { return words_.contains(key); }

  bool has_character(std::string_view character) const {
    utf8proc_int32_t code = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), character.size(), &code);
    return std::ranges::any_of(kBlocks, [&](const Block& block) {
      return code >= block.first && code <= block.last && (block.unspaced || is_named(block.script));
    });
  }

 private:
  bool is_named(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

  std::span<const std::string> names_;
  std::unordered_set<std::string> words_;
};

// Characters come with a space between words. Mixed units are the characters that a Splitting has, and the
// runs of other characters between them.
enum class Unit { kWord, kCharacter, kMixed };

// Numbers the units of transcripts. Each spelling is folded and split only once.
class Tokenizer {
 public:
  Tokenizer(const SameWords& same, Unit unit, const Splitting* splitting = nullptr)
      : same_(same), unit_(unit), splitting_(splitting) {}

  std::vector<int> operator()(const Utterance* utterance) {
    std::vector<int> tokens;
    if (utterance == nullptr || !utterance->transcript) return tokens;
    tokens.reserve(utterance->transcript->size());
    for (const TranscriptWord& word : *utterance->transcript) {
      const auto [entry, is_new] = by_spelling_.try_emplace(word.spelling);
      if (is_new) entry->second = split(same_.key(word.spelling));
      if (unit_ == Unit::kCharacter && !tokens.empty() && !entry->second.empty())
        tokens.push_back(number(" "));
      tokens.insert(tokens.end(), entry->second.begin(), entry->second.end());
    }
    return tokens;
  }

 private:
  int number(std::string_view unit) {
    return numbers_.try_emplace(std::string(unit), numbers_.size()).first->second;
  }

  std::vector<int> split(const std::string& word) {
    const bool whole_word =
        unit_ == Unit::kCharacter || (unit_ == Unit::kMixed && splitting_->has_word(word));
    const auto stands_alone = [&](std::string_view character) {
      return whole_word || (unit_ == Unit::kMixed && splitting_->has_character(character));
    };
    std::vector<int> tokens;
    const std::vector<std::string_view> characters = split_characters(word);
    std::string unit;
    for (std::size_t i = 0; i < characters.size(); ++i) {
      unit += characters[i];
      if (i + 1 < characters.size() && !stands_alone(characters[i]) && !stands_alone(characters[i + 1]))
        continue;
      tokens.push_back(number(unit));
      unit.clear();
    }
    return tokens;
  }

  const SameWords& same_;
  Unit unit_;
  const Splitting* splitting_;
  std::unordered_map<std::string, std::vector<int>> by_spelling_;
  std::unordered_map<std::string, int> numbers_;
};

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
