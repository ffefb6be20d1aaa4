#include "search/phone_network.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "grammar/graph.h"
#include "search/cost.h"

namespace tsebe {
namespace {

using Arc = PhoneNetwork::Arc;

constexpr std::size_t kMaxPhones = 2000;  // building recurses along a word
constexpr int kStatesInAPhone = 3;

std::vector<int> all_components(const WordNetwork& words) {
  return components(words, [](const WordNetwork::Arc&) { return true; });
}

class Speller {
 public:
  Speller(const WordNetwork& words, const PhoneStrings& strings, const GraphOptions& options, float lookahead)
      : words_(words), strings_(strings), options_(options), lookahead_(lookahead), first_tail_{0} {
    for (int word = 0; word < words.words.size(); ++word) {
      first_tail_.push_back(first_tail_.back() + strings[word].size());
      for (const PhoneString& string : strings[word])
        if (string.phones.size() > kMaxPhones)
          throw Error(words.words[word].place,
                      fmt::format("a word has more than the limit of {} phones", kMaxPhones));
    }
    network_.max_states = options.max_states;
    if (!words.words.empty()) network_.source = {words.words[0].place.file};
    if (count_phones() > options.max_states / kStatesInAPhone) throw too_many_states(network_);
    tails_.resize(first_tail_.back());
    if (lookahead > 0) weigh_futures();
  }

  PhoneNetwork spell() && {
    network_.start = 2 * words_.start;
    network_.log_weight = future(words_.start);
    for (int node = 0, index = 0; node < words_.node_count; ++node) {
      const int first = network_.arcs.size();
      network_.places.push_back(first);
      if (options_.pause != kNoPhone)
        network_.arcs.push_back({first + 1, options_.grammar_scale * options_.pause_log_odds, options_.pause,
                                 PhoneNetwork::kPause});
      network_.places.push_back(network_.arcs.size());
      if (node == words_.end) network_.arcs.push_back({0, -future(node), 0, PhoneNetwork::kEnd});
      branches_.clear();
      for (; index < words_.arcs.size() && words_.arcs[index].from == node; ++index) add_word(index);
      std::ranges::sort(branches_, comes_before);
      add_tree(branches_, 0, 0);
    }
    return std::move(network_);
  }

 private:
  // One way of saying the word on one arc.
  struct Branch {
    std::uint64_t order;  // its first phones
    std::span<const PhoneId> phones;
    PhoneNetwork::Ending ending;
    float log_weight;
    float share;  // of the future of its node; 0 in a loop
  };

  // Of homophones, the search takes the first.
  static bool comes_before(const Branch& a, const Branch& b) {
    if (a.order != b.order) return a.order < b.order;
    const auto by_phones = std::lexicographical_compare_three_way(a.phones.begin(), a.phones.end(),
                                                                  b.phones.begin(), b.phones.end());
    if (std::is_neq(by_phones)) return std::is_lt(by_phones);
    return std::pair(a.ending.word_arc, a.ending.pronunciation) <
           std::pair(b.ending.word_arc, b.ending.pronunciation);
  }

  // A pronunciation's arcs after its first phone, as last spelled out.
  struct Tail {
    int gap = -1;
    int place = 0;
  };

  // About as many as will be spelled out, so that a graph that is far too large takes no memory.
  std::size_t count_phones() const {
    std::size_t count = 0;
    std::vector<int> led_to(words_.words.size(), -1);
    for (const WordNetwork::Arc& arc : words_.arcs)
      if (!has_no_word(arc) && std::exchange(led_to[arc.word], arc.to) != arc.to)
        for (const PhoneString& string : strings_[arc.word]) count += string.phones.size();
    return count;
  }

  float future(int node) const { return lookahead_ > 0 ? futures_[components_[node]] : 0; }

  float log_weight(const WordNetwork::Arc& arc, const PhoneString& string) const {
    return options_.grammar_scale * (arc.log_weight + string.log_probability) - options_.word_penalty;
  }

  void weigh_futures() {
    components_ = all_components(words_);
    std::vector<std::span<const WordNetwork::Arc>> leaving;
    for (auto arc = words_.arcs.begin(); arc != words_.arcs.end(); arc += leaving.back().size())
      leaving.emplace_back(arc, std::find_if(arc, words_.arcs.end(),
                                             [&](const auto& next) { return next.from != arc->from; }));
    std::ranges::sort(leaving, std::greater(), [&](auto arcs) { return components_[arcs[0].from]; });
    futures_.assign(words_.node_count, -kMaxLoss);
    futures_[components_[words_.end]] = 0;
    for (const auto arcs : leaving)
      for (const WordNetwork::Arc& arc : arcs) {
        if (components_[arc.from] == components_[arc.to]) continue;
        const auto add = [&, &sum = futures_[components_[arc.from]]](float weight) {
          weight += future(arc.to);
          sum =
              std::max(sum, weight) + lookahead_ * std::log1p(std::exp(-std::abs(sum - weight) / lookahead_));
        };
        if (has_no_word(arc))
          add(options_.grammar_scale * arc.log_weight);
        else
          for (const PhoneString& string : strings_[arc.word]) add(log_weight(arc, string));
      }
  }

