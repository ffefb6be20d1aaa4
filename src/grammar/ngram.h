// Back-off n-gram models: their estimation from text, and their networks.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/hash_index.h"
#include "grammar/word_network.h"

namespace tsebe {

/// A tree of n-grams, in which each extends its history by one word.
class NgramModel {
 public:
  static constexpr int kRoot = 0;  ///< The n-gram of no words.
  static constexpr int kSentenceStart = 0;
  static constexpr int kSentenceEnd = 1;

  struct Ngram {
    int history = kRoot;
    int word = WordNetwork::kNoWord;
    int order = 0;
    std::optional<float> log_probability;  ///< Natural log. None if it is only the history of others.
    float log_backoff = 0;
  };

  /// The number of an n-gram, which is added if it is new.
  int extend(int history, int word);
  std::optional<int> find(int history, int word) const;

  int size() const { return ngrams_.size(); }
  Ngram& operator[](int number) { return ngrams_[number]; }
  const Ngram& operator[](int number) const { return ngrams_[number]; }

  /// The numbers of all but the root, from the lowest order to the highest.
  std::vector<int> by_order() const;

  /// For each n-gram, the longest other one that it ends with.
  std::vector<int> suffixes() const;

  std::vector<Word> words{{"<s>"}, {"</s>"}};

 private:
  std::vector<Ngram> ngrams_{Ngram{}};
  HashIndex numbers_;
};

/// False for silence markers, and for what is written as `<unk>` or `[noise]` is.
bool is_spoken_word(std::string_view spelling);

/// Interpolated Kneser-Ney with three discounts an order (Chen and Goodman, 1998).
class NgramEstimator {
 public:
  /// N-grams of three words or more are kept only if they occur `min_count` times.
  NgramEstimator(int order, int min_count) : order_(order), min_count_(min_count) {}

  /// Case separates no words, but a language does. A sentence with no spoken word is not counted.
  void count(std::span<const Word> sentence);

  int sentence_count() const { return sentence_count_; }

  NgramModel estimate() &&;

 private:
  bool is_kept(int ngram) const { return model_[ngram].order < 3 || occurrences_[ngram] >= min_count_; }

  int order_;
  int min_count_;
  int sentence_count_ = 0;
  NgramModel model_;
  std::unordered_map<std::string, int> word_numbers_;
  std::vector<int> occurrences_;  // by n-gram
  std::vector<int> counts_;       // the same, as Kneser and Ney count
};

/// A node for each history, with a wordless arc that backs off. That arc is open to every word, so a sentence
/// weighs at least its probability, and more where backing off beats an n-gram that is listed.
NetworkDraft ngram_network(NgramModel model);

}  // namespace tsebe
