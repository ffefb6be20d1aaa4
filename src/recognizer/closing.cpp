#include "recognizer/closing.h"

#include <algorithm>

#include "grammar/graph.h"

namespace tsebe {
namespace {

using Arc = WordNetwork::Arc;

// Marks all that the marked nodes lead to, crossing from the near to the far side of the arcs allowed.
void spread(std::vector<bool>& marked, const WordNetwork& grammar, int Arc::*near, int Arc::*far,
            auto allows) {
  const ArcIndex arcs(grammar, near);
  std::vector<int> pending;
  for (int node = 0; node < grammar.node_count; ++node)
    if (marked[node]) pending.push_back(node);
  while (!pending.empty()) {
    const int node = pending.back();
    pending.pop_back();
    for (const int index : arcs[node]) {
      const Arc& arc = grammar.arcs[index];
      if (marked[arc.*far] || !allows(arc)) continue;
      marked[arc.*far] = true;
      pending.push_back(arc.*far);
    }
  }
}

// The nodes where a sentence may yet lack its value, or change it.
std::vector<bool> unsettled_nodes(const WordNetwork& grammar) {
  std::vector<bool> unsettled(grammar.node_count, grammar.tagged != nullptr);  // a tag may be anywhere
  const auto has_value = [&](const Arc& arc) { return !has_no_word(arc) && grammar.words[arc.word].value; };
  for (const Arc& arc : grammar.arcs)
    if (has_value(arc)) unsettled[arc.from] = true;
  spread(unsettled, grammar, &Arc::to, &Arc::from, [](const Arc&) { return true; });
  std::vector<bool> lacking(grammar.node_count);
  lacking[grammar.start] = true;
  spread(lacking, grammar, &Arc::from, &Arc::to, std::not_fn(has_value));
  for (int node = 0; node < grammar.node_count; ++node) unsettled[node] = unsettled[node] || lacking[node];
  return unsettled;
}

}  // namespace

std::vector<bool> open_nodes(const WordNetwork& grammar) {
  const std::vector<bool> unsettled = unsettled_nodes(grammar);
  const auto is_awaited = [&](const Arc& arc) { return arc.log_weight >= 0 || unsettled[arc.from]; };
  std::vector<bool> open(grammar.node_count);
  for (const Arc& arc : grammar.arcs)
    if (!has_no_word(arc) && is_awaited(arc)) open[arc.from] = true;
  spread(open, grammar, &Arc::to, &Arc::from,
         [&](const Arc& arc) { return has_no_word(arc) && is_awaited(arc); });
  return open;
}

std::optional<int> fewest_words_to_close(const WordNetwork& grammar, const std::vector<bool>& open) {
  if (open[grammar.end]) return std::nullopt;

  // To stop where another word could follow is not to close.
  WordNetwork closing{
      .arcs = grammar.arcs, .node_count = grammar.node_count, .start = grammar.start, .end = grammar.end};
  std::erase_if(closing.arcs,
                [&](const auto& arc) { return has_no_word(arc) && open[arc.from] && !open[arc.to]; });
  const int words = ways_to_end(closing).words[grammar.start];
  return words == WaysToEnd::kNoWay ? std::nullopt : std::optional(words);
}

}  // namespace tsebe
