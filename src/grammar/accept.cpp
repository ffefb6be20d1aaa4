#include "grammar/accept.h"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

#include "base/text.h"
#include "grammar/graph.h"
#include "grammar/tags.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

bool is_unsaid(const WordNetwork& network, const WordNetwork::Arc& arc) {
  return has_no_word(arc) || is_tag(network.words[arc.word]);
}

// Numbers the nodes so that arcs with no word lead upwards, and so do tags unless they form a cycle.
std::vector<int> rank_nodes(const WordNetwork& network) {
  std::vector<int> rank = components(network, has_no_word);
  const std::vector<int> group =
      components(network, [&](const auto& arc) { return is_unsaid(network, arc); });
  std::vector<int> order(rank.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](int node) { return std::pair(group[node], rank[node]); });
  for (int place = 0; const int node : order) rank[node] = place++;
  return rank;
}

}  // namespace

// Viterbi over words, with the best few tokens of distinct values at each node. It touches only the nodes
// that the sentence reaches.
class Acceptor::Match {
 public:
  Match(const Acceptor& acceptor, bool leave_out, int most)
      : acceptor_(acceptor), leave_out_(leave_out), most_(most) {}

  std::vector<Verdict> run(std::span<const Word> sentence) {
    tokens_.push_back({.node = acceptor_.start_});
    current_[acceptor_.start_].tokens = {0};
    follow_wordless(0);
    std::size_t first = 0;
    for (std::size_t i = 0; i < sentence.size(); ++i) {
      if (is_silence_marker(sentence[i].spelling) && !acceptor_.keys_.contains(fold(sentence[i].spelling)))
        continue;
      for (const Word& part : parts(sentence[i])) {
        const std::size_t last = tokens_.size();
        follow_word(part, first, last);
        if (current_.empty()) return {{.refused_at = i}};
        follow_wordless(first = last);
      }
    }
    const auto end = current_.find(acceptor_.end_);
    if (end == current_.end()) return {{.refused_at = sentence.size()}};
    return verdicts(end->second.tokens, sentence.size());
  }

 private:
  struct Token {
    int node = 0;
    int previous = -1;
    int word = WordNetwork::kNoWord;
    double log_weight = 0;
    std::uint64_t values = 0;  // a hash of those so far, joined
  };

  struct Arrivals {
    std::vector<int> tokens;
    bool settled = false;
    double floor = 0;  // the least of their weights, once there is room for no more
  };

  // "twenty-five" is two words, unless the grammar has it as one.
  std::vector<Word> parts(const Word& said) const {
    if (said.spelling.find('-') == std::string::npos || acceptor_.keys_.contains(fold(said.spelling)))
      return {said};
    std::vector<Word> words{{.language = said.language}};
    for (const char c : said.spelling) {
      if (c == '-')
        words.push_back({.language = said.language});
      else
        words.back().spelling += c;
    }
    return words;
  }

  // True if the arc's node is reached for the first time since the last word.
  bool extend(int token, const WordNetwork::Arc& arc) {
    Token next{arc.to, token, arc.word, tokens_[token].log_weight + arc.log_weight, tokens_[token].values};
    const auto [entry, is_new] = current_.try_emplace(arc.to);
    auto& [rivals, settled, floor] = entry->second;
    if (settled || (rivals.size() == most_ && next.log_weight <= floor)) return false;
    if (const auto* word = has_no_word(arc) ? nullptr : &acceptor_.words_[arc.word]; word && word->value)
      for (const unsigned char c : *word->value) next.values = (next.values ^ c) * kFnvPrime + 1;
    const auto lightest = [this](const std::vector<int>& among) {
      return std::ranges::min(among, {}, [&](int i) { return std::pair(tokens_[i].log_weight, -i); });
    };
    const auto same = std::ranges::find(rivals, next.values, [&](int i) { return tokens_[i].values; });
    if (same == rivals.end() && rivals.size() < most_) {
      rivals.push_back(tokens_.size());
      tokens_.push_back(next);
    } else if (Token& rival = tokens_[same == rivals.end() ? lightest(rivals) : *same];
               next.log_weight > rival.log_weight) {
      rival = next;
    }
    if (rivals.size() == most_) floor = tokens_[lightest(rivals)].log_weight;
    return is_new;
  }

  void follow_word(const Word& said, std::size_t first, std::size_t last) {
    current_ = {};
    const auto key = acceptor_.keys_.find(fold(said.spelling));
    if (key == acceptor_.keys_.end()) return;
    for (std::size_t token = first; token < last; ++token) {
      for (const Step& step : acceptor_.steps(tokens_[token].node, key->second)) {
        const std::string& language = acceptor_.words_[step.arc.word].language;
        if (language.empty() || said.language.empty() || language == said.language) extend(token, step.arc);
      }
    }
  }

