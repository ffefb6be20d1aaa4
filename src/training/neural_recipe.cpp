#include "training/neural_recipe.h"

#include <boost/container_hash/hash.hpp>

#include "training/checkpoint.h"
#include "training/lessons.h"
#include "training/monophones.h"
#include "training/triphones.h"

namespace tsebe {
namespace {

constexpr MfccOptions kFilterBank{
    .channels = 32, .cepstra = 0, .low_hz = 64, .high_hz = 3900, .zero_mean_source = true, .c0 = false};
constexpr int kStackedFrames = 2;
constexpr int kWidth = 4 * kBlockFrames;
constexpr std::array kDilations{1, 1, 1, 2, 2, 3, 3};

// A batch is a fixed number of shards, added up in order, so that the number of threads changes nothing.
constexpr int kShards = 8;
constexpr int kShardFrames = 400;

constexpr int kMostUnsavedSteps = 200;

struct Schedule {
  double epochs;
  int least_steps;     // unless the epochs are given
  double most_epochs;  // which that may lead to
  Pace pace;
  float frames_first;  // the share of the steps before it learns sequences
};

constexpr Schedule kFromScratch{30, 1500, 1e9, {.weight_decay = 0.001F}, 0.2F};

// The first layers hold what the network knows of voices and lines in general, which is what it would forget.
constexpr Schedule kAdapting{10, 100, 30, {.rate = 0.12F, .lowest_share = 0}, 0};

Network make_network(int inputs, int state_count) {
  Network network{{}, state_count};
  Random random(1);
  for (const int dilation : kDilations) {
    Layer& layer =
        network.layers.emplace_back(Layer{dilation, Matrix(3 * inputs, kWidth), Matrix(1, kWidth)});
    const float bound = std::sqrt(0.5F / inputs);
    for (float& weight : layer.weights.values()) weight = random.between(-bound, bound);
    inputs = kWidth;
  }
  const int outputs = whole_blocks(state_count);
  network.layers.push_back({0, Matrix(kWidth, outputs), Matrix(1, outputs)});
  return network;
}

void for_each_phone(std::vector<Alignment>& alignments, auto visit) {
  for (std::size_t example = 0; example < alignments.size(); ++example)
    for (WordSegment& word : alignments[example])
      for (PhoneSegment& phone : word.phones) visit(phone, example);
}

// At half the frame rate there is time for two states in a phone, which share out the Gaussians' middle one.
// Silence needs only one.
void shorten_hmms(HmmSet& hmms, std::vector<Alignment>& alignments) {
  for (PhoneId phone = 0; phone < hmms.phones.size(); ++phone) {
    const int states = phone == kSilence ? 1 : 2;
    hmms.phones[phone].trees.resize(states);
    hmms.transitions[phone] = make_chain(states, 0.5F);
  }
  for_each_phone(alignments, [](PhoneSegment& phone, std::size_t /*example*/) {
    std::vector<int>& positions = phone.positions;
    const auto first = std::ranges::count(positions, 1) + std::ranges::count(positions, 2) / 2;
    std::ranges::fill(positions, 1);
    if (phone.phone != kSilence) std::fill(positions.begin() + first, positions.end(), 2);
  });
}

// A network's own alignments count stacked frames, but lessons are cut from the samples.
void unstack(std::vector<Alignment>& alignments, const TrainingSet& set, const FrontEndOptions& front_end) {
  const int count = front_end.stacked_frames;
  const Mfcc mfcc(front_end.features.mfcc);
  for (Alignment& alignment : alignments)
    for (WordSegment& word : alignment) {
      word.first_frame *= count;
      word.end_frame *= count;
    }
  for_each_phone(alignments, [&](PhoneSegment& phone, std::size_t example) {
    const int frames = mfcc.frame_count(set.examples[example].samples.size());
    phone.first_frame *= count;
    std::vector<int> positions(std::min<int>(count * phone.positions.size(), frames - phone.first_frame));
    for (int i = 0; i < positions.size(); ++i) positions[i] = phone.positions[i / count];
    phone.positions = std::move(positions);
  });
}

// A network sees the context for itself, and each state costs it time, so it gets fewer than the Gaussians
// had.
int tie_more_tightly(Model& model, const TrainingSet& set, const std::vector<Alignment>& alignments) {
  constexpr double kSplitPrice = 5;
  const TriphoneSums sums = sum_triphones(set, alignments, model.hmms.phones.size());
  return tie_triphones(model.hmms, model.phones, sums, set.variance_floor, kSplitPrice);
}

void replace_gaussians(Model& model, int state_count) {
  model.network = make_network(kStackedFrames * kFilterBank.channels, state_count);
  model.mixtures.clear();
  model.projection = {};
  model.front_end = {.features = {.mfcc = kFilterBank, .differential_windows = {}},
                     .subtract_speech_mean = true,
                     .doubted_frames = 60,
                     .stacked_frames = kStackedFrames};
  model.search = {{.grammar_scale = 1 / Criterion::kScale,
                   .word_penalty = 3,
                   .pause = model.search.graph.pause,
                   .pause_log_odds = 0.5},
                  32,
                  2.5F};
  model.calibration = kNeuralCalibration;
}

// Two runs that begin with the same lessons and network, for as many steps, are the same run.
std::uint64_t fingerprint(const Lessons& lessons, const Network& network, std::span<const float> log_priors,
                          int steps) {
  std::size_t hash = steps;
  const auto add = [&](std::span<const float> values) {
    boost::hash_range(hash, values.begin(), values.end());
  };
  add(log_priors);
  for (const Layer& layer : network.layers) add(layer.weights.values());
  Random random(0);
  for (int i = 0; i < 100; ++i) add(lessons.draw(random).frames.values());
  return hash;
}

// Up over the first steps, level, then down to nothing over the last two thirds.
float rate_at(int step, int steps) {
  return std::min({(step + 1) / 40.0F, 1.0F, 1.5F * (steps - step) / steps});
}

}  // namespace

void train_network(Model& model, const TrainingSet& set, std::vector<Alignment> alignments,
                   const std::vector<Samples>& noises, const TrainingOptions& options, Progress& progress) {
  const bool is_new = model.network.layers.empty();
  const Schedule schedule = is_new ? kFromScratch : kAdapting;
  if (is_new) {
    shorten_hmms(model.hmms, alignments);
    replace_gaussians(model, tie_more_tightly(model, set, alignments));
  } else {
    unstack(alignments, set, model.front_end);
  }
  const int frame_samples =
      model.front_end.stacked_frames * Mfcc(model.front_end.features.mfcc).shift_samples();
  const double steps_an_epoch = 1.0 * set.sample_count() / (kShards * kShardFrames * frame_samples);
  const int steps =
      std::ceil(steps_an_epoch * options.epochs.value_or(std::clamp(schedule.least_steps / steps_an_epoch,
                                                                    schedule.epochs, schedule.most_epochs)));
  const Lessons lessons(set, alignments, model, noises, options.favoured_words,
                        is_new && options.sharing == PhoneSharing::kIpa
                            ? Understudies(set, alignments, model.phones)
                            : Understudies());
  const Criterion criterion(lessons.sample(), model.network.state_count);

  Learner learner(model.network);
  const std::uint64_t run = fingerprint(lessons, model.network, criterion.log_priors(), steps);
  if (!options.checkpoint.empty()) restore_checkpoint(learner, run, options.checkpoint);
  progress.begin_stage(learner.step > 0 ? "network, resumed" : "network", steps, learner.step);
  std::vector<Gradient> gradients(kShards, zeros_like(learner.network));
  const int unsaved_steps = std::min(steps / 4 + 1, kMostUnsavedSteps);
  while (learner.step < steps) {
    const Backpropagation backpropagation(learner.network);
    const auto loss =
        learner.step < schedule.frames_first * steps ? &Criterion::frame_loss : &Criterion::sequence_loss;
    progress.pass(kShards, [&](std::size_t shard) {
      Random random(1 + std::uint64_t{kShards} * learner.step + shard);
      std::vector<Matrix> inputs;
      std::vector<Stays> stays;
      for (int frames = 0; frames < kShardFrames; frames += inputs.back().rows()) {
        Lesson lesson = lessons.draw(random);
        inputs.push_back(std::move(lesson.frames));
        stays.push_back(std::move(lesson.stays));
      }
      backpropagation.add_gradient(
          std::move(inputs), [&](std::size_t i, Matrix& outputs) { (criterion.*loss)(outputs, stays[i]); },
          gradients[shard]);
    });
    Pace pace = schedule.pace;
    pace.rate *= rate_at(learner.step, steps);
    learner.learn(gradients, pace);
    if (!options.checkpoint.empty() && learner.step % unsaved_steps == 0 && learner.step < steps)
      save_checkpoint(learner, run, options.checkpoint);
  }
  model.network = std::move(learner.network);
}

}  // namespace tsebe
