#include "search/search_graph.h"

#include <algorithm>
#include <ranges>
#include <span>

namespace tsebe {

SearchGraph::SearchGraph(const WordNetwork& words, const PhoneStrings& strings, const HmmSet& hmms,
                         const GraphOptions& options, float lookahead)
    : SearchGraph(spell_out(words, strings, options, lookahead), hmms) {}

// The first instant is the start, and the second the end.
void SearchGraph::place_instants(std::vector<Node> instants) {
  const auto for_each_onward = [&](int instant, auto visit) {
    for (const FarArc* arc = &far_arcs_[~instants[instant].link];; ++arc) {
      if (arc->to < 0) visit(~arc->to);
      if (arc->last) return;
    }
  };
  instant_count_ = instants.size();
  std::vector<int> waiting(instant_count_);
  for (int instant = 0; instant < instant_count_; ++instant)
    for_each_onward(instant, [&](int next) { ++waiting[next]; });
  std::vector<int> order;
  order.reserve(instant_count_);
  for (int instant = 0; instant < instant_count_; ++instant)
    if (waiting[instant] == 0) order.push_back(instant);
  for (std::size_t done = 0; done < order.size(); ++done)
    for_each_onward(order[done], [&](int next) {
      if (--waiting[next] == 0) order.push_back(next);
    });
  if (order.size() < instant_count_)
    throw Error("the grammar has a loop that can be taken without any sound");

  // A junction that joins nothing, or leads only one way, lends its arcs to the instant before it.
  std::vector<int> ways_in = std::move(waiting);
  for (const FarArc& arc : far_arcs_)
    if (arc.to < 0) ++ways_in[~arc.to];
  for (const int instant : std::views::reverse(order)) {
    const FarArc arc = far_arcs_[~instants[instant].link];
    if (!arc.last || arc.cost != 0 || arc.to >= ~1 || instants[~arc.to].kind != 0) continue;
    int& link = instants[~arc.to].link;
    if (ways_in[~arc.to] == 1 || far_arcs_[~link].last) instants[instant].link = link;
    if (ways_in[~arc.to] == 1) link = ~0;
  }

  std::vector<int> number = std::move(ways_in);
  for (int i = 0; i < instant_count_; ++i) number[order[i]] = i;
  end_ = number[1];
  for (FarArc& arc : std::views::drop(far_arcs_, 1))
    arc.to = arc.to < 0 ? number[~arc.to] : arc.to + instant_count_;
  for (Node& node : nodes_) node.link += node.link < 0 ? 0 : instant_count_;
  nodes_.insert(nodes_.begin(), instant_count_, {});
  for (int i = 0; i < instant_count_; ++i) nodes_[i] = instants[order[i]];
}

// Weight pushing (Mohri and Riley, 2001), but across one gap only: a path that had paid for all its words
// could lead by hearing more of them. A pause owes nothing, so neither does any state that may lead to one.
void SearchGraph::pay_early() {
  std::vector<Cost> owed(node_count());
  const auto settle = [&](int node, Cost own) {
    Cost least = kMaxLoss * kCostsPerNat / 2;
    for_each_move(node, [&](int to, Cost cost) { least = std::min(least, cost - own + owed[to]); });
    owed[node] = node == end_ ? 0 : std::max(least, 0);
  };
  for (int node = instant_count_ - 1; node >= 0; --node) settle(node, 0);
  for (int node = instant_count_; node < node_count(); ++node)  // each was made after those that it leads to
    if (!(nodes_[node].kind & Node::kPause)) settle(node, shape(node).move);

  log_weight_ -= owed[kStart] / kCostsPerNat;
  std::vector<bool> done(far_arcs_.size() + node_count());  // nodes may share their arcs
  done[0] = true;
  for (int node = 0; node < node_count(); ++node) {
    int& link = nodes_[node].link;
    if (link > 0 && owed[link] != owed[node]) {
      far_arcs_.push_back({link, true, shape(node).move});
      link = -static_cast<int>(far_arcs_.size());
    }
    if (link > 0 || done[~link]) continue;
    done[~link] = true;
    const auto first = far_arcs_.begin() + ~link;
    const std::span arcs(first,
                         std::find_if(first, far_arcs_.end(), [](FarArc arc) { return arc.last; }) + 1);
    for (FarArc& arc : arcs) arc = {arc.to, false, arc.cost + owed[arc.to] - owed[node]};
    std::ranges::sort(arcs, {}, [](FarArc arc) { return std::pair(arc.cost, int{arc.to}); });
    arcs.back().last = true;
  }
}

}  // namespace tsebe
