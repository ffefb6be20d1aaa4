#include "training/criterion.h"

#include <Eigen/Core>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "training/array_view.h"
#include "training/forward_backward.h"

namespace tsebe {
namespace {

constexpr float kNegligible = 1e-5F;   // a state with less of a frame's weight can only stay or leak
constexpr float kLeastExponent = -40;  // clear of denormal numbers

// Forward-backward through the stays in order, each near its place. Gives the log of the paths' weight, if
// any.
std::optional<double> weigh_right_paths(const Matrix& odds, const Stays& stays,
                                        std::vector<Occupancy>& shares) {
  // A stay's frames are cells next to each other, after those of the stay before.
  struct Band {
    int first, end, offset;
  };
  std::vector<Band> bands;
  for (const auto& [state, first_frame, end_frame] : stays) {
    const int first = std::max(first_frame - Criterion::kSlackFrames, 0);
    const int end = std::min(end_frame + Criterion::kSlackFrames, odds.rows());
    bands.push_back({first, end, static_cast<int>(shares.size()) - first});
    for (int t = first; t < end; ++t) shares.push_back({state, t, 0});
  }
  constexpr double kNever = -1e30;
  std::vector forward(shares.size(), kNever);
  std::vector backward(shares.size(), kNever);
  const auto either = [&](const std::vector<double>& cells, int stay, int other, int t) {
    const auto at = [&](int i) {
      return i >= 0 && i < bands.size() && t >= bands[i].first && t < bands[i].end
                 ? cells[bands[i].offset + t]
                 : kNever;
    };
    const auto [least, most] = std::minmax({at(stay), at(other)});
    return most + std::log1p(std::exp(std::max(least - most, -50.0)));
  };
  const auto score = [&](int i, int t) { return std::log(odds[t][stays[i].state]); };
  const int last = stays.size() - 1;
  for (int i = 0; i <= last; ++i)
    for (int t = bands[i].first; t < bands[i].end; ++t)
      forward[bands[i].offset + t] = score(i, t) + (i + t == 0 ? 0 : either(forward, i, i - 1, t - 1));
  const double total = either(forward, last, -1, odds.rows() - 1);
  if (total < kNever / 2) return std::nullopt;
  for (int i = last; i >= 0; --i)
    for (int t = bands[i].end - 1; t >= bands[i].first; --t) {
      const int cell = bands[i].offset + t;
      const double rest = i == last && t + 1 == odds.rows() ? 0 : either(backward, i, i + 1, t + 1);
      backward[cell] = score(i, t) + rest;
      shares[cell].weight = std::exp(std::max(forward[cell] + rest - total, -50.0));
    }
  return total;
}

}  // namespace

Criterion::Criterion(std::span<const Stays> sample, int state_count)
    : log_priors_(state_count, 1), shares_(state_count, 1), moves_(state_count) {
  std::map<std::pair<StateId, StateId>, int> counts;
  for (const Stays& stays : sample)
    for (std::size_t i = 0; i < stays.size(); ++i) {
      log_priors_[stays[i].state] += stays[i].end_frame - stays[i].first_frame;
      ++shares_[stays[i].state];
      if (i > 0) ++counts[{stays[i - 1].state, stays[i].state}];
    }
  for (const auto& [pair, count] : counts)
    moves_[pair.first].push_back({pair.second, count / shares_[pair.first]});
  view(log_priors_) = (view(log_priors_) / view(log_priors_).sum()).log();
  view(shares_) /= view(shares_).sum();
}

// Gives the log of the sum that it divides by.
double Criterion::softmax(std::span<float> outputs) const {
  auto row = view(outputs.first(log_priors_.size()));
  row += view(log_priors_);
  const float most = row.maxCoeff();
  row = (row - most).max(kLeastExponent).exp();
  const float sum = row.sum();
  row *= 1 / sum;
  std::ranges::fill(outputs.subspan(row.size()), 0);
  return most + std::log(sum);
}

double Criterion::frame_loss(Matrix& outputs, const Stays& stays) const {
  double loss = 0;
  for (const auto& [state, first_frame, end_frame] : stays)
    for (int t = first_frame; t < end_frame; ++t) {
      loss -= outputs[t][state] + log_priors_[state];
      loss += softmax(outputs[t]);
      outputs[t][state] -= 1;
    }
  return loss;
}

// Replaces each state's odds at each frame by its share of all paths. Gives the log of their weight.
double Criterion::weigh_all_paths(Matrix& odds) const {
  Matrix forward(odds.rows(), odds.columns());
  double total = 0;
  for (int t = 0; t < odds.rows(); ++t) {
    auto now = view(forward[t]);
    now = view(shares_);
    if (t > 0) {
      now = view(forward[t - 1]) + kLeak * now;
      for (StateId from = 0; const float weight : forward[t - 1]) {
        if (weight > kNegligible)
          for (const auto [to, probability] : moves_[from]) now[to] += weight * probability;
        ++from;
      }
    }
    now *= view(odds[t]);
    const float sum = now.sum();
    now *= 1 / sum;
    view(odds[t]) *= 1 / sum;
    total += std::log(sum);
  }
  Eigen::ArrayXf backward = Eigen::ArrayXf::Ones(odds.columns());
  Eigen::ArrayXf later;
  for (int t = odds.rows() - 1; t >= 0; --t) {
    later = backward * view(odds[t]);
    view(odds[t]) = view(forward[t]) * backward;
    if (t == 0) break;
    backward = later + kLeak * (later * view(shares_)).sum();
    for (StateId from = 0; const float weight : forward[t - 1]) {
      if (weight > kNegligible)
        for (const auto [to, probability] : moves_[from]) backward[from] += probability * later[to];
      ++from;
    }
  }
  return total;
}

double Criterion::sequence_loss(Matrix& outputs, const Stays& stays) const {
  Matrix odds(outputs.rows(), log_priors_.size());
  double offset = 0;
  for (int t = 0; t < odds.rows(); ++t) {
    const auto row = view(outputs[t].first(odds.columns()));
    const float most = row.maxCoeff();
    view(odds[t]) = (kScale * (row - most)).max(kLeastExponent / 2).exp();
    offset += most;
  }
  std::vector<Occupancy> right;
  const std::optional<double> right_weight = weigh_right_paths(odds, stays, right);
  if (!right_weight) return frame_loss(outputs, stays);

  double loss = (weigh_all_paths(odds) - (1 + kFrameShare) * *right_weight) / kScale - kFrameShare * offset;
  for (int t = 0; t < odds.rows(); ++t) {
    loss += kFrameShare * softmax(outputs[t]);
    auto row = view(outputs[t].first(odds.columns()));
    row = kFrameShare * row + view(odds[t]);
  }
  for (const auto& [state, frame, weight] : right) outputs[frame][state] -= (1 + kFrameShare) * weight;
  return loss;
}

}  // namespace tsebe
