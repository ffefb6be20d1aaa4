#include "training/forward_backward.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "search/node_queue.h"
#include "training/array_view.h"

namespace tsebe {
namespace {

// Holds probabilities, rescaled at each frame, and not their logs. Which nodes are in play is unpredictable,
// so the loops over them avoid branches.
class Trellis {
 public:
  Trellis(const SearchGraph& graph, float beam)
      : graph_(graph),
        least_(std::exp(-std::min(double{beam}, kWidestBeam))),
        nodes_(graph.node_count()),
        offers_(graph.node_count()),
        offered_(graph.node_count() + 1),
        offered_instants_(graph.instant_count()),
        roots_(graph.node_count() / kBlockFrames + 1),
        emissions_(graph.node_count()),
        forwards_(graph.node_count()),
        plain_(graph.node_count()),
        branching_(graph.node_count()) {
    for (int index = 0; index < graph.node_count(); ++index) copy_node(index);
  }

  // Gives the log likelihood.
  std::optional<double> forward(StateScorer& scorer) {
    offers_[SearchGraph::kStart] = 1;
    offered_instants_.push(SearchGraph::kStart);
    cells_.reserve(64 * scorer.frame_count());
    close_column();
    double log_scale = 0;
    for (int frame = 0; frame < scorer.frame_count();)
      for (int lane = 0, count = scorer.load(frame); lane < count; ++lane, ++frame) {
        log_scale += take_frame(scorer, lane);
        close_column();
      }
    const std::span<Cell> last = column(column_ends_.size() - 1);
    const auto end = std::ranges::find(last, graph_.end(), &Cell::node);
    if (end == last.end()) return std::nullopt;
    end_ = &*end;
    return log_scale + std::log(end->forward);
  }

  std::vector<Occupancy> backward(float least_weight) {
    std::vector<Occupancy> occupancies;
    std::vector<double> onward(nodes_.size());  // for the nodes that this column's arcs reach
    std::span<Cell> later;
    for (int index = column_ends_.size() - 1; index >= 0; --index) {
      const std::span<Cell> cells = column(index);
      for (Cell* cell = cells.data() + cells.size(); cell-- != cells.data();) {
        double backward = cell == end_ ? 1 / cell->forward : kNegligible;
        for_each_arc(*cell, [&](const Arc& arc) { backward += arc.probability * onward[arc.to]; });
        const double weight = cell->forward * backward;
        const StateId state = nodes_[cell->node].state;
        cell->emission *= backward;
        if (state == kNoState) onward[cell->node] = std::exchange(cell->emission, 0);
        if (weight <= least_weight) continue;
        for_each_arc(*cell, [&](Arc& arc) { arc.uses += cell->forward * arc.probability * onward[arc.to]; });
        if (state != kNoState) occupancies.push_back({state, index - 1, static_cast<float>(weight)});
      }
      for (const Cell& cell : later) onward[cell.node] = 0;
      for (const Cell& cell : cells) onward[cell.node] = cell.emission;
      later = cells;
    }
    return occupancies;
  }

  std::vector<TransitionCount> count_transitions(const HmmSet& hmms) {
    std::vector<TransitionCount> counts;
    for (int node = 0; node < nodes_.size(); ++node)
      for_each_arc({node, std::numeric_limits<double>::max()}, [&](const Arc& arc) {
        if (arc.uses == 0) return;
        const StateNode from = graph_.node(node);
        const StateNode to = graph_.node(arc.to);
        if (in_one_phone(from, to))
          return counts.push_back({from.transitions, from.position, to.position, arc.uses});
        if (from.state != kNoState)
          counts.push_back(
              {from.transitions, from.position, hmms.transitions[from.transitions].rows() - 1, arc.uses});
        if (to.position > 0) counts.push_back({to.transitions, 0, to.position, arc.uses});
      });
    return counts;
  }

 private:
  static constexpr double kWidestBeam = 600;
  static constexpr double kNegligible = 1e-30;  // smaller numbers would soon be denormal, and slow

  struct Arc {
    int to = SearchGraph::kStart;
    float uses = 0;
    double probability = 0;
  };

  struct Node {
    std::array<Arc, 2> near;  // to itself and to another state, which is all that most states have
    StateId state = kNoState;
    int first_far = 0;  // the rest, the likeliest first
    int end_far = 0;
  };

  // A node at one time. On the way back, its emission is multiplied by all that can follow it.
  struct Cell {
    Cell(int index, double so_far, double own = 1) : node(index), forward(so_far), emission(own) {}

    int node;
    double forward;
    double emission;
  };

  void copy_node(int index) {
    const auto make_arc = [](int to, Cost cost) {
      return Arc{to, 0, std::exp(-cost / double{kCostsPerNat})};
    };
    Node& node = nodes_[index];
    node.state = graph_.node(index).state;
    node.first_far = far_arcs_.size();
    if (graph_.stay(index) != SearchGraph::kNever) node.near[0] = make_arc(index, graph_.stay(index));
    graph_.for_each_move(index, [&](int to, Cost cost) {
      const bool is_near = std::min(index, to) >= graph_.instant_count() && node.near[1].probability == 0;
      (is_near ? node.near[1] : far_arcs_.emplace_back()) = make_arc(to, cost);
    });
    node.end_far = far_arcs_.size();
    std::ranges::sort(far_arcs_.begin() + node.first_far, far_arcs_.end(), std::greater(), &Arc::probability);
  }

