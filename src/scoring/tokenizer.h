// Transcripts as sequences of numbers, in the units that an error rate counts.
#pragma once

#include <unordered_set>

#include "base/hash_index.h"
#include "scoring/pairing.h"
#include "scoring/same_words.h"

namespace tsebe {

/// What the mixed error rate takes apart into characters.
class Splitting {
 public:
  /// `names` are of languages and scripts, and must outlive it. A spelling is split everywhere or nowhere, so
  /// that a right word is never an error. The references' tags decide for the spellings that they have.
  Splitting(std::span<const std::string> names, std::span<const UtterancePair> pairs, const SameWords& same);

  bool has_word(const std::string& key) const { return words_.contains(key); }
  bool has_character(std::string_view character) const;

 private:
  bool is_named(std::string_view name) const { return std::ranges::count(names_, name) > 0; }

  std::span<const std::string> names_;
  std::unordered_set<std::string> words_;
};

/// Characters come with a space between words. Mixed units are the characters that a Splitting has, and the
/// runs of other characters between them.
enum class Unit { kWord, kCharacter, kMixed };

/// Equal units get equal numbers, from 0. Each spelling is folded and split only once.
class Tokenizer {
 public:
  Tokenizer(const SameWords& same, Unit unit, const Splitting* splitting = nullptr)
      : same_(same), unit_(unit), splitting_(splitting) {}

  /// None for a null utterance.
  std::vector<int> operator()(const Utterance* utterance);

 private:
  class Numbering {
   public:
    int operator()(std::string_view text);

   private:
    HashIndex index_;
    std::vector<std::string> texts_;
  };

  void add_tokens(const std::string& key);

  const SameWords& same_;
  Unit unit_;
  const Splitting* splitting_;
  Numbering spellings_;
  Numbering units_;
  int space_ = units_(" ");
  std::vector<int> tokens_;     // of one spelling after another
  std::vector<int> starts_{0};  // of each spelling's tokens, and then their end
};

}  // namespace tsebe
