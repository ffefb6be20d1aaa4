#include "search/sound_alikes.h"

#include <algorithm>
#include <map>
#include <utility>

namespace tsebe {
namespace {

// Past so many steps out of one node, as from a word of thousands of meanings, only those are taken that can
// be among the heaviest: the nth cheapest sentence goes on by 1/n of kMaxSoundAlikes arcs, the cheapest.
constexpr int kFreeSteps = 10 * kMaxSoundAlikes;

class Walk {
 public:
  Walk(const SearchGraph& graph, std::span<const int> keys) : graph_(graph), keys_(keys) {}

  std::vector<GraphPath> follow(const GraphPath& path) && {
    int own_words = 0;
    for (auto at = path.nodes.begin(); at != path.nodes.end();) {
      const int node = *at;
      const auto next = std::find_if(at, path.nodes.end(), [&](int other) { return other != node; });
      if (node >= graph_.instant_count())
        move_to(graph_.shape(node).state, next - at);
      else
        own_words = words_after(own_words, node);
      at = next;
    }
    move_to(kNoState, 1);
    std::vector<GraphPath> paths;
    for (const int last : front_) {
      if (steps_[last].words == own_words) continue;
      const double loss = (steps_[last].cost - steps_[front_[0]].cost) / double{kCostsPerNat};
      std::vector<int>& nodes = paths.emplace_back(GraphPath{{}, path.log_score - loss}).nodes;
      for (int at = last; at >= 0; at = steps_[at].previous)
        nodes.insert(nodes.end(), steps_[at].frames, steps_[at].node);
      std::ranges::reverse(nodes);
    }
    return paths;
  }

 private:
  struct Step {
    int node = SearchGraph::kStart;
    int words = 0;  // names those so far
    std::int64_t cost = 0;
    int frames = 1;
    int previous = -1;
  };

  struct Left {
    int sentences = 0;
    int steps = 0;
  };

  struct Move {
    StateId state;
    int frames;
    std::map<std::pair<int, int>, Step> reached;  // by node, so each comes after all that lead to it
    std::map<int, Left> left;                     // by node
  };

  int words_after(int words, int instant) {
    const int arc = graph_.node(instant).word_arc;
    if (arc < 0 || keys_[arc] < 0) return words;
    return prefixes_.try_emplace({words, keys_[arc]}, prefixes_.size() + 1).first->second;
  }

  // Spends some frames in a state, or with kNoState reaches the end.
  void move_to(StateId state, int frames) {
    Move move{state, frames};
    for (const int index : std::exchange(front_, {})) leave(index, move);
    while (!move.reached.empty()) {
      const int node = move.reached.begin()->first.first;
      const bool arrived = state == kNoState ? node == graph_.end() : node >= graph_.instant_count();
      for (const int index : settle(node, move))
        if (arrived)
          front_.push_back(index);
        else
          leave(index, move);
    }
    sort_by_cost(front_);
    front_.resize(std::min<std::size_t>(front_.size(), kMaxSoundAlikes));
  }

  // Takes the steps that reached the lowest node, the cheapest first.
  std::vector<int> settle(int node, Move& move) {
    std::vector<int> here;
    for (auto at = move.reached.begin(); at != move.reached.end() && at->first.first == node;
         at = move.reached.erase(at)) {
      here.push_back(steps_.size());
      steps_.push_back(at->second);
    }
    sort_by_cost(here);
    return here;
  }

  // A node must be left by its cheapest step first.
  void leave(int index, Move& move) {
    const Step from = steps_[index];
    Left& left = move.left[from.node];
    const int share = kMaxSoundAlikes / ++left.sentences;
    const int most = left.steps < kFreeSteps ? std::numeric_limits<int>::max() : left.steps + share;
    graph_.for_each_move(from.node, [&](int to, Cost cost) {
      if (left.steps == most) return;
      Step step{to, from.words, from.cost + cost, 1, index};
      if (to < graph_.instant_count()) {
        step.words = words_after(step.words, to);
      } else {
        if (graph_.shape(to).state != move.state ||
            (move.frames > 1 && graph_.stay(to) == SearchGraph::kNever))
          return;
        step.frames = move.frames;
        step.cost += std::int64_t{graph_.stay(to)} * (move.frames - 1);
      }
      ++left.steps;
      Step& known = move.reached.try_emplace({to, step.words}, step).first->second;
      if (step.cost < known.cost) known = step;
    });
  }

  void sort_by_cost(std::vector<int>& indices) const {
    std::ranges::sort(indices, {},
                      [&](int index) { return std::pair(steps_[index].cost, steps_[index].words); });
  }

  const SearchGraph& graph_;
  std::span<const int> keys_;
  std::vector<Step> steps_{{}};
  std::vector<int> front_{0};
  std::map<std::pair<int, int>, int> prefixes_;
};

}  // namespace

std::vector<GraphPath> sound_alikes(const SearchGraph& graph, const GraphPath& path,
                                    std::span<const int> keys) {
  return Walk(graph, keys).follow(path);
}

}  // namespace tsebe
