#include "training/mutual_information.h"

#include <cmath>
#include <numeric>

#include "model/acoustics.h"

namespace tsebe {
namespace {

// These two bound the time for a frame and the memory for an example.
constexpr std::size_t kMostWords = 200;
constexpr int kMostFrames = 6000;

// Chosen on speakers held out of AN4's training set. The boost and the beams are in scaled nats.
constexpr int kPasses = 3;
constexpr int kBatches = 8;     // the Gaussians move after each
constexpr float kScale = 0.1F;  // of all log scores, so that near misses count
constexpr float kBoost = 0.6F;
constexpr float kLoopBeam = 10;
constexpr float kTranscriptBeam = 30;
constexpr double kInertiaFrames = 100;
constexpr float kLeastDifference = 0.01F;

// Scales the scores, and handicaps the aligned state of each frame: the more a rival differs, the more it
// gains.
class BoostedScorer : public StateScorer {
 public:
  BoostedScorer(StateScorer& plain, int state_count, const std::vector<StateId>& aligned)
      : StateScorer(state_count), plain_(plain), aligned_(aligned) {}

  int frame_count() const override { return plain_.frame_count(); }

 private:
  void prepare(int first_frame, int count) override {
    plain_.load(first_frame);
    for (int lane = 0; lane < count; ++lane)
      block_[lane] = aligned_[(first_frame + lane) * aligned_.size() / frame_count()];
  }

  void compute(StateId state, Lanes& scores) override {
    std::ranges::transform(plain_[state], block_, scores.begin(), [&](float score, StateId aligned) {
      return kScale * score - (state == aligned ? kBoost : 0);
    });
  }

  StateScorer& plain_;
  const std::vector<StateId>& aligned_;
  std::array<StateId, kBlockFrames> block_{};
};

// Sorted by index.
std::vector<int> commonest_words(const std::vector<Example>& examples, int word_count) {
  std::vector<int> uses(word_count);
  for (const Example& example : examples)
    for (const int word : example.words) ++uses[word];
  std::vector<int> words(uses.size());
  std::iota(words.begin(), words.end(), 0);
  std::ranges::stable_sort(words, std::greater(), [&](int word) { return uses[word]; });
  words.resize(std::min(words.size(), kMostWords));
  std::ranges::sort(words);
  return words;
}

// None, if they would be a small part of the speech: the rest would pay for what they gained.
std::vector<int> examples_within(const std::vector<Example>& examples, const std::vector<int>& words) {
  const auto is_listed = [&](int word) { return std::ranges::binary_search(words, word); };
  std::vector<int> within;
  std::int64_t lead = 0;
  for (int i = 0; i < examples.size(); ++i) {
    const int frames = examples[i].cepstra.rows();
    const bool fits = frames <= kMostFrames && std::ranges::all_of(examples[i].words, is_listed);
    if (fits) within.push_back(i);
    lead += fits ? frames : -frames;
  }
  if (lead < 0) within.clear();
  return within;
}

// A state's weight at a frame in the first, less that in the second. Most of them cancel.
std::vector<Occupancy> subtract(std::vector<Occupancy> first, const std::vector<Occupancy>& second) {
  for (const auto [state, frame, weight] : second) first.push_back({state, frame, -weight});
  const auto place = [](const Occupancy& each) { return std::pair(each.frame, each.state); };
  std::ranges::stable_sort(first, {}, place);
  std::vector<Occupancy> sums;
  for (const Occupancy& each : first) {
    if (!sums.empty() && place(sums.back()) == place(each))
      sums.back().weight += each.weight;
    else
      sums.push_back(each);
  }
  std::erase_if(sums, [](const Occupancy& each) { return std::abs(each.weight) < kLeastDifference; });
  return sums;
}

// Transcripts against a loop of words, each weighed as decoding would weigh it, but scaled.
class Contest {
 public:
  Contest(const Model& model, const AlignedSpeech& speech, const std::vector<int>& words)
      : speech_(speech), hmms_(model.hmms), state_count_(model.mixtures.size()) {
    for (Matrix& odds : hmms_.transitions)
      for (float& probability : odds.values()) probability = std::pow(probability, kScale);
    WordNetwork loop{std::vector<Word>(speech.strings.size())};
    for (const int word : words) loop.arcs.push_back({.word = word});
    options_ = fit_to_grammar(model.search, loop).graph;
    options_.grammar_scale *= kScale;
    options_.word_penalty *= kScale;
    loop_.emplace(loop, speech.strings, hmms_, options_);
  }

  // How much more each state would be used at each frame if only the example's own words could be heard.
  std::vector<Occupancy> shortfalls(int example, StateScorer& plain) const {
    const std::vector<StateId> aligned = states_of(speech_.alignments[example], hmms_);
    BoostedScorer scorer(plain, state_count_, aligned);
    const SearchGraph transcript =
        transcript_graph(speech_.examples[example], speech_.strings, hmms_, options_);
    std::optional<Expectations> said = forward_backward(transcript, hmms_, scorer, {kTranscriptBeam});
    const std::optional<Expectations> heard = forward_backward(*loop_, hmms_, scorer, {kLoopBeam});
    if (!said || !heard) return {};
    return subtract(std::move(said->occupancies), heard->occupancies);
  }

 private:
  const AlignedSpeech& speech_;
  HmmSet hmms_;
  int state_count_;
  GraphOptions options_;
  std::optional<SearchGraph> loop_;
};

}  // namespace

bool can_discriminate(const std::vector<Example>& examples, int word_count) {
  return !examples_within(examples, commonest_words(examples, word_count)).empty();
}

void maximise_mutual_information(Model& model, const AlignedSpeech& speech,
                                 std::span<const float> variance_floor, Progress& progress) {
  const std::vector<int> words = commonest_words(speech.examples, speech.strings.size());
  const std::vector<int> examples = examples_within(speech.examples, words);
  if (examples.empty()) return;
  const Contest contest(model, speech, words);
  progress.begin_stage("discriminating", kPasses * kBatches);
  for (int step = 0; step < kPasses * kBatches; ++step) {
    std::vector<int> batch;
    for (std::size_t i = step % kBatches; i < examples.size(); i += kBatches) batch.push_back(examples[i]);
    const Acoustics acoustics(model);
    std::vector<Matrix> frames(batch.size());
    std::vector<std::vector<Occupancy>> shortfalls(batch.size());
    progress.pass(batch.size(), [&](std::size_t i) {
      Random random(step * speech.examples.size() + batch[i]);
      frames[i] = speech.hear(speech.examples[batch[i]], random);
      shortfalls[i] = contest.shortfalls(batch[i], *acoustics.scorer(frames[i]));
    });

    std::vector<Observations> towards(model.mixtures.size());
    std::vector<Observations> away(model.mixtures.size());
    for (std::size_t i = 0; i < batch.size(); ++i)
      for (const auto [state, frame, weight] : shortfalls[i])
        (weight > 0 ? towards : away)[state].push_back({frames[i][frame].data(), std::abs(weight)});
    parallel_for(model.mixtures.size(), [&](std::size_t state) {
      Mixture& mixture = model.mixtures[state];
      mixture = reestimate_against(mixture, towards[state], away[state], variance_floor, kInertiaFrames);
    });
  }
}

}  // namespace tsebe
