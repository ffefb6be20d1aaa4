#include <fmt/core.h>

#include <set>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/lexicon_options.h"
#include "cli/progress_bar.h"
#include "corpus/inputs.h"
#include "grammar/load.h"
#include "model/model_file.h"
#include "training/recipe.h"

namespace tsebe::cli {
namespace {

// In the order of their enumerations.
std::vector<std::string> sharing_names() { return {"separate", "ipa", "clustered"}; }
std::vector<std::string> acoustic_names() { return {"gmm", "neural"}; }

template <typename Choice>
Choice choice_of(const std::string& name, const std::vector<std::string>& names) {
  return static_cast<Choice>(std::ranges::find(names, name) - names.begin());
}

struct TrainArguments {
  std::vector<Path> corpora;
  Path output;
  LexiconOptions lexicon;
  std::string language;
  std::string acoustic;
  std::string sharing;
  std::optional<double> threshold;
  bool plain_mfcc = false;
  Path from;
  std::optional<double> epochs;
  std::vector<Path> noises;
  Path favoured;
};

TrainingOptions make_options(const TrainArguments& arguments) {
  TrainingOptions options{.plain_mfcc = arguments.plain_mfcc, .epochs = arguments.epochs};
  if (!arguments.language.empty()) options.language = parse_code("--language", arguments.language);
  if (!arguments.acoustic.empty())
    options.acoustic = choice_of<AcousticKind>(arguments.acoustic, acoustic_names());
  if (!arguments.sharing.empty())
    options.sharing = choice_of<PhoneSharing>(arguments.sharing, sharing_names());
  options.threshold = arguments.threshold.value_or(options.threshold);
  if (arguments.threshold && options.sharing != PhoneSharing::kClustered)
    throw Error("--threshold applies only to --phones clustered");
  if (!arguments.from.empty() && (!arguments.sharing.empty() || arguments.threshold || arguments.plain_mfcc))
    throw Error(
        "--from keeps the model's phones and features: leave out --phones, --threshold and --plain-mfcc");

  if (arguments.epochs || !arguments.noises.empty() || !arguments.favoured.empty()) {
    if (options.acoustic == AcousticKind::kGaussian)
      throw Error("--epochs, --noise and --favour apply only to --acoustic neural");
    options.acoustic = AcousticKind::kNeural;
  }
  if (arguments.plain_mfcc && options.acoustic == AcousticKind::kNeural)
    throw Error("--plain-mfcc applies only to --acoustic gmm");
  if (!arguments.noises.empty()) options.noises = read_inputs(arguments.noises);
  if (!arguments.favoured.empty())
    for (const Word& word : load_grammar(arguments.favoured).words)
      options.favoured_words.push_back(word.spelling);
  if (!is_standard_output(arguments.output) && !std::filesystem::is_other(arguments.output))
    options.checkpoint = Path(arguments.output) += ".checkpoint";
  return options;
}

void check_distinct(const std::vector<Path>& corpora) {
  std::set<Path> seen;
  for (const Path& path : corpora)
    if (std::error_code fault; !seen.insert(canonical(path, fault)).second && !fault)
      throw Error({path}, "it is given twice");
}

void tell_summary(const Trained& trained, std::size_t utterances, const Lexicon& lexicon) {
  std::set<std::string> languages;
  for (const SuperPhoneSet::Member& member : trained.model.phones.members)
    languages.insert(member.phone.language);
  for (const std::string& language : languages)
    if (lexicon.is_spelled_by_letters(language))
      tell(fmt::format("{} has no phone set or spelling rules, so it was trained on its letters", language));
  std::size_t gaussians = 0;
  for (const Mixture& mixture : trained.model.mixtures) gaussians += mixture.size();
  std::size_t weights = 0;
  for (const Layer& layer : trained.model.network.layers) weights += layer.weights.values().size();
  tell(fmt::format("Trained on {} of {} utterances ({:.1f} minutes): {} phones, {} tied states, {} {}",
                   trained.utterances, utterances, trained.seconds / 60, trained.model.hmms.phones.size(),
                   state_count(trained.model), gaussians + weights,
                   weights > 0 ? "network weights" : "Gaussians"));
}

Exit run_train(TrainArguments arguments) {
  if (is_standard_output(arguments.output)) arguments.output = "/dev/stdout";
  TrainingOptions options = make_options(arguments);
  check_distinct(arguments.corpora);
  check_writable(arguments.output);
  const std::vector<Utterance> corpus = read_inputs(arguments.corpora, Purpose::kTraining, tell);
  protect_recordings(arguments.output, corpus);
  std::optional<Model> from;
  if (!arguments.from.empty()) options.from = &from.emplace(load_model(find_model(arguments.from)));
  const Lexicon lexicon =
      arguments.lexicon.make_for_training(from ? from->lexicon : LexiconFiles(), options.language);
  std::optional<ProgressBar> bar;
  Exit status = Exit::kDone;
  options.on_progress = [&](std::string_view stage, double done) {
    if (!bar) bar.emplace();
    bar->show(stage, done);
  };
  options.on_left_out = [&](const LeftOut& each) {
    bar.reset();  // which clears its line
    tell(
        describe(each.utterance->place, fmt::format("{} was not used: {}", each.utterance->id, each.reason)));
    if (each.kind == LeftOut::kFaulty) status = Exit::kSomeFailed;
  };
  const Trained trained = train(corpus, lexicon, options);
  bar.reset();
  save_model(trained.model, arguments.output);
  if (!trained.model.network.layers.empty()) std::filesystem::remove(options.checkpoint);
  tell_summary(trained, corpus.size(), lexicon);
  return status;
}

}  // namespace

void add_train(Command program) {
  const auto arguments = std::make_shared<TrainArguments>();
  const Command command = program.subcommand("train", "Train a model on transcribed recordings",
                                             "tsebe train calls.tsv -o calls.model");
  command.add("MANIFEST", &arguments->corpora, "Manifests, NCHLT or Kaldi folders, or MLFs with their audio")
      .required();
  command.add("-o,--output", &arguments->output, "Where to write the model", "MODEL").required();
  arguments->lexicon.add_to(command);
  command.add("--language", &arguments->language, "The language of words that have no tag", "CODE");
  command
      .add("--acoustic", &arguments->acoustic,
           "What scores the states (default: neural from two hours of speech)")
      .one_of(acoustic_names());
  command.add("--from", &arguments->from, "Adapt this model; `builtin` is the built-in one", "FILE");
  command.add("--phones", &arguments->sharing, "How languages share sounds (default: clustered)")
      .one_of(sharing_names());
  command
      .add("--threshold", &arguments->threshold,
           fmt::format("The distance under which triphones are clustered (default: {})",
                       TrainingOptions().threshold),
           "T")
      .between(0, 1);
  command.add("--plain-mfcc", &arguments->plain_mfcc,
              "Keep to features that HTK can compute, at some cost in accuracy");
  command.add("--epochs", &arguments->epochs, "How many times a network hears the speech", "N")
      .between(0.01, 10'000);
  command.add("--noise", &arguments->noises, "Recordings without speech, for a network to learn through",
              "FILE");
  command.add("--favour", &arguments->favoured, "A grammar whose words a network should hear most", "FILE");
  command.run([arguments] { return run_train(*arguments); });
}

}  // namespace tsebe::cli
