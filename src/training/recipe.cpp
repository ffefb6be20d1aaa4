#include "training/recipe.h"

#include <set>

#include "base/text.h"
#include "features/utterance_audio.h"
#include "training/adaptation.h"
#include "training/gaussian_recipe.h"
#include "training/loading.h"
#include "training/neural_recipe.h"

namespace tsebe {
namespace {

// With less, a network is not reliably better than Gaussians, which train in seconds.
constexpr double kLeastNeuralSeconds = 2 * 3600;

AcousticKind kind_of(const Model& model) {
  return model.mixtures.empty() ? AcousticKind::kNeural : AcousticKind::kGaussian;
}

AcousticKind choose_kind(const TrainingOptions& options, double seconds) {
  if (options.acoustic) return *options.acoustic;
  if (options.from) return kind_of(*options.from);
  return seconds >= kLeastNeuralSeconds && !options.plain_mfcc ? AcousticKind::kNeural
                                                               : AcousticKind::kGaussian;
}

// A model to start from must suit what is asked of it.
void check_start(const Model& model, const TrainingOptions& options) {
  if (options.acoustic == AcousticKind::kGaussian && kind_of(model) == AcousticKind::kNeural)
    throw Error("the model to adapt is a network, so it cannot become a Gaussian model");
  const bool is_ours =
      model.hmms.listed.empty() && model.front_end.features.mfcc.sample_rate == MfccOptions().sample_rate;
  if (options.acoustic == AcousticKind::kNeural && !is_ours)
    throw Error("a model converted from HTK can be adapted, but cannot become a network");
}

void check_favoured(const std::vector<std::string>& favoured, const TrainingSet& set) {
  std::set<std::string> spellings;
  for (const WordUse& word : set.vocabulary) spellings.insert(fold(word.spelling));
  if (!favoured.empty() &&
      std::ranges::none_of(favoured, [&](const auto& word) { return spellings.contains(fold(word)); }))
    throw Error("none of the words to favour is in the transcripts");
}

}  // namespace

Trained train(std::span<const Utterance> corpus, const Lexicon& lexicon, TrainingOptions options) {
  if (options.from) check_start(*options.from, options);
  Progress progress(options.on_progress);
  const FrontEndOptions front_end = options.from ? options.from->front_end : gaussian_front_end(options);
  std::vector<Samples> noises;
  noises.reserve(options.noises.size());
  for (const Utterance& noise : options.noises)
    noises.push_back(to_16_bits(read_utterance(noise, front_end.features.mfcc.sample_rate).samples));
  TrainingSet set = load_training_set(corpus, lexicon, FrontEnd(front_end), options, progress);
  check_favoured(options.favoured_words, set);
  const auto seconds = [&] { return 1.0 * set.sample_count() / front_end.features.mfcc.sample_rate; };
  options.acoustic = choose_kind(options, seconds());

  Model model = options.from ? *options.from : train_gaussians(set, lexicon, options, progress);
  const PhoneStrings strings = to_phone_strings(set.vocabulary, set.pronunciations, lexicon, model.phones);
  if (options.from)
    set.make_frames([&](const Matrix& cepstra) { return project(cepstra, model.projection); });
  if (options.from || options.acoustic == AcousticKind::kNeural) {
    progress.begin_stage("aligning", 1);
    std::vector<Alignment> alignments = realign(set, strings, model, progress);
    if (options.acoustic == AcousticKind::kNeural)
      train_network(model, set, std::move(alignments), noises, options, progress);
    else
      adapt_gaussians(model, set, strings, progress);
  }
  if (options.from) model.lexicon = lexicon.snapshot(set.trained_words());
  return {std::move(model), set.examples.size(), seconds()};
}

}  // namespace tsebe
