#include "training/discriminant.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/LU>
#include <algorithm>

#include "training/array_view.h"
#include "training/estimation.h"
#include "training/parallel.h"

namespace tsebe {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr int kTurnIterations = 20;

struct FramePlace {
  int example;
  int frame;
};

struct Scatter {
  double count = 0;
  VectorXd mean;
  MatrixXd covariance;
};

// Of the windows around the frames.
Scatter measure(const std::vector<Example>& examples, const std::vector<FramePlace>& places, int context) {
  constexpr std::size_t kBatch = 256;
  const int width = examples[0].cepstra.columns();
  const int size = width * (2 * context + 1);
  Matrix windows(kBatch, whole_blocks(size + 1));
  view(windows).col(size) = 1;  // so that the products hold the plain sums too
  Matrix products(size, windows.columns());
  MatrixXd sums = MatrixXd::Zero(products.columns(), size);
  for (std::size_t first = 0; first < places.size(); first += kBatch) {
    const int count = std::min(kBatch, places.size() - first);
    for (int i = 0; i < count; ++i) {
      const auto [example, frame] = places[first + i];
      const Matrix& cepstra = examples[example].cepstra;
      for (int shift = 0; shift <= 2 * context; ++shift)
        std::ranges::copy(cepstra[std::clamp(frame + shift - context, 0, cepstra.rows() - 1)],
                          &windows[i][shift * width]);
    }
    view(products).setZero();
    multiply_add({windows.values().data(), size, count, 1, windows.columns()}, windows.values().data(),
                 products.values().data(), windows.columns());
    sums += view(products).matrix().transpose().cast<double>();
  }
  sums /= places.size();
  const VectorXd mean = sums.row(size);
  return {static_cast<double>(places.size()), mean, sums.topRows(size) - mean * mean.transpose()};
}

// The directions with the most variance between states for their variance within them, as rows.
MatrixXd discriminate(const std::vector<Scatter>& states, int dimension) {
  const int size = states[0].mean.size();
  double count = 0;
  VectorXd mean = VectorXd::Zero(size);
  MatrixXd within = MatrixXd::Zero(size, size);
  MatrixXd between = within;
  for (const Scatter& state : states) {
    count += state.count;
    mean += state.count * state.mean;
    within += state.count * state.covariance;
    between += state.count * state.mean * state.mean.transpose();
  }
  between -= mean * mean.transpose() / count;
  within.diagonal().array() += 1e-4 * within.diagonal().mean() + 1e-3;  // keeps a tiny corpus solvable
  const Eigen::GeneralizedSelfAdjointEigenSolver<MatrixXd> solver(between / count, within / count);
  return solver.eigenvectors().rightCols(dimension).rowwise().reverse().transpose();
}

// The square matrix under which the states' covariances are closest to diagonal, a row at a time.
MatrixXd turn(const std::vector<Scatter>& states) {
  const int size = states[0].mean.size();
  double count = 0;
  for (const Scatter& state : states) count += state.count;
  MatrixXd rows = MatrixXd::Identity(size, size);
  std::vector<Eigen::LLT<MatrixXd>> weighted(size);
  for (int iteration = 0; iteration < kTurnIterations; ++iteration) {
    parallel_for(size, [&](std::size_t i) {
      const VectorXd row = rows.row(i);
      MatrixXd sum = MatrixXd::Zero(size, size);
      for (const Scatter& state : states)
        sum += state.count / count / row.dot(state.covariance * row) * state.covariance;
      weighted[i].compute(sum);
    });
    for (int i = 0; i < size; ++i) {
      const VectorXd cofactors = rows.partialPivLu().solve(VectorXd::Unit(size, i));
      rows.row(i) = weighted[i].solve(cofactors).normalized();
    }
  }
  return rows;
}

}  // namespace

Projection estimate_projection(const std::vector<Example>& examples,
                               const std::vector<std::vector<int>>& states, int state_count, int context,
                               int dimension) {
  std::vector<std::vector<FramePlace>> places(state_count);
  for (int example = 0; example < states.size(); ++example)
    for (int frame = 0; frame < states[example].size(); ++frame)
      places[states[example][frame]].push_back({example, frame});
  std::erase_if(places, [](const auto& list) { return list.empty(); });
  std::vector<Scatter> scatters(places.size());
  parallel_for(places.size(), [&](std::size_t i) { scatters[i] = measure(examples, places[i], context); });

  const MatrixXd directions = discriminate(scatters, dimension);
  parallel_for(scatters.size(), [&](std::size_t i) {
    Scatter& state = scatters[i];
    // A state with few frames leans on the pooled covariance, which the directions have made the identity.
    const double trust = state.count / (state.count + dimension);
    state.mean = directions * state.mean;
    state.covariance = trust * directions * state.covariance * directions.transpose() +
                       (1 - trust) * MatrixXd::Identity(dimension, dimension);
  });
  Projection projection{context, Matrix(dimension, directions.cols())};
  Eigen::Map<Eigen::MatrixXf>(projection.weights.values().data(), directions.cols(), dimension) =
      (turn(scatters) * directions).transpose().cast<float>();
  return projection;
}

}  // namespace tsebe
