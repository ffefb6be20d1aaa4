#include "training/gaussian_recipe.h"

#include <cmath>

#include "training/discriminant.h"
#include "training/monophones.h"
#include "training/mutual_information.h"
#include "training/perturbation.h"
#include "training/triphones.h"

namespace tsebe {
namespace {

// For each pass of embedded re-estimation, the share of its full size that a state's mixture grows to.
constexpr std::array kMonophoneSizes{0.0, 0.0, 0.0, 0.0, 0.1, 0.15, 0.2, 0.3};
constexpr double kFirstTriphoneSize = 0.4;
constexpr std::array kFinalSizes{0.5, 0.75, 1.0, 1.0};

// Monophones have few parameters, so given plenty of speech their first passes take each half of it in turn.
constexpr double kPlentySeconds = 20 * 60;
constexpr int kPassesOnHalves = 6;

// The figures below were chosen on speakers held out of the training sets of AN4, killkan and Lwazi.
constexpr MfccOptions kCepstra{.low_hz = 100, .high_hz = 3800, .zero_mean_source = true};
constexpr SearchOptions kSearch{
    {.grammar_scale = 12, .word_penalty = 30, .pause = kSilence, .pause_log_odds = 1.5}, 115, 8};
constexpr std::array kDifferentials{2, 2};
constexpr int kProjectionContext = 5;
constexpr int kProjectedDimension = 39;
constexpr double kLeastGaussianFrames = 10;
constexpr int kStepsAfterSplitting = 3;
constexpr float kLexiconTrust = 2;  // the uses that a pronunciation is granted before any is counted

// More speech earns a state more Gaussians, but slowly, or silence would take most of them. A model that will
// be trained to tell its words apart does as well with fewer.
int mixture_size(double frames, double share, bool discriminates) {
  const double full = std::min(frames / 40, (discriminates ? 0.78 : 1.1) * std::pow(frames, 0.35));
  return std::max(1.0, std::round(share * full));
}

class Trainer {
 public:
  Trainer(TrainingSet& set, const Lexicon& lexicon, const TrainingOptions& options, Progress& progress)
      : lexicon_(lexicon), options_(options), progress_(progress), set_(set) {
    model_.front_end = gaussian_front_end(options);
    model_.search = kSearch;
    model_.calibration = options.plain_mfcc ? kPlainGaussianCalibration : kGaussianCalibration;
    // A network shares the main language's speech through understudies.
    model_.phones = listed_phones_ =
        list_phones(set_, lexicon, options.sharing, only_aligns() ? set_.main_language() : "");
    strings_ = to_phone_strings(set_.vocabulary, set_.pronunciations, lexicon, model_.phones);
    discriminates_ = !only_aligns() && can_discriminate(set_.examples, strings_.size());
  }

  Model run() && {
    progress_.begin_stage("monophones", kMonophoneSizes.size());
    use_frames([](const Matrix& cepstra) { return append_differentials(cepstra, kDifferentials); });
    start_flat();
    const bool has_plenty = set_.sample_count() > kPlentySeconds * kCepstra.sample_rate;
    for (std::size_t pass = 0; pass < kMonophoneSizes.size(); ++pass) {
      const bool takes_half = has_plenty && pass < kPassesOnHalves;
      reestimate_all(kMonophoneSizes[pass], takes_half ? Selection{pass % 2, 2} : Selection{});
    }

    progress_.begin_stage("triphones", 2);
    std::vector<Alignment> alignments = realign(set_, strings_, model_, progress_);
    leave_out_misfits(set_, alignments, model_);
    tie_states(alignments, kFirstTriphoneSize);
    reestimate_all(kFirstTriphoneSize);

    const std::span final_sizes = std::span(kFinalSizes).first(only_aligns() ? 2 : kFinalSizes.size());
    progress_.begin_stage("mixtures", 1 + final_sizes.size());
    alignments = realign(set_, strings_, model_, progress_);
    weigh_pronunciations(alignments);
    if (options_.plain_mfcc)
      model_.front_end.features.differential_windows.assign(kDifferentials.begin(), kDifferentials.end());
    else
      learn_projection(alignments);
    tie_states(alignments, kFinalSizes[0]);
    for (const double size : final_sizes) reestimate_all(size);

    if (discriminates_) tell_words_apart(alignments);
    return std::move(model_);
  }

 private:
  bool only_aligns() const { return options_.acoustic == AcousticKind::kNeural; }

  void use_frames(const std::function<Matrix(const Matrix&)>& make) {
    make_frames_ = make;
    set_.make_frames(make);
  }

  // Every phone starts as all the speech, and silence as the quietest tenth of each recording.
  void start_flat() {
    model_.hmms = make_monophones(model_.phones);
    model_.mixtures.assign(model_.hmms.nodes.size(), {set_.overall});
    const int c0 = model_.front_end.features.mfcc.cepstra;
    GaussianSums quiet(set_.overall.mean.size());
    for (const Example& example : set_.examples) {
      std::vector<const float*> frames(example.frames.rows());
      for (int t = 0; t < frames.size(); ++t) frames[t] = example.frames[t].data();
      const auto last = frames.begin() + frames.size() / 10;
      std::ranges::nth_element(frames, last, {}, [&](const float* frame) { return frame[c0]; });
      for (const float* frame : std::span(frames.begin(), last + 1)) quiet.add({frame});
    }
    for (const StateId state : model_.hmms.find({.centre = kSilence}).states)
      model_.mixtures[state] = {quiet.fit(set_.variance_floor)};
  }

