#include "grammar/ngram.h"

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/lexicon_options.h"
#include "corpus/manifest.h"
#include "corpus/mlf.h"
#include "corpus/transcript.h"
#include "corpus/transcript_files.h"
#include "grammar/arpa.h"

namespace tsebe::cli {
namespace {

struct Options {
  std::vector<Path> inputs;
  Path output;
  int order = 3;
  int min_count = 2;
  std::string language;
};

void count_file(const Path& path, const std::string& language, NgramEstimator& estimator) {
  const auto count = [&](const std::vector<TranscriptWord>& transcript) {
    std::vector<Word> words;
    words.reserve(transcript.size());
    for (const TranscriptWord& word : transcript)
      words.push_back({word.spelling, word.language.empty() ? language : word.language});
    estimator.count(words);
  };
  const int before = estimator.sentence_count();
  const std::string text = read_text(path);
  if (is_mlf(text) || looks_like_manifest(text)) {
    for (const Utterance& utterance : parse_transcripts(text, path, Detail::kWords, tell))
      count(*utterance.transcript);
  } else {
    for (const std::string_view line : split_lines(text)) count(parse_transcript(line));
  }
  if (estimator.sentence_count() == before) throw Error({path}, "there are no sentences to count");
}

Exit run_ngram(const Options& options) {
  const std::string language = options.language.empty() ? "" : parse_code("--language", options.language);
  NgramEstimator estimator(options.order, options.min_count);
  for (const Path& path : options.inputs) count_file(path, language, estimator);
  emit(options.output, write_arpa(std::move(estimator).estimate()));
  return Exit::kDone;
}

}  // namespace

void add_ngram(Command program) {
  const auto options = std::make_shared<Options>();
  const Command command =
      program.subcommand("ngram", "Estimate an n-gram model from text, to use as a grammar",
                         "tsebe ngram calls.tsv --order 2 -o calls.arpa");
  command.add("TEXT", &options->inputs, "Text with a sentence on each line, manifests, or MLFs").required();
  command.add("-n,--order", &options->order, "The most words in an n-gram (default: 3)", "N").between(1, 4);
  command
      .add("--min-count", &options->min_count, "Drop 3-grams and 4-grams seen fewer times (default: 2)", "N")
      .between(1, 1'000'000);
  command.add("--language", &options->language, "The language of words that name none", "CODE");
  command.add_output(&options->output);
  command.run([options] { return run_ngram(*options); });
}

}  // namespace tsebe::cli
