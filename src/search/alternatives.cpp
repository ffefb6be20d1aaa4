#include "search/alternatives.h"

#include <algorithm>
#include <map>
#include <queue>
#include <unordered_set>

namespace tsebe {
namespace {

constexpr std::size_t kMaxSteps = 4'000'000;

// A token from which the end is reached by way of the step `next`.
struct Step {
  int token;
  int column;
  int suffix;  // names the words from here on
  int next;
};

using Way = ArrivingArcs::Way;

}  // namespace

std::vector<GraphPath> best_paths(const Viterbi& search, const ArrivingArcs& arriving, int count,
                                  std::span<const int> keys) {
  const std::optional<GraphPath> best = search.path();
  if (!best) return {};
  const SearchGraph& graph = search.graph();
  std::vector<TokenColumn> columns(search.column_ends().size());
  const auto column = [&](int index) -> const TokenColumn& {
    if (!columns[index].is_open()) columns[index].open(search, index);
    return columns[index];
  };
  std::vector<Way> room;
  const int last = search.column_ends().size() - 1;
  std::vector<Step> steps{{column(last).first() + column(last).find(graph.end()), last, 0, -1}};
  std::map<std::pair<int, int>, int> suffixes;
  std::unordered_set<std::int64_t> seen;

  // By how much the best whole path through each step falls short of the best of all. Among equals, the
  // newest first.
  std::priority_queue<std::pair<std::int64_t, int>> open;
  open.emplace(0, 0);
  std::vector<GraphPath> paths;
  while (!open.empty() && paths.size() < count && (paths.empty() || steps.size() < kMaxSteps)) {
    const auto [gain, index] = open.top();
    open.pop();
    Step step = steps[index];
    if (!seen.insert(std::int64_t{step.suffix} << 32 | step.token).second) continue;
    const Viterbi::Token token = search.tokens()[step.token];
    if (token.node == SearchGraph::kStart) {
      GraphPath& path = paths.emplace_back(GraphPath{{}, best->log_score + gain / double{kCostsPerNat}});
      for (int at = index; at >= 0; at = steps[at].next)
        path.nodes.push_back(search.tokens()[steps[at].token].node);
      continue;
    }
    const StateNode node = graph.node(token.node);
    const int word_arc = node.word_arc;
    if (word_arc >= 0 && keys[word_arc] >= 0)
      step.suffix = suffixes.try_emplace({step.suffix, keys[word_arc]}, suffixes.size() + 1).first->second;
    step.column -= node.state != kNoState;
    const std::span ways = arriving.find(graph, column(step.column), token.node, room);
    std::ranges::sort(ways, std::greater(), &Way::token);  // so that ties go as they did forwards
    const std::int64_t least = std::ranges::min(ways, {}, &Way::cost).cost;
    for (const Way way : ways) {
      open.emplace(gain + least - way.cost, steps.size());
      steps.push_back({way.token, step.column, step.suffix, index});
    }
  }
  return paths;
}

}  // namespace tsebe
