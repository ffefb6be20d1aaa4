#include "training/optimiser.h"

#include <Eigen/Core>
#include <cmath>

#include "training/array_view.h"
#include "training/parallel.h"

namespace tsebe {
namespace {

constexpr float kMuonRate = 0.012F;
constexpr float kAdamRate = 0.002F;
constexpr float kMomentum = 0.9F;
constexpr float kSquaresMomentum = 0.99F;

auto flat(Matrix& matrix) { return view(matrix.values()); }

Matrix product(StridedMatrix a, const Matrix& b) {
  Matrix c(a.rows, b.columns());
  multiply_add(a, b.values().data(), c.values().data(), b.columns());
  return c;
}

// Brings all singular values near 1, by Newton-Schulz steps, so that rare directions learn as fast as common
// ones.
void orthogonalise(Matrix& x) {
  const int size = x.columns();
  flat(x) /= flat(x).matrix().norm() + 1e-12F;
  for (int i = 0; i < 5; ++i) {
    Matrix gram = product({x.values().data(), size, x.rows(), 1, size}, x);
    Matrix factor = product({gram.values().data(), size, size, size, 1}, gram);
    flat(factor) = 2.0315F * flat(factor) - 4.775F * flat(gram);
    for (int j = 0; j < size; ++j) factor[j][j] += 3.4445F;
    x = product({x.values().data(), x.rows(), size, size, 1}, factor);
  }
}

}  // namespace

Network zeros_like(const Network& network) {
  Network zeros = network;
  for (Layer& layer : zeros.layers) {
    flat(layer.weights).setZero();
    flat(layer.bias).setZero();
  }
  return zeros;
}

void Learner::learn(std::span<Gradient> gradients, Pace pace) {
  ++step;
  const float unbias = std::sqrt(1 - std::pow(kSquaresMomentum, step)) / (1 - std::pow(kMomentum, step));
  const int layer_count = network.layers.size();
  parallel_for(layer_count, [&](std::size_t index) {
    const float rate = pace.rate * std::lerp(pace.lowest_share, 1.0F, index / (layer_count - 1.0F));
    for (const auto part : {&Layer::weights, &Layer::bias}) {
      Matrix sum = gradients[0].layers[index].*part;
      for (Gradient& each : gradients.subspan(1)) flat(sum) += flat(each.layers[index].*part);
      for (Gradient& each : gradients) flat(each.layers[index].*part).setZero();
      auto values = flat(network.layers[index].*part);
      auto mean = flat(momentum.layers[index].*part);
      mean = kMomentum * mean + (1 - kMomentum) * flat(sum) +
             1e-20F;  // the constant keeps dead units from denormals
      if (part == &Layer::weights) values *= 1 - rate * pace.weight_decay;
      if (part == &Layer::weights && index + 1 < layer_count) {
        flat(sum) = kMomentum * mean + (1 - kMomentum) * flat(sum);
        orthogonalise(sum);
        values -= rate * kMuonRate * flat(sum);
      } else {
        auto square = flat(squares.layers[index].*part);
        square = kSquaresMomentum * square + (1 - kSquaresMomentum) * flat(sum).square() + 1e-12F;
        values -= rate * kAdamRate * unbias * mean / square.sqrt();
      }
    }
  });
}

}  // namespace tsebe
