// Mixtures of diagonal Gaussians, scored as one matrix product over [1, x, x²].
#pragma once

#include <span>
#include <vector>

#include "acoustic/rounded.h"
#include "acoustic/state_scorer.h"
#include "base/matrix.h"

namespace tsebe {

struct Gaussian {
  float weight = 1;
  std::vector<float> mean;
  std::vector<float> variance;
};

using Mixture = std::vector<Gaussian>;

/// Σ ln(2π variance): HTK's GCONST.
double log_normaliser(const Gaussian& gaussian);

/// A block of frames as [1, x, x²].
class Moments {
 public:
  explicit Moments(int dimension) : rows_(1 + 2 * dimension) { rows_[0].fill(1); }

  /// Takes up to kBlockFrames frames, each of `dimension` values.
  void load(std::span<const float* const> frames);
  void load(const Matrix& frames, int first, int count);

  std::span<const Lanes> rows() const { return rows_; }

 private:
  std::vector<Lanes> rows_;
};

/// A mixture as the rows that multiply Moments.
class PackedMixture {
 public:
  explicit PackedMixture(const Mixture& mixture);

  /// Gives the mixture's log likelihood, and leaves each weighted Gaussian's in `parts`.
  void score(const Moments& moments, std::vector<Lanes>& parts, Lanes& total) const;

  const Matrix& weights() const { return weights_; }

 private:
  Matrix weights_;
};

std::vector<PackedMixture> pack(const std::vector<Mixture>& mixtures);

/// In single precision, for results that must equal HTK's, and for mixtures that 16 bits cannot hold.
class GaussianScorer : public StateScorer {
 public:
  /// Both must outlive the scorer. `features` has a row for each frame.
  GaussianScorer(const std::vector<PackedMixture>& states, const Matrix& features)
      : StateScorer(states.size()), states_(states), features_(features), moments_(features.columns()) {}

  int frame_count() const override { return features_.rows(); }

 private:
  void prepare(int first_frame, int count) override { moments_.load(features_, first_frame, count); }
  void compute(StateId state, Lanes& scores) override { states_[state].score(moments_, parts_, scores); }

  const std::vector<PackedMixture>& states_;
  const Matrix& features_;
  Moments moments_;
  std::vector<Lanes> parts_;
};

/// The packed rows of all the states, in 16 bits.
struct RoundedMixtures {
  explicit RoundedMixtures(const std::vector<Mixture>& mixtures);

  RoundedRows weights;
  std::vector<int> first_rows{0};  ///< Of each state, and one more.
  std::vector<float> units;  ///< Of each column, so that rounding does not depend on the features' scales.

  /// Whether scores will be right to a few tenths of a nat. Not so if means lie far from 0, or a variance is
  /// far below the rest: a score is then the small difference of large terms.
  bool precise = false;
};

/// Twice as fast, for mixtures that are `precise`.
class RoundedGaussianScorer : public StateScorer {
 public:
  /// Both must outlive the scorer.
  RoundedGaussianScorer(const RoundedMixtures& states, const Matrix& features)
      : StateScorer(states.first_rows.size() - 1),
        states_(states),
        features_(features),
        moments_(features.columns()) {}

  int frame_count() const override { return features_.rows(); }

 private:
  void prepare(int first_frame, int count) override;
  void compute(StateId state, Lanes& scores) override;

  const RoundedMixtures& states_;
  const Matrix& features_;
  Moments moments_;
  RoundedColumns rounded_moments_;
  std::vector<Lanes> parts_;
};

}  // namespace tsebe