  void follow_wordless(std::size_t first) {
    std::priority_queue<int, std::vector<int>, std::greater<>> pending;
    for (const Token& token : std::span(tokens_).subspan(first)) pending.push(token.node);
    while (!pending.empty()) {
      const int node = pending.top();
      pending.pop();
      Arrivals& arrivals = current_[node];
      if (std::exchange(arrivals.settled, true)) continue;
      for (int key = kWordless; key >= (leave_out_ ? kLeftOut : kWordless); --key)
        for (const int token : arrivals.tokens)
          for (const Step& step : acceptor_.steps(node, key))
            if (extend(token, step.arc)) pending.push(step.arc.to);
    }
  }

  std::vector<Verdict> verdicts(std::vector<int> ends, std::size_t word_count) const {
    std::ranges::sort(ends, {}, [&](int i) { return std::pair(-tokens_[i].log_weight, i); });
    std::vector<Verdict> all;
    for (const int end : ends) {
      const std::vector<const Word*> words = path_to(end);
      if (!path_passes(acceptor_.check_, words)) continue;
      Verdict verdict{.accepted = true, .value = value_of(words), .log_weight = tokens_[end].log_weight};
      if (std::ranges::count(all, verdict.value, &Verdict::value) == 0) all.push_back(std::move(verdict));
    }
    if (!all.empty()) return all;
    return {
        {.value = value_of(path_to(ends[0])), .refused_at = word_count, .failed_check = acceptor_.check_}};
  }

  std::vector<const Word*> path_to(int token) const {
    std::vector<const Word*> path;
    for (; token >= 0; token = tokens_[token].previous)
      if (tokens_[token].word != WordNetwork::kNoWord) path.push_back(&acceptor_.words_[tokens_[token].word]);
    std::ranges::reverse(path);
    return path;
  }

  static constexpr std::uint64_t kFnvPrime = 0x100000001b3;

  const Acceptor& acceptor_;
  bool leave_out_;
  int most_;
  std::vector<Token> tokens_;
  std::unordered_map<int, Arrivals> current_;  // by node, after the words so far
};

Acceptor::Acceptor(const WordNetwork& grammar) : check_(grammar.check) {
  const WordNetwork& network = grammar.tagged ? *grammar.tagged : grammar;
  std::vector<int> key_of;
  words_.reserve(network.words.size());
  keys_.reserve(network.words.size());
  // Only tags can fail, so only they keep a place.
  const Place source{grammar.words.empty() ? "" : grammar.words[0].place.file};
  for (const Word& word : network.words) {
    words_.push_back(
        {word.spelling, word.language, word.value, word.printed, is_tag(word) ? source : Place()});
    key_of.push_back(keys_.try_emplace(fold(word.spelling), keys_.size()).first->second);
  }
  const std::vector<int> rank = rank_nodes(network);
  for (WordNetwork::Arc arc : network.arcs) {
    arc.from = rank[arc.from];
    arc.to = rank[arc.to];
    steps_.push_back({is_unsaid(network, arc) ? kWordless : key_of[arc.word], arc});
    if (!is_unsaid(network, arc) && !words_[arc.word].printed) steps_.push_back({kLeftOut, arc});
  }
  std::ranges::stable_sort(steps_, {}, [](const Step& step) { return std::pair(step.arc.from, step.key); });
  start_ = rank[network.start];
  end_ = rank[network.end];
}

std::span<const Acceptor::Step> Acceptor::steps(int node, int key) const {
  const auto first_from = [&](int least_key) {
    return std::partition_point(steps_.begin(), steps_.end(), [&](const Step& step) {
      return std::pair(step.arc.from, step.key) < std::pair(node, least_key);
    });
  };
  return {first_from(key), first_from(key + 1)};
}

Verdict Acceptor::accept(std::span<const Word> sentence) const { return accept_all(sentence, 1).front(); }

std::vector<Verdict> Acceptor::accept_all(std::span<const Word> sentence, int most) const {
  constexpr int kReadingsToCheck = 8;  // "twenty one" is 21 or 201, and a check may pass only one
  const int kept = std::max(most, check_.empty() ? 1 : kReadingsToCheck);
  std::vector<Verdict> all = Match(*this, false, kept).run(sentence);
  if (!all.front().accepted) all = Match(*this, true, kept).run(sentence);
  all.resize(std::clamp<int>(most, 1, all.size()));
  return all;
}

std::vector<Word> parse_sentence(std::string_view text) {
  std::vector<Word> words;
  for (std::string_view typed : split_words(text)) {
    std::string language = take_language(typed);
    words.push_back({.spelling = std::string(typed), .language = std::move(language)});
  }
  return words;
}

}  // namespace tsebe
