#include "acoustic/gaussians.h"

#include <cmath>
#include <numbers>
#include <utility>

namespace tsebe {
namespace {

constexpr double kMostError = 0.5;  // nats

// The root mean square length of [1, x, x²] in these units, were frames drawn from all the Gaussians alike.
double usual_length(const std::vector<Mixture>& mixtures, std::span<const float> units) {
  double sum = 0;
  int count = 0;
  for (const Mixture& mixture : mixtures)
    for (const auto& [weight, mean, variance] : mixture) {
      for (std::size_t i = 0; i < mean.size(); ++i) {
        const double square = mean[i] * mean[i] + variance[i];
        const double linear = units[1 + i], quadratic = units[1 + mean.size() + i] * square;
        sum += linear * linear * square + quadratic * quadratic;
      }
      ++count;
    }
  return std::hypot(units[0], std::sqrt(sum / count));
}

}  // namespace

double log_normaliser(const Gaussian& gaussian) {
  double sum = 0;
  double product = 1;  // logarithms are slow, so it takes few
  for (const float variance : gaussian.variance)
    if (product *= variance; product < 1e-200 || product > 1e200) sum += std::log(std::exchange(product, 1));
  return sum + std::log(product) + gaussian.variance.size() * std::log(2 * std::numbers::pi);
}

void Moments::load(std::span<const float* const> frames) {
  const int dimension = rows_.size() / 2;
  for (int i = 0; i < dimension; ++i) {
    Lanes& values = rows_[1 + i];
    for (std::size_t frame = 0; frame < frames.size(); ++frame) values[frame] = frames[frame][i];
    std::ranges::transform(values, rows_[1 + dimension + i].begin(), [](float x) { return x * x; });
  }
}

void Moments::load(const Matrix& frames, int first, int count) {
  std::array<const float*, kBlockFrames> starts{};
  for (int i = 0; i < count; ++i) starts[i] = frames[first + i].data();
  load(std::span(starts).first(count));
}

PackedMixture::PackedMixture(const Mixture& mixture)
    : weights_(mixture.size(), 1 + 2 * mixture[0].mean.size()) {
  for (int g = 0; g < weights_.rows(); ++g) {
    const auto& [weight, mean, variance] = mixture[g];
    const std::span<float> row = weights_[g];
    double constant = log_normaliser(mixture[g]);
    for (std::size_t i = 0; i < mean.size(); ++i) {
      row[1 + i] = mean[i] / variance[i];
      row[1 + mean.size() + i] = -0.5F / variance[i];
      constant += mean[i] * row[1 + i];
    }
    row[0] = std::log(std::max(weight, 1e-30F)) - constant / 2;
  }
}

void PackedMixture::score(const Moments& moments, std::vector<Lanes>& parts, Lanes& total) const {
  if (parts.size() < weights_.rows()) parts.resize(weights_.rows());
  const std::span<Lanes> used(parts.data(), weights_.rows());
  multiply(weights_.values(), moments.rows(), used);
  log_sum_exp(used, total);
}

std::vector<PackedMixture> pack(const std::vector<Mixture>& mixtures) {
  return std::vector<PackedMixture>(mixtures.begin(), mixtures.end());
}

RoundedMixtures::RoundedMixtures(const std::vector<Mixture>& mixtures) {
  for (const Mixture& mixture : mixtures) first_rows.push_back(first_rows.back() + mixture.size());
  Matrix all(first_rows.back(), 1 + 2 * mixtures[0][0].mean.size());
  for (auto next = all.values().begin(); const Mixture& mixture : mixtures)
    next = std::ranges::copy(PackedMixture(mixture).weights().values(), next).out;
  units.assign(all.columns(), 1e-9F);
  for (int row = 0; row < all.rows(); ++row)
    std::ranges::transform(all[row], units, units.begin(),
                           [&](float weight, float unit) { return unit + std::abs(weight) / all.rows(); });
  for (int row = 0; row < all.rows(); ++row)
    std::ranges::transform(all[row], units, all[row].begin(), std::divides());
  weights.assign(all.values(), all.columns());
  const double longest_row = kRoundedLength * std::ranges::max(weights.scales);
  precise = kRoundingError * longest_row * usual_length(mixtures, units) < kMostError;
}

void RoundedGaussianScorer::prepare(int first_frame, int count) {
  moments_.load(features_, first_frame, count);
  rounded_moments_.assign(moments_.rows(), states_.units);
}

void RoundedGaussianScorer::compute(StateId state, Lanes& scores) {
  const std::size_t count = states_.first_rows[state + 1] - states_.first_rows[state];
  if (parts_.size() < count) parts_.resize(count);
  const std::span used(parts_.data(), count);
  multiply(states_.weights, states_.first_rows[state], rounded_moments_, used);
  log_sum_exp(used, scores);
}

}  // namespace tsebe
