#include "training/estimation.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numeric>

#include "training/array_view.h"

namespace tsebe {

namespace {

// Each Gaussian's posterior at each of a block of frames.
void share_out(const PackedMixture& mixture, std::span<const Observation> block, Moments& moments,
               std::vector<Lanes>& shares) {
  std::array<const float*, kBlockFrames> frames{};
  std::ranges::transform(block, frames.begin(), &Observation::frame);
  moments.load({frames.data(), block.size()});
  Lanes total;
  mixture.score(moments, shares, total);
  exp_less(shares, total);
}

}  // namespace

std::vector<GaussianSums> gather(const Mixture& mixture, const Observations& observations) {
  const int size = mixture.size();
  const int dimension = mixture[0].mean.size();
  std::vector<GaussianSums> sums(size, GaussianSums(dimension));
  const PackedMixture packed(mixture);
  Moments moments(dimension);
  std::vector<Lanes> shares(size);
  shares[0].fill(1);
  Matrix weighted(kBlockFrames, whole_blocks(1 + 2 * dimension));  // a row of [1, x, x²] for each frame
  Matrix block_sums(size, weighted.columns());
  for (std::span rest = observations; !rest.empty();) {
    const int count = std::min<std::size_t>(kBlockFrames, rest.size());
    if (size > 1) share_out(packed, rest.first(count), moments, shares);
    for (int i = 0; i < count; ++i) {
      const auto frame = view(std::span(rest[i].frame, dimension));
      auto row = view(weighted[i]);
      row[0] = rest[i].weight;
      row.segment(1, dimension) = rest[i].weight * frame;
      row.segment(1 + dimension, dimension) = rest[i].weight * frame.square();
    }
    view(block_sums.values()).setZero();
    multiply_add({shares[0].data(), size, count, kBlockFrames, 1}, weighted.values().data(),
                 block_sums.values().data(), weighted.columns());
    for (int g = 0; g < size; ++g)
      std::ranges::transform(sums[g].values(), block_sums[g], sums[g].values().begin(), std::plus());
    rest = rest.subspan(count);
  }
  return sums;
}

double total_weight(const Observations& observations) {
  double total = 0;
  for (const Observation& observation : observations) total += observation.weight;
  return total;
}

GaussianSums::GaussianSums(const Gaussian& gaussian) : GaussianSums(gaussian.mean.size()) {
  add({gaussian.mean.data()});
  const std::span<double> squares = values().last(gaussian.variance.size());
  std::ranges::transform(squares, gaussian.variance, squares.begin(), std::plus());
}

void GaussianSums::add(const Observation& observation) {
  const int dimension = sums_.size() / 2;
  sums_[0] += observation.weight;
  for (int i = 0; i < dimension; ++i) {
    const double value = observation.frame[i];
    sums_[1 + i] += observation.weight * value;
    sums_[1 + dimension + i] += observation.weight * value * value;
  }
}

void GaussianSums::add(const GaussianSums& other, double weight) {
  for (std::size_t i = 0; i < sums_.size(); ++i) sums_[i] += weight * other.sums_[i];
}

Gaussian GaussianSums::fit(std::span<const float> variance_floor) const {
  const int dimension = sums_.size() / 2;
  Gaussian gaussian{1, std::vector<float>(dimension), std::vector<float>(dimension)};
  for (int i = 0; i < dimension; ++i) {
    const double mean = sums_[1 + i] / count();
    gaussian.mean[i] = mean;
    gaussian.variance[i] =
        std::max<double>(sums_[1 + dimension + i] / count() - mean * mean, variance_floor[i]);
  }
  return gaussian;
}

double GaussianSums::log_likelihood(std::span<const float> variance_floor) const {
  const int dimension = sums_.size() / 2;
  const double scale = 1 / count();
  double determinant = 1;  // in units of the floor, which keeps it in range
  for (int i = 0; i < dimension; ++i) {
    const double mean = sums_[1 + i] * scale;
    determinant *= std::max((sums_[1 + dimension + i] * scale - mean * mean) / variance_floor[i], 1.0);
  }
  return -count() / 2 * std::log(determinant);
}

Mixture reestimate(const Mixture& mixture, const Observations& observations,
                   std::span<const float> variance_floor, double least_count) {
  if (total_weight(observations) <= least_count) return mixture;
  const std::vector<GaussianSums> sums = gather(mixture, observations);
  const double enough =
      std::min(least_count, std::ranges::max_element(sums, {}, &GaussianSums::count)->count());
  Mixture next;
  double total = 0;
  for (const GaussianSums& each : sums) {
    if (each.count() < enough) continue;
    next.push_back(each.fit(variance_floor));
    total += next.back().weight = each.count();
  }
  for (Gaussian& gaussian : next) gaussian.weight /= total;
  return next;
}

Mixture reestimate_against(const Mixture& mixture, const Observations& towards, const Observations& away,
                           std::span<const float> variance_floor, double inertia) {
  std::vector<GaussianSums> sums = gather(mixture, towards);
  const std::vector<GaussianSums> against = gather(mixture, away);
  std::vector<float> floor(variance_floor.size());
  Mixture next;
  double total = 0;
  for (std::size_t g = 0; g < mixture.size(); ++g) {
    const double own = inertia + 2 * against[g].count();
    const double growth = (own + sums[g].count()) / (own + against[g].count());
    sums[g].add(against[g], -1);
    sums[g].add(GaussianSums(mixture[g]), own);
    // Taking frames away could make a variance negative, so one step may at most halve it.
    std::ranges::transform(variance_floor, mixture[g].variance, floor.begin(),
                           [](float least, float old) { return std::max(least, old / 2); });
    next.push_back(sums[g].fit(floor));
    total += next.back().weight = growth * mixture[g].weight;
  }
  for (Gaussian& gaussian : next) gaussian.weight /= total;
  return next;
}

void split(Mixture& mixture, int size) {
  while (mixture.size() < size) {
    Gaussian& heaviest = *std::ranges::max_element(mixture, {}, &Gaussian::weight);
    heaviest.weight /= 2;
    Gaussian twin = heaviest;
    for (std::size_t i = 0; i < twin.mean.size(); ++i) {
      const float step = 0.2F * std::sqrt(twin.variance[i]);
      heaviest.mean[i] += step;
      twin.mean[i] -= step;
    }
    mixture.push_back(std::move(twin));
  }
}

void reestimate_transitions(std::vector<Matrix>& transitions, std::span<const TransitionCount> counts,
                            float least_probability) {
  constexpr double kLeastVisits = 2.5;
  std::vector<Eigen::ArrayXXd> totals;
  totals.reserve(transitions.size());
  for (const Matrix& odds : transitions)
    totals.emplace_back(Eigen::ArrayXXd::Zero(odds.columns(), odds.rows()));
  for (const TransitionCount& each : counts) totals[each.transitions](each.to, each.from) += each.count;
  for (std::size_t i = 0; i < transitions.size(); ++i)
    for (int from = 0; from < transitions[i].rows(); ++from) {
      const auto seen = totals[i].col(from);
      if (seen.sum() < kLeastVisits) continue;
      Eigen::Map<Eigen::ArrayXf> row(transitions[i][from].data(), seen.size());
      row = (row > 0).select((seen / seen.sum()).cast<float>().max(least_probability), 0);
      row /= row.sum();
    }
}

}  // namespace tsebe
