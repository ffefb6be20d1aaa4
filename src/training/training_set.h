// A corpus made ready for training, and what is left out of it.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "acoustic/gaussians.h"
#include "corpus/utterance.h"
#include "lexicon/lexicon.h"

namespace tsebe {

using Samples = std::vector<std::int16_t>;

Samples to_16_bits(std::span<const float> samples);

struct Example {
  const Utterance* utterance = nullptr;
  std::vector<int> words;  ///< Indices into the vocabulary.
  Samples samples;         ///< Those that the frames were made from.
  Matrix cepstra;
  Matrix frames;  ///< What the current Gaussians score, made from the cepstra.
};

struct LeftOut {
  enum Kind {
    kFaulty,  ///< It has no audio or text that can be used.
    kUnfit,   ///< It could be read, but would do the model no good.
  };
  using Listener = std::function<void(const LeftOut&)>;

  const Utterance* utterance = nullptr;
  std::string reason;
  Kind kind = kUnfit;
};

struct TrainingSet {
  std::vector<WordUse> vocabulary;
  std::vector<Pronunciations> pronunciations;  ///< For each word of the vocabulary.
  std::vector<Example> examples;
  Gaussian overall;  ///< Of all the frames.
  std::vector<float> variance_floor;
  LeftOut::Listener on_left_out;

  std::size_t sample_count() const;

  /// The language whose phones are said most.
  std::string main_language() const;

  /// The vocabulary, as a model remembers it.
  std::vector<TrainedWord> trained_words() const;

  /// Replaces the examples' frames, and with them `overall` and `variance_floor`.
  void make_frames(const std::function<Matrix(const Matrix&)>& from_cepstra);

  /// Drops each example i for which `reasons[i]` is not empty. It is an Error if no words remain.
  void leave_out(const std::vector<std::string>& reasons, LeftOut::Kind kind);
};

}  // namespace tsebe
