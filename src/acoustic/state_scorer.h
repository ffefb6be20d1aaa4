// All that the search knows of acoustics: the score of a tied state at a frame.
#pragma once

#include <algorithm>
#include <vector>

#include "acoustic/hmm_set.h"
#include "acoustic/kernels.h"

namespace tsebe {

/// The scores of one utterance, computed a block of frames at a time and only for the states that are asked
/// for.
class StateScorer {
 public:
  explicit StateScorer(int state_count) : ready_(state_count), scores_(state_count) {}
  virtual ~StateScorer() = default;

  /// The frames so far. It may grow as audio arrives.
  virtual int frame_count() const = 0;

  /// Moves to the block that starts at `first_frame`, and gives the number of frames in it.
  int load(int first_frame) {
    const int count = std::min(kBlockFrames, frame_count() - first_frame);
    std::ranges::fill(ready_, 0);
    prepare(first_frame, count);
    return count;
  }

  /// A state's log likelihoods in the block.
  const Lanes& operator[](StateId state) {
    if (!ready_[state]) fill(state);
    return scores_[state];
  }

  /// The same for one frame, through pointers that a loop can keep in registers.
  struct Frame {
    StateScorer* scorer;
    const char* ready;
    const float* scores;

    float operator[](unsigned state) const {
      if (!ready[state]) [[unlikely]]
        scorer->fill(state);
      return scores[std::size_t{state} * kBlockFrames];
    }
  };
  Frame frame(int lane) { return {this, ready_.data(), &scores_[0][lane]}; }

  /// The best score of any state, at each frame of the block.
  virtual Lanes best() {
    for (StateId state = 0; state < ready_.size(); ++state) (*this)[state];
    return largest(scores_);
  }

 private:
  virtual void prepare(int first_frame, int count) = 0;
  virtual void compute(StateId state, Lanes& scores) = 0;

  [[gnu::cold, gnu::noinline]] void fill(StateId state) {
    compute(state, scores_[state]);
    ready_[state] = 1;
  }

  std::vector<char> ready_;
  std::vector<Lanes> scores_;
};

}  // namespace tsebe
