#include "corpus/pseudo_labels.h"

#include <fmt/core.h>

#include "corpus/manifest.h"
#include "corpus/result_formats.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

const Hypothesis& best_guess(const Result& result) {
  return result.status == Status::kMatch || result.alternatives.empty() ? result.best
                                                                        : result.alternatives[0];
}

std::vector<ManifestColumn> extra_columns(Labels which, const Result& result) {
  const auto number = [](std::optional<double> value) { return value ? fmt::format("{:.4f}", *value) : ""; };
  const Hypothesis& guess = best_guess(result);
  std::string confidences;
  for (const TimedWord& heard : guess.words)
    for (std::size_t parts = parse_transcript(heard.word).size(); parts > 0; --parts)
      confidences += (confidences.empty() ? "" : " ") + number(heard.confidence);
  std::vector<ManifestColumn> columns{{"confidence", {number(guess.confidence)}},
                                      {"word_confidences", {confidences}}};
  if (which == Labels::kDoubtful)
    columns.insert(columns.end(), {{"status", {std::string(to_string(result.status))}},
                                   {"reason", {escape_field(result.reason)}}});
  return columns;
}

}  // namespace

std::string pseudo_label_header(Labels which) {
  return format_manifest({}, {}, "text", extra_columns(which, {}));
}

std::string format_pseudo_label(Utterance utterance, const Result& result, Labels which,
                                const Path& destination) {
  if ((result.status == Status::kMatch) != (which == Labels::kTrusted)) return "";
  std::vector<TranscriptWord>& words = utterance.transcript.emplace();
  for (const TimedWord& heard : best_guess(result).words)
    for (const TranscriptWord& word : parse_transcript(heard.word))
      words.push_back({word.spelling, heard.language});
  const std::string table =
      format_manifest({&utterance, 1}, destination, "text", extra_columns(which, result));
  return table.substr(table.find('\n') + 1);
}

}  // namespace tsebe
