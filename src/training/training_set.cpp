#include "training/training_set.h"

#include <algorithm>
#include <map>

#include "training/estimation.h"
#include "training/parallel.h"

namespace tsebe {

Samples to_16_bits(std::span<const float> samples) {
  Samples narrow(samples.size());
  std::ranges::transform(samples, narrow.begin(),
                         [](float sample) { return std::clamp<int>(sample, -32768, 32767); });
  return narrow;
}

std::string TrainingSet::main_language() const {
  std::map<std::string, std::size_t> counts;
  for (const Example& example : examples)
    for (const int word : example.words)
      counts[pronunciations[word][0].phone_language] += pronunciations[word][0].phones.size();
  return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

std::size_t TrainingSet::sample_count() const {
  std::size_t count = 0;
  for (const Example& example : examples) count += example.samples.size();
  return count;
}

std::vector<TrainedWord> TrainingSet::trained_words() const {
  std::vector<TrainedWord> words(vocabulary.size());
  for (std::size_t word = 0; word < words.size(); ++word)
    words[word] = {vocabulary[word].spelling, pronunciations[word], 0};
  for (const Example& example : examples)
    for (const int word : example.words) ++words[word].uses;
  return words;
}

void TrainingSet::make_frames(const std::function<Matrix(const Matrix&)>& from_cepstra) {
  constexpr float kFloorShare = 0.2F;  // chosen on speakers held out of AN4, Killkan and Lwazi
  std::vector<GaussianSums> sums(examples.size());
  parallel_for(examples.size(), [&](std::size_t i) {
    const Matrix& frames = examples[i].frames = from_cepstra(examples[i].cepstra);
    sums[i] = GaussianSums(frames.columns());
    for (int t = 0; t < frames.rows(); ++t) sums[i].add({frames[t].data()});
  });
  for (const GaussianSums& each : std::span(sums).subspan(1)) sums[0].add(each);
  overall = sums[0].fit(std::vector(examples[0].frames.columns(), 1e-3F));
  variance_floor = overall.variance;
  for (float& variance : variance_floor) variance *= kFloorShare;
}

void TrainingSet::leave_out(const std::vector<std::string>& reasons, LeftOut::Kind kind) {
  std::vector<Example> kept;
  for (std::size_t i = 0; i < examples.size(); ++i) {
    if (reasons[i].empty())
      kept.push_back(std::move(examples[i]));
    else if (on_left_out)
      on_left_out({examples[i].utterance, reasons[i], kind});
  }
  examples = std::move(kept);
  if (std::ranges::all_of(examples, [](const Example& example) { return example.words.empty(); }))
    throw Error("no utterance with words is left to train on");
}

}  // namespace tsebe
