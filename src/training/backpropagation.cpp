#include "training/backpropagation.h"

#include <utility>

#include "training/array_view.h"
#include "training/parallel.h"

namespace tsebe {

Backpropagation::Backpropagation(const Network& network)
    : network_(network), transposed_(network.layers.size()) {
  parallel_for(network.layers.size(), [&](std::size_t index) {
    const Layer& layer = network.layers[index];
    for (int tap = 0; tap < layer.taps(); ++tap)
      view(transposed_[index].emplace_back(layer.outputs(), layer.inputs())) =
          view(layer.weights).middleRows(tap * layer.inputs(), layer.inputs()).transpose();
  });
}

// Takes the errors at a layer's output, and gives those at its input.
Matrix Backpropagation::pass_back(int index, const Matrix& input, const Matrix& output, Matrix errors,
                                  Layer& sums) const {
  const Layer& layer = network_.layers[index];
  Matrix earlier(input.rows(), layer.inputs());
  if (index + 1 < network_.layers.size()) {
    const bool bypassed = layer.inputs() == layer.outputs();
    if (bypassed) view(earlier) = kBypass * view(errors);
    const float bypass = bypassed ? kBypass : 0;
    const std::span<const float> passed = (bypassed ? input : output).values();
    for (std::size_t i = 0; float& error : errors.values()) {
      const float kept = error;
      error =
          output.values()[i] > bypass * passed[i] ? kept : 0;  // where the rectifier let something through
      ++i;
    }
  }
  for (int step = 0; step < errors.rows(); ++step) view(sums.bias) += view(errors).row(step);
  for (int tap = 0; tap < layer.taps(); ++tap) {
    const auto [from, to, count] = tap_span(layer, tap, input.rows());
    multiply_add({input[from].data(), layer.inputs(), count, 1, layer.inputs()}, errors[to].data(),
                 sums.weights[tap * layer.inputs()].data(), layer.outputs());
    if (index > 0)
      multiply_add({errors[to].data(), count, layer.outputs(), layer.outputs(), 1},
                   transposed_[index][tap].values().data(), earlier[from].data(), layer.inputs());
  }
  return earlier;
}

// All the inputs go through one layer before any goes through the next, while its weights are in the cache.
void Backpropagation::add_gradient(std::vector<Matrix> inputs, const Loss& loss, Gradient& gradient) const {
  const int layer_count = network_.layers.size();
  std::vector<std::vector<Matrix>> values(1 + layer_count);
  values[0] = std::move(inputs);
  for (int index = 0; index < layer_count; ++index)
    for (const Matrix& input : values[index])
      values[index + 1].push_back(apply_layer(network_, index, input));
  std::vector<Matrix> errors = std::exchange(values.back(), std::vector<Matrix>(values[0].size()));
  for (std::size_t i = 0; i < errors.size(); ++i) loss(i, errors[i]);
  for (int index = layer_count - 1; index >= 0; --index)
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] = pass_back(index, values[index][i], values[index + 1][i], std::move(errors[i]),
                            gradient.layers[index]);
}

}  // namespace tsebe
