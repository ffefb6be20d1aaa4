#include "acoustic/network.h"

#include <functional>
#include <numeric>

namespace tsebe {
namespace {

constexpr int kWindowFrames = 8 * kBlockFrames;

// A layer, but for its product, which `add_product` adds to the output.
Matrix bias_and_rectify(const Network& network, int index, const Matrix& input, auto add_product) {
  const Layer& layer = network.layers[index];
  Matrix output(input.rows(), layer.outputs());
  for (int step = 0; step < output.rows(); ++step) std::ranges::copy(layer.bias[0], output[step].begin());
  add_product(layer, output);
  if (index + 1 < network.layers.size())
    rectify(output.values(), layer.inputs() == layer.outputs() ? input.values() : std::span<const float>(),
            kBypass);
  return output;
}

}  // namespace

TapSpan tap_span(const Layer& layer, int tap, int steps) {
  const int offset = (tap - 1) * layer.dilation;
  const int count = steps - std::abs(offset);
  return count > 0 ? TapSpan{std::max(offset, 0), std::max(-offset, 0), count} : TapSpan{};
}

Matrix apply_layer(const Network& network, int index, const Matrix& input) {
  return bias_and_rectify(network, index, input, [&](const Layer& layer, Matrix& output) {
    for (int tap = 0; tap < layer.taps(); ++tap) {
      const auto [from, to, count] = tap_span(layer, tap, input.rows());
      multiply_add({input[from].data(), count, layer.inputs(), layer.inputs(), 1},
                   layer.weights[tap * layer.inputs()].data(), output[to].data(), layer.outputs());
    }
  });
}

RoundedNetwork::RoundedNetwork(const Network& network) : network_(network) {
  for (const Layer& layer : network.layers) {
    std::vector<Lanes> rows(layer.inputs());
    for (int first = 0; first < layer.outputs(); first += kBlockFrames)
      for (int tap = 0; tap < layer.taps(); ++tap) {
        for (int k = 0; k < layer.inputs(); ++k)
          std::copy_n(&layer.weights[tap * layer.inputs() + k][first], kBlockFrames, rows[k].begin());
        weights_.emplace_back().assign(rows);
      }
  }
}

Matrix RoundedNetwork::apply(Matrix steps) const {
  RoundedRows input;
  auto weights = weights_.begin();
  for (int index = 0; index < network_.layers.size(); ++index) {
    input.assign(steps.values(), steps.columns());
    steps = bias_and_rectify(network_, index, steps, [&](const Layer& layer, Matrix& output) {
      for (int first = 0; first < layer.outputs(); first += kBlockFrames)
        for (int tap = 0; tap < layer.taps(); ++tap) {
          const auto [from, to, count] = tap_span(layer, tap, output.rows());
          multiply_add(input, from, count, *weights++, &output[to][first], layer.outputs());
        }
    });
  }
  return steps;
}

void NetworkScorer::prepare(int first_frame, int count) {
  const std::vector<Layer>& layers = network_.network().layers;
  const int reach =
      std::transform_reduce(layers.begin(), layers.end(), 0, std::plus(), std::mem_fn(&Layer::dilation));
  const int needed_first = std::max(first_frame - reach, 0);
  if (needed_first < window_first_ || std::min(first_frame + count + reach, frame_count()) > window_end_) {
    window_first_ = needed_first;
    window_end_ = std::min(needed_first + kWindowFrames + 2 * reach, frame_count());
    outputs_ = Matrix(window_end_ - window_first_, frames_.columns());
    std::copy_n(frames_[window_first_].data(), outputs_.values().size(), outputs_.values().data());
    outputs_ = network_.apply(std::move(outputs_));
  }
  for (int lane = 0; lane < kBlockFrames; ++lane)
    rows_[lane] = outputs_[first_frame + std::min(lane, count - 1) - window_first_].data();
}

void NetworkScorer::compute(StateId state, Lanes& scores) {
  std::ranges::transform(rows_, scores.begin(), [state](const float* row) { return row[state]; });
}

Lanes NetworkScorer::best() {
  Lanes most;
  for (int lane = 0; lane < kBlockFrames; ++lane)
    most[lane] = largest({rows_[lane], rows_[lane] + network_.network().state_count});
  return most;
}

}  // namespace tsebe
