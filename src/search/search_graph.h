// The graph that the search walks: flat arrays of HMM states, built once and shared between threads.
#pragma once

#include <limits>
#include <vector>

#include "search/cost.h"
#include "search/phone_network.h"

namespace tsebe {

constexpr StateId kNoState = -1;

/// A node with a state takes one frame. One without takes no time: it joins paths, or marks the end of a word
/// or a phone that was skipped.
struct StateNode {
  StateId state = kNoState;
  PhoneId phone = kNoPhone;
  int transitions = 0;  ///< Its HMM's transition matrix,
  int position = 0;     ///< and its row there.
  bool pause = false;   ///< The phone is the optional silence, and part of no word.
  bool odd = false;     ///< Alternates along a word.
  int word_arc = -1;    ///< Of the word that ends here, as in PhoneNetwork::Ending.
  int pronunciation = 0;
};

/// Whether a path that goes from one node to the other stays within a phone.
inline bool in_one_phone(const StateNode& from, const StateNode& to) {
  return from.state != kNoState && to.state != kNoState && from.pause == to.pause && from.odd == to.odd;
}

/// A directory has millions of nodes, so each is eight bytes, and what many have in common is kept once.
class SearchGraph {
 public:
  /// No arc leads here, so it also stands for the target of an arc that is not there.
  static constexpr int kStart = 0;
  static constexpr Cost kNever = std::numeric_limits<Cost>::max() / 2;

  /// A state of an HMM, with the costs of staying in it and of moving on.
  struct alignas(32) Shape {
    StateId state = kNoState;
    Cost stay = kNever;
    Cost move = 0;
    Cost entry = 0;  ///< From outside its phone.
    PhoneId phone = kNoPhone;
    int transitions = 0;
    int position = 0;
  };

  struct Node {
    static constexpr int kOdd = 1;
    static constexpr int kPause = 2;
    static constexpr int kFlagBits = 2;

    int kind = 0;  ///< A shape's index above the flags, or the complement of an ending's. 0 is a junction.

    /// Most states only stay or move on to one other, and this is that one: the search takes both arcs
    /// without a loop. Any other node has the complement of where its far arcs begin.
    int link = ~0;
  };

  /// Those of one node lie together, the cheapest first. The first of all leads to kStart, and stands for
  /// none.
  struct FarArc {
    int to : 31 = kStart;
    bool last : 1 = true;
    Cost cost = kNever;
  };

  /// See spell_out for `lookahead`.
  SearchGraph(const WordNetwork& words, const PhoneStrings& strings, const HmmSet& hmms,
              const GraphOptions& options, float lookahead = 0);
  SearchGraph(PhoneNetwork phones, const HmmSet& hmms);

  /// Moves the cost of entering a word back into the last phone of the word before, whose copy for that
  /// neighbour can lead nowhere else. A beam then drops those copies sooner. No whole path changes its cost.
  void pay_early();

  int node_count() const { return nodes_.size(); }
  int end() const { return end_; }

  /// The nodes that take no frame come first, and arcs between them lead to higher numbers.
  int instant_count() const { return instant_count_; }

  /// What every path has besides its arcs.
  float log_weight() const { return log_weight_; }

  StateNode node(int index) const {
    const int kind = nodes_[index].kind;
    if (kind < 0)
      return {.word_arc = endings_[~kind].word_arc, .pronunciation = endings_[~kind].pronunciation};
    const Shape& own = shape(index);
    return {own.state,
            own.phone,
            own.transitions,
            own.position,
            (kind & Node::kPause) != 0,
            (kind & Node::kOdd) != 0};
  }

  /// Not for the end of a word.
  const Shape& shape(int node) const { return shapes_[nodes_[node].kind >> Node::kFlagBits]; }

  const Node* nodes() const { return nodes_.data(); }
  const Shape* shapes() const { return shapes_.data(); }
  const FarArc* far_arcs() const { return far_arcs_.data(); }

  /// Calls `visit(to, cost)` for each arc from a node to another.
  void for_each_move(int from, auto visit) const {
    if (nodes_[from].link > 0) return visit(nodes_[from].link, shape(from).move);
    for (const FarArc* arc = &far_arcs_[~nodes_[from].link]; arc->to != kStart; ++arc) {
      visit(int{arc->to}, arc->cost);
      if (arc->last) return;
    }
  }

  /// The cost of a node's arc to itself, or kNever.
  Cost stay(int node) const { return node < instant_count_ ? kNever : shape(node).stay; }

 private:
  class Expander;

  // Puts the nodes that take no frame before the states. Until then, arcs name them by complements.
  void place_instants(std::vector<Node> instants);

  std::vector<Node> nodes_;
  std::vector<Shape> shapes_{{}};
  std::vector<FarArc> far_arcs_{{}};
  std::vector<PhoneNetwork::Ending> endings_;
  int instant_count_ = 0;
  int end_ = 0;
  float log_weight_ = 0;
};

}  // namespace tsebe
