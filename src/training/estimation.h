// The maximisation step: new Gaussians and transitions from expectations, and more Gaussians by splitting.
#pragma once

#include <span>
#include <vector>

#include "acoustic/gaussians.h"
#include "training/forward_backward.h"

namespace tsebe {

/// The least width that holds so many columns and that `multiply_add` takes.
constexpr int whole_blocks(int columns) { return (columns + kBlockFrames - 1) / kBlockFrames * kBlockFrames; }

/// A frame, and the share of it that belongs to some state.
struct Observation {
  const float* frame = nullptr;
  float weight = 1;
};

using Observations = std::vector<Observation>;

double total_weight(const Observations& observations);

/// Sums of weights, of frames and of their squares: all that one diagonal Gaussian needs.
class GaussianSums {
 public:
  explicit GaussianSums(int dimension = 0) : sums_(1 + 2 * dimension) {}

  /// Those of one frame's worth of a Gaussian.
  explicit GaussianSums(const Gaussian& gaussian);

  void add(const Observation& observation);
  void add(const GaussianSums& other, double weight = 1);

  double count() const { return sums_[0]; }

  /// The mean and the floored variance; the weight is 1.
  Gaussian fit(std::span<const float> variance_floor) const;

  /// Of the frames under that Gaussian, less a constant for each frame.
  double log_likelihood(std::span<const float> variance_floor) const;

  /// [1, x, x²], as in Moments.
  std::span<double> values() { return sums_; }

 private:
  std::vector<double> sums_;
};

/// Each Gaussian's sums, over its posterior share of each frame.
std::vector<GaussianSums> gather(const Mixture& mixture, const Observations& observations);

/// One step of expectation and maximisation within a state. A Gaussian that wins fewer than `least_count`
/// frames is removed, unless it is the heaviest; with that few in all, the mixture stays as it is.
Mixture reestimate(const Mixture& mixture, const Observations& observations,
                   std::span<const float> variance_floor, double least_count);

/// One step of extended Baum-Welch (Povey et al. 2008), towards some frames and away from others. Each
/// Gaussian resists as if it had `inertia` frames of its own, and two more for each that it moves away from.
Mixture reestimate_against(const Mixture& mixture, const Observations& towards, const Observations& away,
                           std::span<const float> variance_floor, double inertia);

/// Halves the heaviest Gaussian, 0.2 standard deviations each way, until there are `size`.
void split(Mixture& mixture, int size);

/// Rows that were hardly visited stay as they are, and no possible step falls below `least_probability`.
void reestimate_transitions(std::vector<Matrix>& transitions, std::span<const TransitionCount> counts,
                            float least_probability);

}  // namespace tsebe