  void reestimate_all(double size, Selection selection = {}) {
    const CorpusExpectations expected = expect(set_, strings_, model_, progress_, selection);
    reestimate_transitions(model_.hmms.transitions, expected.transitions, 0.01F);
    fit_mixtures(expected.states, size);
  }

  // Grows each mixture, at most doubling it between steps of estimation.
  void fit_mixtures(const std::vector<Observations>& states, double size) {
    parallel_for(states.size(), [&](std::size_t state) {
      Mixture& mixture = model_.mixtures[state];
      const auto step = [&] {
        mixture = reestimate(mixture, states[state], set_.variance_floor, kLeastGaussianFrames);
      };
      const int target = mixture_size(total_weight(states[state]), size, discriminates_);
      step();
      for (int count = mixture.size(); count < target;) {
        split(mixture, count = std::min(2 * count, target));
        for (int i = 0; i < kStepsAfterSplitting; ++i) step();
      }
    });
  }

  void tie_states(const std::vector<Alignment>& alignments, double size) {
    const TriphoneSums sums = sum_triphones(set_, alignments, model_.hmms.phones.size());
    model_.phones = listed_phones_;
    if (options_.sharing == PhoneSharing::kClustered)
      model_.hmms.clusters = cluster_triphones(model_.phones, sums, options_.threshold, set_.variance_floor);
    const int state_count = tie_triphones(model_.hmms, model_.phones, sums, set_.variance_floor);
    std::vector<Observations> states(state_count);
    for (std::size_t i = 0; i < alignments.size(); ++i)
      for (int t = 0; const StateId state : states_of(alignments[i], model_.hmms))
        states[state].push_back({set_.examples[i].frames[t++].data()});
    model_.mixtures.assign(state_count, {set_.overall});
    fit_mixtures(states, size);
  }

  void learn_projection(const std::vector<Alignment>& alignments) {
    std::vector<std::vector<StateId>> states;
    states.reserve(alignments.size());
    for (const Alignment& alignment : alignments) states.push_back(states_of(alignment, model_.hmms));
    model_.projection = estimate_projection(set_.examples, states, model_.mixtures.size(), kProjectionContext,
                                            kProjectedDimension);
    use_frames([&](const Matrix& cepstra) { return project(cepstra, model_.projection); });
  }

  // Counts how often each was chosen, with the lexicon's weights as a prior. A word's commonest costs
  // nothing.
  void weigh_pronunciations(const std::vector<Alignment>& alignments) {
    std::vector<std::vector<float>> counts(strings_.size());
    for (std::size_t word = 0; word < strings_.size(); ++word)
      for (const PhoneString& string : strings_[word])
        counts[word].push_back(kLexiconTrust * std::exp(string.log_probability));
    for (std::size_t i = 0; i < alignments.size(); ++i)
      for (const WordSegment& word : alignments[i])
        if (word.word_arc != WordSegment::kPause)
          ++counts[set_.examples[i].words[word.word_arc]][word.pronunciation];
    for (std::size_t word = 0; word < strings_.size(); ++word) {
      const float most = std::ranges::max(counts[word]);
      Pronunciations& ways = set_.pronunciations[word];
      for (std::size_t way = 0; way < ways.size(); ++way)
        ways[way].log_probability = strings_[word][way].log_probability = std::log(counts[word][way] / most);
    }
    model_.lexicon = lexicon_.snapshot(set_.trained_words());
  }

  // The model soon recognises its own training speech, so each pass hears it in new voices.
  void tell_words_apart(const std::vector<Alignment>& alignments) {
    const auto hear = [&](const Example& example, Random& random) {
      return make_frames_(perturb(example.cepstra, kCepstra, random));
    };
    maximise_mutual_information(model_, {set_.examples, alignments, strings_, hear}, set_.variance_floor,
                                progress_);
  }

  const Lexicon& lexicon_;
  const TrainingOptions& options_;
  Progress& progress_;
  TrainingSet& set_;
  PhoneStrings strings_;
  bool discriminates_ = false;
  SuperPhoneSet listed_phones_;  // before any tying
  Model model_;
  std::function<Matrix(const Matrix&)> make_frames_;  // from cepstra
};

}  // namespace

FrontEndOptions gaussian_front_end(const TrainingOptions& options) {
  return {.features = {.mfcc = kCepstra, .subtract_mean = options.plain_mfcc, .differential_windows = {}},
          .subtract_speech_mean = !options.plain_mfcc};
}

Model train_gaussians(TrainingSet& set, const Lexicon& lexicon, const TrainingOptions& options,
                      Progress& progress) {
  return Trainer(set, lexicon, options, progress).run();
}

}  // namespace tsebe
