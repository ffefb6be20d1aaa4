// The ways back from the tokens of a search.
#pragma once

#include <map>
#include <vector>

#include "search/viterbi.h"

namespace tsebe {

/// The tokens of one frame, by their nodes. The search must have kept all its tokens.
class TokenColumn {
 public:
  /// More `slots` than the tokens need make `find` faster, and cost nothing when a column is opened again.
  void open(const Viterbi& search, int column, std::size_t slots = 0);

  bool is_open() const { return !latest_.empty(); }
  std::span<const Viterbi::Token> tokens() const { return tokens_; }

  /// Where its tokens begin among the search's.
  int first() const { return first_; }

  /// An index into its own tokens, or -1. Only a collision branches.
  int find(int node) const {
    int i = latest_[node & (latest_.size() - 1)];
    while ((tokens_[i & ~(i >> 31)].node ^ node) & ~(i >> 31)) [[unlikely]] i = earlier_[i];
    return i;
  }

 private:
  std::span<const Viterbi::Token> tokens_;
  int first_ = 0;
  std::vector<int> latest_;  // a hash table of chains
  std::vector<int> earlier_;
};

/// A graph's arcs by the node that they lead to.
class ArrivingArcs {
 public:
  struct Way {
    int token;          ///< An index into the search's tokens.
    std::int64_t cost;  ///< The token's and the arc's.
  };

  explicit ArrivingArcs(const SearchGraph& graph);

  /// The ways from a column into a node, which it puts in `room`. `graph` is the one that this was made from.
  std::span<Way> find(const SearchGraph& graph, const TokenColumn& column, int node,
                      std::vector<Way>& room) const;

 private:
  std::vector<int> links_;                 // as SearchGraph::Node::link, but backwards, and 0 for none
  std::vector<SearchGraph::FarArc> arcs_;  // each node's from the highest source down
  std::map<int, int> hubs_;                // how many arcs arrive, where they are many
};

}  // namespace tsebe
