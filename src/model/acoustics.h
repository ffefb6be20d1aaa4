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
    if (model.mixtures.empty()) return;
    if (RoundedMixtures rounded(model.mixtures); rounded.precise)
      rounded_ = std::move(rounded);
    else
      packed_ = pack(model.mixtures);
  }

  /// Takes the front end's frames after `project`. They must outlive the scorer.
  std::unique_ptr<StateScorer> scorer(const Matrix& frames) const {
    if (rounded_) return std::make_unique<RoundedGaussianScorer>(*rounded_, frames);
    if (!packed_.empty()) return std::make_unique<GaussianScorer>(packed_, frames);
    return std::make_unique<NetworkScorer>(network_, frames);
  }

 private:
  // Only one of these holds anything.
  RoundedNetwork network_;
  std::optional<RoundedMixtures> rounded_;
  std::vector<PackedMixture> packed_;
};

}  // namespace tsebe
