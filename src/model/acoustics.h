// A model's parameters, laid out for scoring.
#pragma once

#include <memory>
#include <optional>

#include "model/model.h"

namespace tsebe {

/// Immutable and thread-safe.
class Acoustics {
 public:
  /// The model must outlive it.
  explicit Acoustics(const Model& model) : network_(model.network) {
    if (!model.mixtures.empty()) mixtures_.emplace(model.mixtures);
  }

  /// Takes the front end's frames after `project`. They must outlive the scorer.
  std::unique_ptr<StateScorer> scorer(const Matrix& frames) const {
    if (mixtures_) return std::make_unique<RoundedGaussianScorer>(*mixtures_, frames);
    return std::make_unique<NetworkScorer>(network_, frames);
  }

 private:
  RoundedNetwork network_;
  std::optional<RoundedMixtures> mixtures_;
};

}  // namespace tsebe
