#include "recognizer/word_steps.h"

#include <algorithm>

#include "recognizer/closing.h"

namespace tsebe {

WordSteps::WordSteps(const WordNetwork& grammar)
    : grammar_(grammar), open_(open_nodes(grammar)), words_to_close_(fewest_words_to_close(grammar, open_)) {
  steps_.reserve(grammar.arcs.size());
  for (int index = 0; const WordNetwork::Arc& arc : grammar.arcs)
    steps_.push_back({{arc.from, hash(arc.word)}, index++});
  std::ranges::sort(steps_, {}, &Step::key);
}

unsigned WordSteps::hash(int word) const {
  return word == WordNetwork::kNoWord ? 0 : std::hash<std::string>()(grammar_.words[word].spelling) | 1;
}

std::span<const WordSteps::Step> WordSteps::steps(int node, int word) const {
  return std::ranges::equal_range(steps_, std::pair(node, hash(word)), {}, &Step::key);
}

void WordSteps::add_wordless(std::set<int>& nodes) const {
  for (std::vector<int> open(nodes.begin(), nodes.end()); !open.empty();) {
    const int node = open.back();
    open.pop_back();
    for (const Step& step : steps(node, WordNetwork::kNoWord))
      if (const int to = grammar_.arcs[step.arc].to; nodes.insert(to).second) open.push_back(to);
  }
}

WordSteps::Reach WordSteps::follow(std::span<const int> words) const {
  std::set<int> nodes{grammar_.start};
  bool can_go_on = open_[grammar_.start];
  add_wordless(nodes);
  for (const int word : words) {
    std::set<int> next;
    for (const int node : nodes)
      for (const Step& step : steps(node, word))
        if (const WordNetwork::Arc& arc = grammar_.arcs[step.arc];
            grammar_.words[arc.word].spelling == grammar_.words[word].spelling)
          next.insert(arc.to);
    nodes = std::move(next);
    can_go_on = std::ranges::any_of(nodes, [&](int node) { return open_[node]; });
    add_wordless(nodes);
  }
  return {nodes.contains(grammar_.end), can_go_on};
}

}  // namespace tsebe
