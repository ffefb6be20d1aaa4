// An endless supply of speech for the network: pieces of the corpus, cut and distorted as callers' speech is.
#pragma once

#include <vector>

#include "features/front_end.h"
#include "training/alignment.h"
#include "training/criterion.h"
#include "training/distortion.h"
#include "training/understudies.h"

namespace tsebe {

struct Lesson {
  Matrix frames;
  Stays stays;
};

/// Immutable and thread-safe. All that it is given must outlive it.
class Lessons {
 public:
  /// The alignments count frames before they are stacked. `favoured` lists words, by spelling, that get a
  /// large share of the lessons however rare they are.
  Lessons(const TrainingSet& set, const std::vector<Alignment>& alignments, const Model& model,
          const std::vector<Samples>& noises, const std::vector<std::string>& favoured,
          Understudies understudies);

  Lesson draw(Random& random) const;

  /// The states of many lessons, without the work of making their sound.
  std::vector<Stays> sample() const;

 private:
  // A word of an alignment.
  struct Spot {
    int example;
    int segment;
  };

  // Phones of one example, end to end, though they need not have been so.
  struct Excerpt {
    int example = 0;
    std::vector<PhoneSegment> phones;
    int shift_samples = 0;              // another shift between frames is another tempo at the same pitch
    std::array<int, 2> noise_frames{};  // of noise alone, before and after
  };

  Excerpt choose(Random& random) const;
  Excerpt cut(Spot spot, int least_frames, Random& random) const;
  Stays label(const Excerpt& excerpt) const;
  std::vector<float> join_samples(const Excerpt& excerpt) const;

  const TrainingSet& set_;
  const std::vector<Alignment>& alignments_;
  const Model& model_;
  FrontEnd front_end_;
  Backgrounds backgrounds_;
  Understudies understudies_;
  std::vector<std::vector<Spot>> by_example_;
  std::vector<Spot> long_words_;             // long enough to have been said alone
  std::vector<std::vector<Spot>> favoured_;  // the long ones, for each spelling
};

}  // namespace tsebe
