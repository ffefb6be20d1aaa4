#include "grammar/expression.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "grammar/tags.h"

namespace tsebe {
namespace {

using enum Expression::Kind;

constexpr int kMaxDepth = 2000;
constexpr int kBytesInAWord = 32;  // a longer word or tag counts as several towards the size
constexpr int kNoWord = WordNetwork::kNoWord;

std::size_t bytes_of(const Word& word) {
  return word.spelling.size() + (word.value ? word.value->size() : 0);
}

class Builder {
 public:
  Builder(const std::vector<Expression>& expressions, WordTable& words, int max_size, const Blame& blame)
      : expressions_(expressions), words_(words), max_size_(max_size), blame_(blame) {}

  // A first pass only counts, so a grammar that is too large is refused before it takes any memory.
  WordNetwork build(int root) {
    for (const bool counting : {true, false}) {
      counting_ = counting;
      graph_ = {.node_count = 2, .start = 0, .end = 1};
      graph_.arcs.reserve(arc_count_);
      states_.assign(expressions_.size(), {});
      size_ = 0;
      connect(root, graph_.start, graph_.end);
    }
    graph_.words = words_.take();
    return std::move(graph_);
  }

 private:
  struct State {
    int entry = -1;  // of a rule's latest copy
    int exit = -1;
    bool open = false;
    std::optional<bool> ends_in_rule;
  };

  int new_node() { return graph_.node_count++; }

  void add_arc(int from, int to, int word = kNoWord, float weight = 1) {
    if (counting_) {
      ++arc_count_;
      if (word != kNoWord) size_ += bytes_of(words_[word]) / kBytesInAWord;
    } else if (weight > 0) {
      graph_.arcs.push_back({from, to, word, std::log(weight)});
    }
  }

  int add_tag(int from, Tag tag) {
    const int to = new_node();
    add_arc(from, to, words_.add(tag_word(tag)));
    return to;
  }

  // Adds exactly one arc that leaves `from`, and none that enters it or leaves `to`. So neighbours can share
  // these nodes, and each written choice is the arcs of one node.
  void connect(int index, int from, int to, float weight = 1) {
    const Expression& expression = expressions_[index];
    if (++size_ > max_size_)
      throw blame_(expression.at, "written out in full, this is " + over_size_limit(max_size_));
    if (!(weight > 0)) return;
    if (++depth_ > kMaxDepth)
      throw blame_(expression.at,
                   fmt::format("definitions nest deeper than the limit of {} levels", kMaxDepth));
    const std::size_t first_arc = graph_.arcs.size();
    if (expression.kind == kRule) {
      connect_rule(index, from, to);
    } else {
      if (std::exchange(states_[index].open, true))
        throw blame_(expression.at, "this definition uses itself; write repetition with { } or < >");
      if (expression.kind == kChoice)
        connect_choice(expression, from, to);
      else if (expression.kind == kRepeat && expression.most > 0)
        connect_repeat(expression, from, to);
      else if (expression.kind == kSequence && !expression.parts.empty())
        connect_sequence(expression, from, to);
      else
        add_arc(from, to, expression.word);
      states_[index].open = false;
    }
    if (!counting_ && weight != 1) graph_.arcs[first_arc].log_weight = std::log(weight);
    --depth_;
  }

  void connect_choice(const Expression& choice, int from, int to) {
    const int entry = new_node();
    add_arc(from, entry);
    float heaviest = 0;
    for (const int part : choice.parts) heaviest = std::max(heaviest, expressions_[part].weight);
    for (const int part : choice.parts) connect(part, entry, to, expressions_[part].weight / heaviest);
  }

  // Tags after a rule's last reference are put off, not written after it: the reference may be recursive.
  void connect_sequence(const Expression& sequence, int from, int to) {
    const std::vector<int>& parts = sequence.parts;
    std::size_t count = count_before_tags(parts);
    if (to != exit_ || count == 0 || count == parts.size() || !ends_in_rule(parts[count - 1], depth_))
      count = parts.size();
    for (std::size_t i = 0; i + 1 < count; ++i) {
      const int next = new_node();
      connect(parts[i], std::exchange(from, next), next);
    }
    for (std::size_t i = parts.size(); i-- > count;) {
      const int next = new_node();
      if (expressions_[parts[i]].kind == kWord) from = add_tag(from, Tag::kPutOff);
      connect(parts[i], std::exchange(from, next), next);
    }
    connect(parts[count - 1], from, to);
  }

