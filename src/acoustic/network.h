// A small time-delay network that scores tied states.
#pragma once

#include <vector>

#include "acoustic/rounded.h"
#include "acoustic/state_scorer.h"
#include "base/matrix.h"

namespace tsebe {

/// Every layer but the last is rectified, and adds this much of its input if that has the same width.
constexpr float kBypass = 0.7F;

struct Layer {
  int dilation = 0;  ///< It sees the steps this far before and after its own; 0 for its own alone.
  Matrix weights;    ///< The inputs of each step that it sees, by its outputs: a multiple of kBlockFrames.
  Matrix bias;       ///< One row.

  int taps() const { return dilation > 0 ? 3 : 1; }
  int inputs() const { return weights.rows() / taps(); }
  int outputs() const { return weights.columns(); }
};

/// The steps that one tap of a layer joins: output step `to + i` sees input step `from + i`.
struct TapSpan {
  int from = 0;
  int to = 0;
  int count = 0;
};

/// Beyond the ends of the input there are zeros.
TapSpan tap_span(const Layer& layer, int tap, int steps);

struct Network {
  std::vector<Layer> layers;

  /// The first outputs of the last layer are the states' log likelihoods, each frame's up to a constant.
  int state_count = 0;
};

/// Has a row for each step.
Matrix apply_layer(const Network& network, int index, const Matrix& input);

/// A network with its weights in 16 bits, for recognition.
class RoundedNetwork {
 public:
  /// The network must outlive it.
  explicit RoundedNetwork(const Network& network);

  const Network& network() const { return network_; }

  /// All the layers in turn.
  Matrix apply(Matrix steps) const;

 private:
  const Network& network_;
  std::vector<RoundedColumns> weights_;  // by layer, then by block of outputs, then by tap
};

class NetworkScorer : public StateScorer {
 public:
  /// Both must outlive the scorer.
  NetworkScorer(const RoundedNetwork& network, const Matrix& frames)
      : StateScorer(network.network().state_count), network_(network), frames_(frames) {}

  int frame_count() const override { return frames_.rows(); }
  Lanes best() override;

 private:
  void prepare(int first_frame, int count) override;
  void compute(StateId state, Lanes& scores) override;

  const RoundedNetwork& network_;
  const Matrix& frames_;
  Matrix outputs_;  // for a window of the utterance, so that a long one needs no more memory
  int window_first_ = 0;
  int window_end_ = 0;
  std::array<const float*, kBlockFrames> rows_{};  // for each frame of the block
};

}  // namespace tsebe
