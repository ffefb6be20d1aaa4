#include "search/arriving_arcs.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace tsebe {
namespace {

constexpr int kHubArcs = 64;

}  // namespace

ArrivingArcs::ArrivingArcs(const SearchGraph& graph) : links_(graph.node_count()) {
  // Twice the number of arcs, and one more if any is far.
  for (int from = 0; from < graph.node_count(); ++from)
    graph.for_each_move(from, [&](int to, Cost /*cost*/) {
      links_[to] = (links_[to] + 2) | static_cast<int>(graph.nodes()[from].link < 0);
    });
  std::size_t count = 0;
  for (const int link : links_) count += link > 2 ? link / 2 : 0;
  arcs_.resize(count, {.last = false});
  for (int end = 0; int& link : links_) {
    if (link > 2) arcs_[(end += link / 2) - 1].last = true;
    if (link > 2 * kHubArcs + 1) hubs_[&link - links_.data()] = link / 2;
    link = link > 2 ? ~end : 0;
  }
  for (int from = 0; from < graph.node_count(); ++from)
    graph.for_each_move(from, [&](int to, Cost cost) {
      if (links_[to] == 0) {
        links_[to] = from;
        return;
      }
      SearchGraph::FarArc& arc = arcs_[~++links_[to]];
      arc.to = from;
      arc.cost = cost;
    });
}

std::span<ArrivingArcs::Way> ArrivingArcs::find(const SearchGraph& graph, const TokenColumn& column, int node,
                                                std::vector<Way>& room) const {
  if (room.size() < kHubArcs + 2) room.resize(kHubArcs + 2);
  const auto way = [&](int token, Cost cost) -> Way {
    return {column.first() + token, std::int64_t{column.tokens()[token].cost} + cost};
  };
  Way* end = room.data();
  const auto try_arc = [&](int from, Cost cost) {
    const int token = column.find(from);
    *end = way(token & ~(token >> 31), cost);
    end += token >= 0;
  };
  if (const Cost stay = graph.stay(node); stay != SearchGraph::kNever) try_arc(node, stay);
  const int link = links_[node];
  if (link > 0) try_arc(link, graph.shape(link).move);
  if (link >= 0) return {room.data(), end};
  const SearchGraph::FarArc* const first = &arcs_[~link];
  for (int i = 0; i < kHubArcs; ++i) {
    try_arc(first[i].to, first[i].cost);
    if (first[i].last) return {room.data(), end};
  }
  // Every name of a directory may end in one node, so the rest are sought from the tokens' side.
  room.resize(end - room.data());
  const std::span rest(first + kHubArcs, first + hubs_.at(node));
  const auto source = [](const SearchGraph::FarArc& arc) -> int { return arc.to; };
  for (int token = 0; token < column.tokens().size(); ++token)
    if (const int from = column.tokens()[token].node; from <= rest.front().to && from >= rest.back().to)
      for (const auto& arc : std::ranges::equal_range(rest, from, std::greater(), source))
        room.push_back(way(token, arc.cost));
  return room;
}

void TokenColumn::open(const Viterbi& search, int column, std::size_t slots) {
  for (const unsigned mask = latest_.size() - 1; const Viterbi::Token& token : tokens_)
    latest_[token.node & mask] = -1;
  first_ = column > 0 ? search.column_ends()[column - 1] : 0;
  tokens_ = search.tokens().subspan(first_, search.column_ends()[column] - first_);
  latest_.resize(std::bit_ceil(std::max({2 * tokens_.size(), slots, latest_.size()})), -1);
  earlier_.resize(std::max(tokens_.size(), earlier_.size()));
  const unsigned mask = latest_.size() - 1;
  for (int i = 0; i < tokens_.size(); ++i) earlier_[i] = std::exchange(latest_[tokens_[i].node & mask], i);
}

}  // namespace tsebe