  // Those that stay within the beam.
  void for_each_far_arc(const Cell& cell, auto visit) {
    const Node& node = nodes_[cell.node];
    for (int i = node.first_far; i < node.end_far && cell.forward * far_arcs_[i].probability > least_; ++i)
      visit(far_arcs_[i]);
  }

  void for_each_arc(const Cell& cell, auto visit) {
    for (Arc& arc : nodes_[cell.node].near) visit(arc);
    for_each_far_arc(cell, visit);
  }

  // For the states that have an offer. Gives the score that counts as 1.
  float find_emissions(StateScorer& scorer, int lane) {
    // The kernel's exponentials have only the range of a float, so it finds eighth roots.
    const std::span roots(roots_[0].data(), offered_count_);
    for (int i = 0; i < roots.size(); ++i) roots[i] = scorer[nodes_[offered_[i]].state][lane] / 8;
    Lanes best;
    best.fill(largest(roots));
    exp_less(std::span(roots_).first(1 + (roots.size() - 1) / kBlockFrames), best);
    emissions_.head(roots.size()) = view(roots).cast<double>().square().square().square();
    return 8 * best[0];
  }

  // Gives the log of the factor by which the column was scaled down.
  double take_frame(StateScorer& scorer, int lane) {
    if (offered_count_ == 0) return 0;
    const float best_score = find_emissions(scorer, lane);
    const int count = std::exchange(offered_count_, 0);
    for (int i = 0; i < count; ++i) forwards_[i] = std::exchange(offers_[offered_[i]], 0) * emissions_[i];
    const double most = std::max(forwards_.head(count).maxCoeff(), std::numeric_limits<double>::min());

    // The cells with far arcs go last, so that it is predictable which have any.
    int* plain = plain_.data();
    int* branching = branching_.data();
    const double least = least_ * most;
    for (int i = 0; i < count; ++i) {
      const int kept = forwards_[i] > least;
      const int branches = nodes_[offered_[i]].first_far < nodes_[offered_[i]].end_far;
      *plain = *branching = i;
      plain += kept & ~branches;
      branching += kept & branches;
    }
    const std::size_t first = cells_.size();
    const double scale = 1 / most;
    for (const int i : std::span(plain_.data(), std::copy(branching_.data(), branching, plain)))
      cells_.emplace_back(offered_[i], forwards_[i] * scale, emissions_[i] * scale);
    for (const Cell& cell : std::span(cells_).subspan(first)) {
      for (const Arc& arc : nodes_[cell.node].near) offer_state(arc.to, cell.forward * arc.probability);
      offer_far_arcs(cell);
    }
    return best_score + std::log(most);
  }

  void close_column() {
    offered_instants_.drain(
        [&](int node) { offer_far_arcs(cells_.emplace_back(node, std::exchange(offers_[node], 0))); });
    column_ends_.push_back(cells_.size());
  }

  void offer_state(int node, double offer) {
    offered_[offered_count_] = node;
    offered_count_ += static_cast<int>(offers_[node] <= 0) & static_cast<int>(offer > 0);
    offers_[node] += offer;
  }

  void offer_far_arcs(const Cell& cell) {
    for_each_far_arc(cell, [&](const Arc& arc) {
      if (arc.to >= graph_.instant_count()) return offer_state(arc.to, cell.forward * arc.probability);
      offered_instants_.push(arc.to);
      offers_[arc.to] += cell.forward * arc.probability;
    });
  }

  // Column 0 comes before the first frame.
  std::span<Cell> column(int index) {
    return {cells_.data() + (index ? column_ends_[index - 1] : 0), cells_.data() + column_ends_[index]};
  }

  const SearchGraph& graph_;
  double least_;
  std::vector<Node> nodes_;
  std::vector<Arc> far_arcs_;
  std::vector<Cell> cells_;
  std::vector<std::size_t> column_ends_;
  const Cell* end_ = nullptr;
  std::vector<double> offers_;  // by node
  std::vector<int> offered_;    // the states that have an offer
  int offered_count_ = 0;
  NodeQueue offered_instants_;

  // For one frame, in the order of `offered_`.
  std::vector<Lanes> roots_;
  Eigen::ArrayXd emissions_;
  Eigen::ArrayXd forwards_;
  std::vector<int> plain_;
  std::vector<int> branching_;
};

}  // namespace

std::optional<Expectations> forward_backward(const SearchGraph& graph, const HmmSet& hmms,
                                             StateScorer& scorer, const ExpectationOptions& options) {
  Trellis trellis(graph, options.beam);
  const std::optional<double> log_likelihood = trellis.forward(scorer);
  if (!log_likelihood) return std::nullopt;
  return Expectations{*log_likelihood, trellis.backward(options.least_weight),
                      trellis.count_transitions(hmms)};
}

}  // namespace tsebe
