#include "scoring/score.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/tagging.h"
#include "corpus/transcript.h"
#include "corpus/transcript_files.h"
#include "scoring/breakdown.h"
#include "scoring/page.h"

namespace tsebe::cli {
namespace {

struct ScoreArguments {
  Path reference;
  Path hypothesis;
  std::vector<std::string> same;
  std::string weights = "htk";
  std::vector<std::string> split;
  bool details = false;
  std::vector<Path> others;
  Path report;
  TaggingOptions tagging;
  std::string format = "text";
  Path output;

  Costs costs() const { return weights == "htk" ? Costs::kHtk : Costs::kSclite; }
  bool prints_details() const { return details || !others.empty(); }
};

void name_unpaired(const Pairing& pairing) {
  for (const auto& [reference, hypothesis] : pairing.pairs)
    if (hypothesis == nullptr)
      tell(describe(reference->place,
                    fmt::format("{:?} has no hypothesis; its words count as deleted", reference->id)));
  for (const Utterance* hypothesis : pairing.unreferenced)
    tell(describe(hypothesis->place,
                  fmt::format("{:?} has no reference, so it cannot be scored", hypothesis->id)));
}

Pairing pair_up(std::span<const Utterance> references, std::span<const Utterance> hypotheses,
                const Path& file) {
  Pairing pairing = pair_by_id(references, hypotheses);
  if (!hypotheses.empty() && pairing.unreferenced.size() == hypotheses.size())
    throw Error({file},
                fmt::format("none of its ids, such as {:?}, is among those of {}, such as {:?}",
                            hypotheses.front().id, references.front().place.file, references.front().id));
  name_unpaired(pairing);
  return pairing;
}

// The rates, which need the hypotheses' languages only to split them. A copy takes any that are guessed, so
// that they are not scored as the recogniser's own.
FigureRow rates_of(const ScoreArguments& arguments, const SameWords& same,
                   std::span<const Utterance> references, std::span<const Utterance> hypotheses,
                   const Pairing& pairing) {
  std::vector<std::string> split(arguments.split.size());
  std::ranges::transform(arguments.split, split.begin(), fold);
  if (std::ranges::none_of(split, is_language_code))
    return error_rates(pairing, same, arguments.costs(), split);
  for (const std::string& name : split)
    if (is_language_code(name) && !has_language(references, name))
      tell(fmt::format("--split {}: no reference word is in that language", name));
  std::vector<Utterance> tagged(hypotheses.begin(), hypotheses.end());
  tag_like(references, tagged);
  return error_rates(pair_by_id(references, tagged), same, arguments.costs(), split);
}

Exit run_score(const ScoreArguments& arguments) {
  const SameWords same(arguments.same);
  const bool looks_closely = arguments.prints_details() || !arguments.report.empty();
  const Detail detail =
      looks_closely || !arguments.split.empty() ? Detail::kLanguagesAndTimes : Detail::kWords;
  std::vector<Utterance> references = read_transcripts(arguments.reference, detail, tell);
  if (references.empty()) throw Error({arguments.reference}, "there are no utterances to score against");
  const std::vector<Utterance> hypotheses = read_transcripts(arguments.hypothesis, detail);
  const Pairing pairing = pair_up(references, hypotheses, arguments.hypothesis);
  bool all_scored = pairing.unreferenced.empty();
  if (detail != Detail::kWords) arguments.tagging.tag(references);

  Figures figures;
  const bool prints_rates = arguments.prints_details() || !arguments.split.empty();
  if (prints_rates || looks_closely || arguments.format == "json")
    figures.summary = rates_of(arguments, same, references, hypotheses, pairing);
  if (looks_closely) {
    const std::vector<AlignedUtterance> aligned = align_pairs(pairing.pairs, same, arguments.costs());
    Figures all = figures;
    FigureTable comparisons{"comparisons", "Against other systems"};
    for (const Path& file : arguments.others) {
      const std::vector<Utterance> other = read_transcripts(file);
      const Pairing others = pair_up(references, other, file);
      all_scored &= others.unreferenced.empty();
      comparisons.rows.push_back(
          compare_systems(aligned, align_pairs(others.pairs, same, arguments.costs()), file));
    }
    all.tables.push_back(std::move(comparisons));
    all.append(break_down(aligned));
    const std::string title =
        fmt::format("{} against {}", arguments.hypothesis.string(), arguments.reference.string());
    if (!arguments.report.empty()) emit(arguments.report, format_page(title, all, aligned));
    if (arguments.prints_details()) figures = std::move(all);
  }

  if (arguments.format == "json") {
    emit(arguments.output, format_json(figures));
  } else {
    const auto is_count = [](const Figure& figure) {
      return std::holds_alternative<std::int64_t>(figure.value);
    };
    std::erase_if(figures.summary, is_count);  // the block has them
    emit(arguments.output, format_report(score(pairing.pairs, same, arguments.costs())) +
                               (prints_rates ? format_text(figures) : ""));
  }
  return all_scored ? Exit::kDone : Exit::kSomeFailed;
}

}  // namespace

void add_score(Command program) {
  const auto arguments = std::make_shared<ScoreArguments>();
  const Command command = program.subcommand("score", "Count the errors in recognised words",
                                             "tsebe score test.tsv results.json --same O=OH");
  command
      .add("REFERENCE", &arguments->reference, "What was said: a manifest, MLF, trn or ctm file, or results")
      .required();
  command
      .add("HYPOTHESIS", &arguments->hypothesis,
           "What was recognised, in any of those forms, or Whisper's JSON")
      .required();
  command.add("--same", &arguments->same, "Count two words as one; may be repeated", "A=B");
  command.add("--weights", &arguments->weights, "Align words as this scorer does (default: htk)")
      .one_of({"htk", "sclite"});
  command.add("--split", &arguments->split,
              "Count this language or script by characters in the mixed error rate; may be repeated", "CODE");
  command.add("--details", &arguments->details,
              "Add rates, an interval, and errors by language, speaker and mixing");
  command.add("--compare", &arguments->others,
              "Add a paired test against another system's results; may be repeated", "FILE");
  command.add("--report", &arguments->report,
              "Write the details, a chart and each wrong utterance as an HTML page", "FILE");
  arguments->tagging.add_to(command);
  command.add("--format", &arguments->format, "The SENT/WORD block, or counts and error rates as JSON")
      .one_of({"text", "json"});
  command.add_output(&arguments->output);
  command.run([arguments] { return run_score(*arguments); });
}

}  // namespace tsebe::cli
