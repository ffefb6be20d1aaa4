// The vector kernels against their mathematics, on every instruction set that this machine has.
#include "acoustic/gaussians.h"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "acoustic/projection.h"
#include "model/acoustics.h"
#include "support/targets.h"

using namespace tsebe;
using test::on_every_target;

namespace {

Matrix random_matrix(int rows, int columns, std::mt19937& random) {
  Matrix matrix(rows, columns);
  for (float& value : matrix.values()) value = std::normal_distribution<float>(0, 2)(random);
  return matrix;
}

double plain_log_likelihood(const Mixture& mixture, std::span<const float> frame) {
  long double sum = 0;
  for (const auto& [weight, mean, variance] : mixture) {
    long double density = weight;
    for (std::size_t i = 0; i < frame.size(); ++i)
      density *= std::exp(-std::pow(frame[i] - mean[i], 2.0L) / (2 * variance[i])) /
                 std::sqrt(2 * std::numbers::pi * variance[i]);
    sum += density;
  }
  return std::log(sum);
}

}  // namespace

BOOST_AUTO_TEST_CASE(mixtures_of_any_size_score_as_their_formula_says) {
  std::mt19937 random(1);
  const Matrix frames = random_matrix(kBlockFrames + 7, 39, random);
  std::vector<Mixture> mixtures;
  for (int size = 1; size <= 14; ++size) {
    const Matrix means = random_matrix(size, frames.columns(), random);
    Mixture& mixture = mixtures.emplace_back();
    for (int g = 0; g < size; ++g) {
      Gaussian& gaussian =
          mixture.emplace_back(Gaussian{1.0F / (g + size), {means[g].begin(), means[g].end()}});
      for (int i = 0; i < frames.columns(); ++i) gaussian.variance.push_back(0.5F + random() % 100 / 10.0F);
    }
  }
  const auto worst_error = [&](StateScorer&& scorer) {
    double worst = 0;
    for (int first = 0; first < frames.rows(); first += kBlockFrames)
      for (int lane = scorer.load(first) - 1; lane >= 0; --lane) {
        double best = -1e9;
        for (StateId state = 0; state < mixtures.size(); ++state) {
          const double truth = plain_log_likelihood(mixtures[state], frames[first + lane]);
          worst = std::max(worst, std::abs(scorer[state][lane] - truth));
          best = std::max(best, truth);
        }
        worst = std::max(worst, std::abs(scorer.best()[lane] - best));
      }
    return worst;
  };
  on_every_target([&] {
    BOOST_TEST(worst_error(GaussianScorer(pack(mixtures), frames)) < 1e-3);
    BOOST_TEST(worst_error(RoundedGaussianScorer(RoundedMixtures(mixtures), frames)) < 0.1);
  });
}

BOOST_AUTO_TEST_CASE(only_mixtures_that_16_bits_can_hold_are_rounded) {
  std::mt19937 random(2);
  const Matrix means = random_matrix(kBlockFrames, 13, random);
  for (const auto& [offset, least_variance] : {std::pair(0.0F, 1.0F), {200, 1}, {0, 1e-4F}}) {
    Model model;
    Matrix frames = means;
    for (int state = 0; state < frames.rows(); ++state) {
      frames[state][0] += offset;
      model.mixtures.push_back({{1, {frames[state].begin(), frames[state].end()}, std::vector(13, 1.0F)}});
    }
    model.mixtures[0][0].variance[0] = least_variance;
    BOOST_TEST(RoundedMixtures(model.mixtures).precise == (offset == 0 && least_variance == 1));
    const Acoustics acoustics(model);
    const auto scorer = acoustics.scorer(frames);
    double worst = 0;
    for (StateId state = scorer->load(0) - 1; state >= 0; --state)
      worst = std::max(worst, std::abs((*scorer)[state][state] -
                                       plain_log_likelihood(model.mixtures[state], frames[state])));
    BOOST_TEST(worst < 0.05);
  }
}

BOOST_AUTO_TEST_CASE(rounded_products_hold_their_bound_at_any_scale_and_never_overflow) {
  std::mt19937 random(3);
  for (const int depth : {1, 7, 48, 577}) {
    Matrix a = random_matrix(kBlockFrames, depth, random);
    for (int row = 0; row < a.rows(); ++row)
      for (float& value : a[row]) value = row % 3 ? value * std::pow(2.0F, row - 20) : row;
    std::vector<Lanes> b(depth);  // a's transpose, so that each row meets itself
    for (int k = 0; k < depth; ++k)
      for (int row = 0; row < a.rows(); ++row) b[k][row] = a[row][k];
    const auto dot = [&](int i, int j) {
      return std::inner_product(a[i].begin(), a[i].end(), a[j].begin(), 0.0);
    };
    on_every_target([&] {
      RoundedRows rows;
      RoundedColumns columns;
      rows.assign(a.values(), depth);
      columns.assign(b);
      std::vector<Lanes> product(a.rows());
      multiply(rows, 0, columns, product);
      int right = 0;  // and so a number
      for (int i = 0; i < a.rows(); ++i)
        for (int j = 0; j < a.rows(); ++j)
          right += std::abs(product[i][j] - dot(i, j)) <= std::sqrt(depth * dot(i, i) * dot(j, j)) / 30'000;
      BOOST_TEST(right == a.rows() * a.rows());
    });
  }
}

BOOST_AUTO_TEST_CASE(the_exponential_is_right_to_five_digits) {
  std::vector<Lanes> terms(100);
  const auto exponent = [](int i) { return -0.0123F * i; };
  on_every_target([&] {
    for (int i = 0; i < 100 * kBlockFrames; ++i) terms[i % 100][i / 100] = exponent(i);
    exp_less(terms, {});
    double worst = 0;
    for (int i = 0; i < 100 * kBlockFrames; ++i)
      worst = std::max(worst, std::abs(terms[i % 100][i / 100] / std::exp(double{exponent(i)}) - 1));
    BOOST_TEST(worst < 1e-5);
  });
}

BOOST_AUTO_TEST_CASE(projection_multiplies_each_window_and_repeats_the_edges) {
  std::mt19937 random(2);
  const Matrix frames = random_matrix(kBlockFrames + 1, 4, random);
  const Projection projection{2, random_matrix(7, 20, random)};
  on_every_target([&] {
    const Matrix projected = project(frames, projection);
    double worst = 0;
    for (int t = 0; t < frames.rows(); ++t)
      for (int out = 0; out < 7; ++out) {
        double sum = 0;
        for (int k = 0; k < 20; ++k)
          sum += projection.weights[out][k] * frames[std::clamp(t + k / 4 - 2, 0, frames.rows() - 1)][k % 4];
        worst = std::max(worst, std::abs(sum - projected[t][out]));
      }
    BOOST_TEST(worst < 1e-4);
  });
}