  void add_word(int index) {
    const WordNetwork::Arc& arc = words_.arcs[index];
    const float onward = future(arc.to) - future(arc.from);
    if (has_no_word(arc))
      return network_.arcs.push_back(
          {2 * arc.to + 1, options_.grammar_scale * arc.log_weight + onward, 0, PhoneNetwork::kEmpty});
    const bool shares = lookahead_ > 0 && components_[arc.from] != components_[arc.to];
    for (int way = 0; const PhoneString& string : strings_[arc.word]) {
      std::uint64_t order = 0;
      for (std::size_t i = 0; i < 3; ++i)
        order = order << 21 | (i < string.phones.size() ? string.phones[i] + 1 : 0);
      const float weight = log_weight(arc, string) + onward;
      branches_.push_back(
          {order, string.phones, {index, way++}, weight, shares ? std::exp(weight / lookahead_) : 0});
    }
  }

  // The first of some sorted branches, and those that go on with the same phone.
  static std::span<const Branch> first_fork(std::span<const Branch> branches, std::size_t depth) {
    std::size_t count = 1;
    if (const auto phones = branches[0].phones; phones.size() > depth)
      while (count < branches.size() && branches[count].phones[depth] == phones[depth]) ++count;
    return branches.first(count);
  }

  float within_reach(std::span<const Branch> branches) const {
    float best = branches[0].log_weight;
    float share = 0;
    for (const Branch& branch : branches) {
      best = std::max(best, branch.log_weight);
      share += branch.share;
    }
    return branches.size() > 1 && share > 0 ? std::max(best, lookahead_ * std::log(share)) : best;
  }

  // Closes the place in hand with the arcs of sorted branches, which agree in their first `depth` phones.
  void add_tree(std::span<const Branch> branches, std::size_t depth, float paid) {
    std::vector<Arc>& arcs = network_.arcs;
    int at = arcs.size();
    for (auto rest = branches; !rest.empty(); rest = rest.subspan(first_fork(rest, depth).size()))
      arcs.emplace_back();
    const int last = arcs.size() - 1;
    for (auto rest = branches; !rest.empty(); ++at) {
      const std::span fork = first_fork(rest, depth);
      rest = rest.subspan(fork.size());
      const float reach = within_reach(fork);
      Arc arc = arc_at(fork[0], depth);
      arc.log_weight = reach - paid;
      if (arc.kind == PhoneNetwork::kPhone && fork.size() == 1)
        arc.to = tail_of(fork[0]) + depth;
      else if (arc.kind == PhoneNetwork::kPhone)
        add_tree(fork, depth + 1, reach);
      arcs[at] = arc;
    }
    arcs[last].last = true;
  }

  int gap_after(const Branch& branch) const { return 2 * words_.arcs[branch.ending.word_arc].to; }

  // A phone leads to the arc that will be added next.
  Arc arc_at(const Branch& branch, std::size_t depth) {
    if (depth < branch.phones.size())
      return {static_cast<int>(network_.arcs.size()), 0, branch.phones[depth], PhoneNetwork::kPhone,
              depth % 2 == 1};
    network_.endings.push_back(branch.ending);
    return {gap_after(branch), 0, static_cast<int>(network_.endings.size() - 1), PhoneNetwork::kEnding};
  }

  int tail_of(const Branch& branch) {
    Tail& tail = tails_[first_tail_[words_.arcs[branch.ending.word_arc].word] + branch.ending.pronunciation];
    if (tail.gap == gap_after(branch)) return tail.place;
    tail = {gap_after(branch), static_cast<int>(network_.arcs.size())};
    for (std::size_t depth = 1; depth <= branch.phones.size(); ++depth) {
      Arc& arc = network_.arcs.emplace_back(arc_at(branch, depth));
      arc.to += arc.kind == PhoneNetwork::kPhone;
      arc.last = true;
    }
    return tail.place;
  }

  const WordNetwork& words_;
  const PhoneStrings& strings_;
  const GraphOptions& options_;
  float lookahead_;
  std::vector<int> components_;
  std::vector<float> futures_;  // by component
  std::vector<int> first_tail_;
  std::vector<Tail> tails_;
  std::vector<Branch> branches_;
  PhoneNetwork network_;
};

}  // namespace

PhoneNetwork spell_out(const WordNetwork& words, const PhoneStrings& strings, const GraphOptions& options,
                       float lookahead) {
  return Speller(words, strings, options, lookahead).spell();
}

Error too_many_states(const PhoneNetwork& network) {
  return {network.source,
          fmt::format("the grammar needs more than the limit of {} search states", network.max_states)};
}

std::vector<bool> looping_arcs(const WordNetwork& words) {
  const std::vector<int> component = all_components(words);
  std::vector<bool> looping;
  looping.reserve(words.arcs.size());
  for (const WordNetwork::Arc& arc : words.arcs) looping.push_back(component[arc.from] == component[arc.to]);
  return looping;
}

}  // namespace tsebe