  void connect_repeat(const Expression& repeat, int from, int to) {
    const int part = repeat.parts[0];
    const bool loops = repeat.most == Expression::kUnbounded;
    for (int turn = 1; turn <= repeat.least - loops; ++turn) {
      const int next = turn == repeat.most ? to : new_node();
      connect(part, std::exchange(from, next), next);
    }
    if (repeat.least == repeat.most) return;
    const float heavier = std::max(repeat.again, 1 - repeat.again);
    const float again = repeat.again / heavier;
    const float stop = (1 - repeat.again) / heavier;
    int entry = new_node();
    add_arc(from, entry);
    if (loops) {
      const int exit = repeat.least > 0 ? new_node() : entry;
      connect(part, entry, exit, exit == entry ? again : 1);
      if (exit != entry) add_arc(exit, entry, kNoWord, again);
      add_arc(exit, to, kNoWord, stop);
      return;
    }
    for (int turn = repeat.least + 1; turn <= (again > 0 ? repeat.most : repeat.least + 1); ++turn) {
      const int next = turn == repeat.most ? to : new_node();
      connect(part, entry, next, again);
      add_arc(std::exchange(entry, next), to, kNoWord, stop);
    }
  }

  // References at the end of a rule all lead to one exit, and so can share one copy of what they refer to.
  // That makes right recursion a loop.
  void connect_rule(int index, int from, int to) {
    const Expression& rule = expressions_[index];
    State& state = states_[index];
    const bool tagged = rule.word != kNoWord;
    const bool is_last = to == exit_;
    if (is_last && tagged) from = add_tag(from, Tag::kLast);
    if (is_last && state.exit == exit_) return add_arc(from, state.entry);
    if (state.open)
      throw blame_(rule.at,
                   "this rule uses itself with more to follow; left recursion, and recursion that is not "
                   "finite-state, are not supported: put the reference last, or use a repeat");
    const int outer_exit = std::exchange(exit_, is_last ? to : new_node());
    state = {.entry = new_node(), .exit = exit_, .open = true};
    const int body = new_node();
    add_arc(from, state.entry);
    add_arc(state.entry, body, rule.word);
    connect(rule.parts[0], body, exit_);
    if (!is_last) add_arc(tagged ? add_tag(exit_, Tag::kClose) : exit_, to);
    state.open = false;
    exit_ = outer_exit;
  }

  std::size_t count_before_tags(const std::vector<int>& parts) const {
    const auto is_said = [&](int index) {
      const Expression& part = expressions_[index];
      if (part.kind == kWord) return part.word == kNoWord || !is_tag(words_[part.word]);
      return part.kind != kSequence || !part.parts.empty();
    };
    return parts.rend() - std::find_if(parts.rbegin(), parts.rend(), is_said);
  }

  bool ends_in_rule(int index, int depth) {
    const Expression& expression = expressions_[index];
    std::optional<bool>& known = states_[index].ends_in_rule;
    if (expression.kind == kRule || depth > kMaxDepth) return true;
    if (!known) {
      const std::size_t count = count_before_tags(expression.parts);
      const auto ends = [&](int part) { return ends_in_rule(part, depth + 1); };
      known = expression.kind == kSequence ? count > 0 && ends(expression.parts[count - 1])
                                           : std::ranges::any_of(expression.parts, ends);
    }
    return *known;
  }

  const std::vector<Expression>& expressions_;
  WordTable& words_;
  int max_size_;
  const Blame& blame_;

  WordNetwork graph_;
  std::vector<State> states_;
  bool counting_ = true;
  std::size_t arc_count_ = 0;
  std::int64_t size_ = 0;
  int depth_ = 0;
  int exit_ = -1;  // of the innermost rule
};

}  // namespace

NetworkDraft build_network(const std::vector<Expression>& expressions, int root, WordTable words,
                           int max_size, const Blame& blame) {
  return {Builder(expressions, words, max_size, blame).build(root)};
}

std::string over_size_limit(int max_size) {
  constexpr int kMillion = 1'000'000;
  return fmt::format(
      "over the limit of {} words and groups",
      max_size % kMillion ? std::to_string(max_size) : fmt::format("{} million", max_size / kMillion));
}

}  // namespace tsebe
