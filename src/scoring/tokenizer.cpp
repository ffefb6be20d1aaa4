#include "scoring/tokenizer.h"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>

#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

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

}  // namespace

Splitting::Splitting(std::span<const std::string> names, std::span<const UtterancePair> pairs,
                     const SameWords& same)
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

bool Splitting::has_character(std::string_view character) const {
  utf8proc_int32_t code = 0;
  utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), character.size(), &code);
  return std::ranges::any_of(kBlocks, [&](const Block& block) {
    return code >= block.first && code <= block.last && (block.unspaced || is_named(block.script));
  });
}

int Tokenizer::Numbering::operator()(std::string_view text) {
  const int number = index_.find_or_add(std::hash<std::string_view>()(text), texts_.size(),
                                        [&](int other) { return texts_[other] == text; });
  if (number == texts_.size()) texts_.emplace_back(text);
  return number;
}

std::vector<int> Tokenizer::operator()(const Utterance* utterance) {
  std::vector<int> tokens;
  if (utterance == nullptr || !utterance->transcript) return tokens;
  tokens.reserve(utterance->transcript->size());
  for (const TranscriptWord& word : *utterance->transcript) {
    const int spelling = spellings_(word.spelling);
    if (spelling + 1 == starts_.size()) add_tokens(same_.key(word.spelling));
    const std::span own(tokens_.begin() + starts_[spelling], tokens_.begin() + starts_[spelling + 1]);
    if (unit_ == Unit::kCharacter && !tokens.empty() && !own.empty()) tokens.push_back(space_);
    tokens.insert(tokens.end(), own.begin(), own.end());
  }
  return tokens;
}

void Tokenizer::add_tokens(const std::string& key) {
  const bool whole_word = unit_ == Unit::kCharacter || (unit_ == Unit::kMixed && splitting_->has_word(key));
  const auto stands_alone = [&](std::string_view character) {
    return whole_word || (unit_ == Unit::kMixed && splitting_->has_character(character));
  };
  const std::vector<std::string_view> characters = split_characters(key);
  std::string unit;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    unit += characters[i];
    if (i + 1 == characters.size() || stands_alone(characters[i]) || stands_alone(characters[i + 1]))
      tokens_.push_back(units_(std::exchange(unit, {})));
  }
  starts_.push_back(tokens_.size());
}

}  // namespace tsebe
