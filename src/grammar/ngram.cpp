#include "grammar/ngram.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/text.h"

namespace tsebe {
namespace {

constexpr int kRoot = NgramModel::kRoot;
constexpr int kNoWord = WordNetwork::kNoWord;
constexpr float kNever = -200;  // ARPA files write about -99, in base 10, for the log of zero

std::uint32_t hash(int history, int word) {
  return (static_cast<std::uint64_t>(word) << 32 | history) * 0x9E3779B97F4A7C15 >> 32;
}

// What is taken from a count of 0, 1, 2, and 3 or more.
using Discounts = std::array<double, 4>;

// `having[k]` n-grams have the count k. A small or repetitive text gives no usable estimate, and gets halves.
Discounts estimate_discounts(const std::array<double, 5>& having) {
  constexpr Discounts kHalves = {0, 0.5, 1, 1.5};
  Discounts discounts{};
  for (int k = 1; k <= 3; ++k) {
    if (having[k] == 0) return kHalves;
    discounts[k] = k - (k + 1) * having[1] / (having[1] + 2 * having[2]) * having[k + 1] / having[k];
    if (discounts[k] <= 0 || discounts[k] >= k) return kHalves;
  }
  return discounts;
}

// Pruning can drop an n-gram and keep longer ones that begin with it. It then has what backing off gives.
void fill_gaps(NgramModel& model, const std::vector<int>& suffixes) {
  for (const int number : model.by_order()) {
    NgramModel::Ngram& ngram = model[number];
    if (ngram.log_probability) continue;
    const NgramModel::Ngram& suffix = model[suffixes[number]];
    float log_probability = suffix.log_probability.value_or(kNever);
    for (int history = ngram.history; history != suffix.history; history = suffixes[history])
      log_probability += model[history].log_backoff;
    ngram.log_probability = log_probability;
  }
}

}  // namespace

int NgramModel::extend(int history, int word) {
  const auto is_it = [&](int other) {
    return ngrams_[other].history == history && ngrams_[other].word == word;
  };
  const int number = numbers_.find_or_add(hash(history, word), size(), is_it);
  if (number == size()) ngrams_.push_back({history, word, ngrams_[history].order + 1});
  return number;
}

std::optional<int> NgramModel::find(int history, int word) const {
  const auto is_it = [&](int other) {
    return ngrams_[other].history == history && ngrams_[other].word == word;
  };
  const int number = numbers_.find(hash(history, word), is_it);
  return number < 0 ? std::nullopt : std::optional(number);
}

std::vector<int> NgramModel::by_order() const {
  std::vector<int> numbers(size() - 1);
  std::iota(numbers.begin(), numbers.end(), 1);
  std::ranges::stable_sort(numbers, {}, [&](int number) { return ngrams_[number].order; });
  return numbers;
}

std::vector<int> NgramModel::suffixes() const {
  std::vector<int> suffixes(size(), kRoot);
  for (const int number : by_order()) {
    const Ngram& ngram = ngrams_[number];
    for (int history = ngram.history; history != kRoot && suffixes[number] == kRoot;) {
      history = suffixes[history];
      suffixes[number] = find(history, ngram.word).value_or(kRoot);
    }
  }
  return suffixes;
}

bool is_spoken_word(std::string_view spelling) {
  return !is_silence_marker(spelling) && !(spelling.starts_with('<') && spelling.ends_with('>')) &&
         !(spelling.starts_with('[') && spelling.ends_with(']'));
}

void NgramEstimator::count(std::span<const Word> sentence) {
  std::vector<int> words{NgramModel::kSentenceStart};
  for (const Word& word : sentence) {
    if (!is_spoken_word(word.spelling)) continue;
    const auto [entry, is_new] =
        word_numbers_.try_emplace(fold(word.spelling) + ' ' + word.language, model_.words.size());
    if (is_new) model_.words.push_back(word);
    words.push_back(entry->second);
  }
  if (words.size() == 1) return;
  words.push_back(NgramModel::kSentenceEnd);
  ++sentence_count_;
  for (std::size_t first = 0; first < words.size(); ++first) {
    int ngram = kRoot;
    for (std::size_t i = first; i < std::min(first + order_, words.size()); ++i) {
      ngram = model_.extend(ngram, words[i]);
      counts_.resize(model_.size());
      occurrences_.resize(model_.size());
      ++occurrences_[ngram];
      // The others count the different words that come before them, which `estimate` finds.
      if (i > 0 && (first == 0 || model_[ngram].order == order_)) ++counts_[ngram];
    }
  }
}

NgramModel NgramEstimator::estimate() && {
  const std::vector<int> numbers = model_.by_order();
  const std::vector<int> suffixes = model_.suffixes();
  for (const int number : numbers) ++counts_[suffixes[number]];

  std::vector<std::array<double, 5>> having(order_ + 1);
  for (const int number : numbers)
    if (counts_[number] <= 4) ++having[model_[number].order][counts_[number]];
  std::vector<Discounts> discounts(having.size());
  std::ranges::transform(having, discounts.begin(), estimate_discounts);
  const auto discount = [&](int number) {
    return is_kept(number) ? discounts[model_[number].order][std::min(counts_[number], 3)] : counts_[number];
  };

  std::vector<double> totals(model_.size());  // by history
  std::vector<double> spared(model_.size());
  for (const int number : numbers) {
    totals[model_[number].history] += counts_[number];
    spared[model_[number].history] += discount(number);
  }

  std::vector<double> probabilities(model_.size());
  probabilities[kRoot] = 1.0 / (model_.words.size() - 1);  // nothing predicts a sentence's start
  NgramModel kept;
  std::vector<int> new_numbers(model_.size(), kRoot);
  for (const int number : numbers) {
    if (!is_kept(number)) continue;
    const NgramModel::Ngram& ngram = model_[number];
    probabilities[number] =
        (counts_[number] - discount(number) + spared[ngram.history] * probabilities[suffixes[number]]) /
        totals[ngram.history];
    new_numbers[number] = kept.extend(new_numbers[ngram.history], ngram.word);
    NgramModel::Ngram& copy = kept[new_numbers[number]];
    if (ngram.word != NgramModel::kSentenceStart) copy.log_probability = std::log(probabilities[number]);
    if (totals[number] > 0) copy.log_backoff = std::log(spared[number] / totals[number]);
  }
  kept.words = std::move(model_.words);
  return kept;
}

NetworkDraft ngram_network(NgramModel model) {
  const std::vector<int> suffixes = model.suffixes();
  fill_gaps(model, suffixes);
  // The empty history has two nodes, so that backing off from the start cannot end a sentence of no words.
  constexpr int kEnd = 0, kStart = 1, kAnyWord = 2, kAnyWordOrEnd = 3;
  WordNetwork graph{.words = std::move(model.words), .node_count = 4, .start = kStart, .end = kEnd};
  std::vector<int> nodes(model.size(), kEnd);  // an n-gram that nothing extends needs none
  nodes[kRoot] = kAnyWordOrEnd;
  for (int number = 1; number < model.size(); ++number)
    if (int& node = nodes[model[number].history]; node == kEnd) node = graph.node_count++;

  const auto add = [&](int from, int to, int word, float log_weight) {
    if (log_weight > kNever) graph.arcs.push_back({from, to, word, log_weight});
  };
  const auto add_to_history = [&](int from, int ngram, int word, float log_weight) {
    for (; nodes[ngram] == kEnd; ngram = suffixes[ngram]) log_weight += model[ngram].log_backoff;
    add(from, nodes[ngram], word, log_weight);
  };
  const std::optional<int> opening = model.find(kRoot, NgramModel::kSentenceStart);
  const int first = opening && nodes[*opening] != kEnd ? nodes[*opening] : kStart;
  if (first != kStart) add(kStart, first, kNoWord, 0);
  add(first, kAnyWord, kNoWord, opening ? model[*opening].log_backoff : 0);
  add(kAnyWordOrEnd, kAnyWord, kNoWord, 0);
  if (!model.find(kRoot, NgramModel::kSentenceEnd)) add(kAnyWordOrEnd, kEnd, kNoWord, 0);
  for (int number = 1; number < model.size(); ++number) {
    const auto& [history, word, order, log_probability, log_backoff] = model[number];
    if (word == NgramModel::kSentenceEnd) add(nodes[history], kEnd, kNoWord, *log_probability);
    if (word <= NgramModel::kSentenceEnd) continue;
    add_to_history(history == kRoot ? kAnyWord : nodes[history], number, word, *log_probability);
    if (nodes[number] != kEnd) add_to_history(nodes[number], suffixes[number], kNoWord, log_backoff);
  }
  return {std::move(graph)};
}

}  // namespace tsebe
