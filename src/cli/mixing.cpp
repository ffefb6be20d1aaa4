#include "scoring/mixing.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/tagging.h"
#include "corpus/manifest.h"
#include "corpus/transcript_files.h"
#include "scoring/agreement.h"

namespace tsebe::cli {
namespace {

constexpr std::size_t kMaxLabellers = 20;

struct MixingArguments {
  Path input;
  std::string labels;
  std::string reference;
  std::optional<double> alpha;
  bool details = false;
  bool retag = false;
  TaggingOptions tagging;
  std::string format = "text";
  Path output;
};

// One for each column of labels; one in all for any other file of transcripts.
std::vector<Labelling> read_labellings(const Path& input, std::string chosen) {
  const bool is_folder = is_directory(input);
  const std::string text = is_folder ? "" : read_text(input);
  std::ranges::replace(chosen, ',', '\n');
  std::vector<std::string> columns;
  for (const std::string_view name : split_lines(chosen)) columns.push_back(fold(trim(name)));
  if (columns.empty() && looks_like_manifest(text)) columns = label_columns(text);
  if (columns.size() > kMaxLabellers)
    throw Error({input}, fmt::format("more than the limit of {} columns of labels", kMaxLabellers));
  std::vector<Labelling> labellings;
  labellings.reserve(columns.size());
  for (const std::string& column : columns)
    labellings.push_back({column, parse_manifest(text, input, column, labellings.empty() ? tell : Warn())});
  if (columns.empty())
    labellings.push_back({"", is_folder ? read_transcripts(input, Detail::kLanguagesAndTimes)
                                        : parse_transcripts(text, input, Detail::kLanguagesAndTimes, tell)});
  if (labellings[0].utterances.empty()) throw Error({input}, "there are no utterances to measure");
  if (!labellings[0].utterances[0].transcript) throw Error({input}, R"(the manifest has no "text" column)");
  return labellings;
}

Exit run_mixing(const MixingArguments& arguments) {
  std::vector<Labelling> labellings = read_labellings(arguments.input, arguments.labels);
  std::vector<Utterance> utterances =
      labellings.size() > 1 ? majority_labels(labellings) : std::move(labellings[0].utterances);
  protect_recordings(arguments.output, utterances);
  if (arguments.retag)
    for (Utterance& utterance : utterances)
      for (TranscriptWord& word : *utterance.transcript) word.language.clear();
  arguments.tagging.tag(utterances);
  if (arguments.format == "manifest") {
    emit(arguments.output, format_manifest(utterances, arguments.output));
    return Exit::kDone;
  }

  MixingOptions options{.each_utterance = arguments.details};
  if (!arguments.reference.empty()) options.reference = parse_code("--reference", arguments.reference);
  options.alpha = arguments.alpha.value_or(options.alpha);
  Figures figures = measure_mixing(utterances, options);
  if (!options.reference.empty() && !has_language(utterances, options.reference))
    tell(fmt::format("no word is in the reference language, {}, so all count as foreign", options.reference));
  if (labellings.size() > 1) figures.append(measure_agreement(labellings));
  emit(arguments.output, arguments.format == "json" ? format_json(figures) : format_text(figures));
  return Exit::kDone;
}

}  // namespace

void add_mixing(Command program) {
  const auto arguments = std::make_shared<MixingArguments>();
  const Command command =
      program.subcommand("mixing", "Measure code-switching, and tag words with their languages",
                         "tsebe mixing calls.tsv --reference nso");
  command
      .add("MANIFEST", &arguments->input,
           "Transcripts: a manifest, results, or anything else that `score` reads")
      .required();
  command.add("--reference", &arguments->reference,
              "The language that is not foreign (default: the commonest)", "CODE");
  command
      .add("--alpha", &arguments->alpha,
           "CESAR's weight of mixed utterances against foreign words (default: 0.5)", "A")
      .between(0, 1);
  command.add("--labels", &arguments->labels,
              "The labellers' columns (default: all that begin with \"languages\")", "NAME,NAME");
  command.add("--details", &arguments->details, "Measure each utterance too");
  command.add("--retag", &arguments->retag, "Tag every word, and not only those without a language");
  arguments->tagging.add_to(command);
  command.add("--format", &arguments->format, "The measures, or a manifest with each word's language")
      .one_of({"text", "json", "manifest"});
  command.add_output(&arguments->output);
  command.run([arguments] { return run_mixing(*arguments); });
}

}  // namespace tsebe::cli
