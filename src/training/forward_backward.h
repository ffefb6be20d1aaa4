// The Baum-Welch expectations for one utterance: how likely each state is at each frame, over all paths.
#pragma once

#include <optional>
#include <vector>

#include "acoustic/state_scorer.h"
#include "search/search_graph.h"

namespace tsebe {

struct Occupancy {
  StateId state = 0;
  int frame = 0;
  float weight = 0;
};

struct TransitionCount {
  int transitions = 0;
  int from = 0;
  int to = 0;
  float count = 0;
};

struct Expectations {
  double log_likelihood = 0;
  std::vector<Occupancy> occupancies;
  std::vector<TransitionCount> transitions;
};

struct ExpectationOptions {
  float beam = 200;            ///< In nats. Above 600, the range of a double is what prunes.
  float least_weight = 0.02F;  ///< Smaller occupancies are left out, with the transitions from them.
};

/// Nothing if no path within the beam fits the frames.
std::optional<Expectations> forward_backward(const SearchGraph& graph, const HmmSet& hmms,
                                             StateScorer& scorer, const ExpectationOptions& options);

}  // namespace tsebe
