// Viterbi beam search. Recognition and forced alignment differ only in their graphs.
#pragma once

#include <boost/core/noinit_adaptor.hpp>
#include <cstdint>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "acoustic/state_scorer.h"
#include "search/node_queue.h"
#include "search/offer_table.h"
#include "search/search_graph.h"

namespace tsebe {

/// A beam, in nats, that prunes nothing.
constexpr float kNoPruning = kMaxLoss;

/// Calls `attempt` with the beam, then with ever wider ones, until it gives a result or no beam would.
auto with_wider_beams(float beam, auto attempt) {
  constexpr float kWideEnough = 2000;
  for (;; beam *= 2.5F)
    if (auto result = attempt(beam); result || beam > kWideEnough) return result;
}

struct GraphPath {
  std::vector<int> nodes;  ///< One for each frame, among those that take no frame.
  double log_score = 0;
};

/// Call begin, then advance as often as frames arrive, then path. How the frames are cut up changes nothing.
class Viterbi {
 public:
  /// The best way to a node at one time.
  struct Token {
    int node;
    int previous;  ///< An index into the tokens.
    Cost cost;     ///< Behind the best token of its frame.
  };

  static constexpr int kKeepAll = std::numeric_limits<int>::max();
  static constexpr int kAnyStates = std::numeric_limits<int>::max();

  /// The graph must outlive the search. Alternatives need every token, so it keeps them all until they are
  /// `most_kept`, and then only the survivors. Beyond `small_graph` nodes, it gives up some speed so that its
  /// memory follows the nodes in play.
  explicit Viterbi(const SearchGraph& graph, int most_kept = 0, int small_graph = 1 << 16);

  /// Starts an utterance. Paths that fall more than `beam` nats behind the best are dropped, and so are the
  /// worst at any frame that has more than `max_states`.
  void begin(float beam, int max_states = kAnyStates);

  /// Takes the frames that the scorer has gained since the last call.
  void advance(StateScorer& scorer);

  /// The best path that reaches the end of the graph with the last frame, if one survived.
  std::optional<GraphPath> path() const;

  /// The best path so far, wherever in the graph it has got to.
  GraphPath leading_path() const;

  const SearchGraph& graph() const { return graph_; }
  std::span<const Token> tokens() const { return std::span(tokens_).first(token_count_); }

  bool kept_all() const { return kept_all_; }

  /// While it keeps all: where the tokens before the first frame end, then where those of each frame do.
  const std::vector<int>& column_ends() const { return column_ends_; }

 private:
  template <typename Slot>
  struct Offers {
    OfferTable<Slot> states;  // for the next frame
    OfferTable<Slot> instants;
  };
  using AnyOffers = std::variant<Offers<OwnSlot>, Offers<HashedSlot>>;

  // A token that has far arcs, and the first of them.
  struct Branching {
    Offer own;
    const SearchGraph::FarArc* arcs;
  };

  static AnyOffers make_offers(const SearchGraph& graph, bool hashed);
  GraphPath trace_back(int last_token) const;
  std::span<const Branching> take_frame(auto& table, StateScorer::Frame scores);
  Cost cutoff(std::span<const Token> tokens, Cost best) const;
  void follow_far_arcs(auto& offers, std::span<const Branching> branching);
  void collect_garbage(auto& table);

  const SearchGraph& graph_;
  int most_kept_;
  bool kept_all_ = false;
  AnyOffers offers_;
  NodeQueue offered_instants_;
  std::vector<Branching> branching_;
  std::vector<Token, boost::noinit_adaptor<std::allocator<Token>>> tokens_;
  std::vector<int> column_ends_;
  int token_count_ = 0;
  int frame_token_ = 0;  // the first of the last frame
  int token_limit_ = 0;
  int end_token_ = -1;
  int frame_ = 0;
  int max_states_ = 0;
  Cost beam_ = 0;
  Cost cutoff_ = 0;  // the beam of the last frame
  std::int64_t best_cost_ = 0;
};

/// Searches a whole utterance. If no path survives, tries again with wider beams.
std::optional<GraphPath> best_path(const SearchGraph& graph, StateScorer& scorer, float beam);

}  // namespace tsebe
