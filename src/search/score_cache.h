// A scorer that remembers, so that reading a path's scores after the search costs next to nothing.
#pragma once

#include <vector>

#include "acoustic/state_scorer.h"

namespace tsebe {

/// Keeps the scores that were asked for, up to a fixed amount of memory. The rest are computed again.
class ScoreCache : public StateScorer {
 public:
  /// `source` must have all its frames, and outlive the cache.
  ScoreCache(StateScorer& source, int state_count) : StateScorer(state_count), source_(source) {}

  int frame_count() const override { return source_.frame_count(); }
  Lanes best() override { return blocks_[block_].best; }

  /// If it is full, forgets the states, so that the few which are asked for next are computed only once more.
  void make_room();

 private:
  struct Block {
    Lanes best;
    std::vector<StateId> states;
    std::vector<Lanes> scores;
  };

  void prepare(int first_frame, int count) override;
  void compute(StateId state, Lanes& scores) override;
  StateScorer& loaded_source();

  StateScorer& source_;
  std::vector<Block> blocks_;
  int block_ = 0;
  int source_block_ = -1;
  std::size_t kept_ = 0;
};

}  // namespace tsebe
