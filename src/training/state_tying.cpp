#include "training/state_tying.h"

#include <algorithm>
#include <deque>
#include <map>

namespace tsebe {
namespace {

using Asks = TreeNode::Asks;
using Contexts = std::vector<const ContextSums*>;

// Many questions divide the training contexts alike, yet differ on unseen ones. Rounding must not choose.
constexpr double kTie = 1e-4;

PhoneId neighbour(const ContextSums& context, Asks side) {
  return side == Asks::kLeft ? context.left : context.right;
}

// The question that gains the most, or a leaf if none gains enough.
TreeNode best_question(const Contexts& contexts, const std::vector<PhoneClass>& classes,
                       const TyingOptions& options) {
  const GaussianSums none(options.variance_floor.size());
  GaussianSums all = none;
  for (const ContextSums* context : contexts) all.add(context->sums);
  TreeNode best;
  if (all.count() < 2 * options.least_count) return best;
  double most = all.log_likelihood(options.variance_floor) + options.least_gain;
  GaussianSums yes;
  GaussianSums no;
  for (const Asks side : {Asks::kLeft, Asks::kRight}) {
    std::map<PhoneId, GaussianSums> by_neighbour;
    for (const ContextSums* context : contexts)
      by_neighbour.try_emplace(neighbour(*context, side), none).first->second.add(context->sums);
    for (int question = 0; question < classes.size(); ++question) {
      yes = none;
      for (const PhoneId phone : classes[question])
        if (const auto sums = by_neighbour.find(phone); sums != by_neighbour.end()) yes.add(sums->second);
      if (std::min(yes.count(), all.count() - yes.count()) < options.least_count) continue;
      no = all;
      no.add(yes, -1);
      const double fit =
          yes.log_likelihood(options.variance_floor) + no.log_likelihood(options.variance_floor);
      if (fit > most) std::tie(most, best) = std::pair(fit + kTie, TreeNode{side, question});
    }
  }
  return best;
}

}  // namespace

std::vector<TreeNode> grow_tree(std::span<const ContextSums> contexts, const std::vector<PhoneClass>& classes,
                                const TyingOptions& options) {
  std::deque<Contexts> open(1);
  for (const ContextSums& context : contexts) open[0].push_back(&context);
  std::vector<TreeNode> nodes;
  for (int leaves = 0; !open.empty(); open.pop_front()) {
    TreeNode node = best_question(open.front(), classes, options);
    if (node.asks == Asks::kNothing) {
      node.value = leaves++;
    } else {
      node.yes = nodes.size() + open.size();
      node.no = node.yes + 1;
      Contexts& yes = open.emplace_back();
      Contexts& no = open.emplace_back();
      for (const ContextSums* context : open.front())
        (std::ranges::binary_search(classes[node.value], neighbour(*context, node.asks)) ? yes : no)
            .push_back(context);
    }
    nodes.push_back(node);
  }
  return nodes;
}

}  // namespace tsebe
