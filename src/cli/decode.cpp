#include <fmt/core.h>

#include <algorithm>

#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/grammar_arguments.h"
#include "corpus/pseudo_labels.h"
#include "grammar/load.h"
#include "scoring/score.h"

namespace tsebe::cli {
namespace {

struct DecodeArguments {
  std::vector<Path> inputs;
  Path grammar;
  GrammarArguments reading;
  BatchOptions batch;
  std::optional<double> word_penalty;
  Answering answering;
  std::vector<std::string> same;
  Path review;
};

// What follows from the results: the manifest for review, and the reports at the end.
class Summary {
 public:
  explicit Summary(const DecodeArguments& arguments) : arguments_(arguments), same_(arguments.same) {
    if (arguments.review.empty()) return;
    if (is_standard_output(arguments.review) && is_standard_output(arguments.batch.output))
      throw Error("the results and --review cannot both go to standard output: name a file for one");
    review_.emplace(arguments.review, pseudo_label_header(Labels::kDoubtful));
  }

  void add(const Utterance& utterance, const Result& result) {
    ++(result.status == Status::kMatch ? matches_ : others_);
    if (review_) review_->add(format_pseudo_label(utterance, result, Labels::kDoubtful, arguments_.review));
    try {
      tally_ += score(utterance, result, same_);
    } catch (const Error& error) {  // a transcript over the limit, which must not cost the results
      tell(error.what());
      all_scored_ = false;
    }
  }

  Exit finish(Exit exit) {
    const BatchOptions& options = arguments_.batch;
    if (review_) review_->finish();
    if (options.format == "manifest")
      tell(fmt::format("Labelled {} of {} utterances; {} {}", matches_, matches_ + others_, others_,
                       review_ ? "set apart in " + arguments_.review.string()
                               : "left out, which --review FILE would list"));
    const bool output_is_taken = (options.format != "text" && is_standard_output(options.output)) ||
                                 (review_ && is_standard_output(arguments_.review));
    if (tally_.sentences > 0 && !output_is_taken) emit({}, format_report(tally_));
    return all_scored_ ? exit : Exit::kSomeFailed;
  }

 private:
  const DecodeArguments& arguments_;
  SameWords same_;
  std::optional<Output> review_;
  Tally tally_;
  std::size_t matches_ = 0;
  std::size_t others_ = 0;
  bool all_scored_ = true;
};

Exit run_decode(const DecodeArguments& arguments) {
  const BatchOptions& options = arguments.batch;
  const std::vector<Utterance> utterances = options.read(arguments.inputs);
  protect_recordings(arguments.review, utterances);
  Summary summary(arguments);

  WordNetwork grammar = load_grammar(arguments.grammar, arguments.reading.options());
  if (options.format == "manifest")  // a transcript to train on needs every word that was spoken
    for (Word& word : grammar.words) word.printed |= !word.spelling.empty();
  const auto engine = options.model.load_engine();
  SearchOptions search = fit_to_grammar(engine->model.search, grammar);
  const float penalty = arguments.word_penalty.value_or(search.graph.word_penalty);
  search.beam = options.beam.value_or(search.beam + std::max(penalty - search.graph.word_penalty, 0.0F));
  search.graph.word_penalty = penalty;
  const Interpreter interpreter(engine, std::move(grammar), search);

  const auto listen = [&](const Utterance& each) {
    return recognize(interpreter, each, arguments.answering);
  };
  return summary.finish(run_batch(utterances, options, listen, std::bind_front(&Summary::add, &summary)));
}

}  // namespace

void add_decode(Command program) {
  const auto arguments = std::make_shared<DecodeArguments>();
  const Command command = program.subcommand("decode", "Recognise recordings against a grammar",
                                             "tsebe decode -g builtin:digits -m calls.model call.wav");
  command.add("INPUT", &arguments->inputs, "Audio files, folders of them, or manifests").required();
  command.add("-g,--grammar", &arguments->grammar, "What may be said", "FILE").required();
  arguments->reading.add_to(command);
  arguments->batch.add_to(command);
  command
      .add("--word-penalty", &arguments->word_penalty,
           "Raise it for fewer words (default: to suit the model and grammar)", "NATS")
      .between(-1000, 1000);
  command
      .add("--reject", &arguments->answering.threshold,
           "The least confidence of a match; 0 takes whatever is heard (default: the model's)", "T")
      .between(0, 1);
  command.add("--nbest", &arguments->answering.sentences, "Give up to this many different sentences", "N")
      .between(1, 1000);
  command.add("--same", &arguments->same, "Score two words as one; may be repeated", "A=B");
  command.add("--review", &arguments->review,
              "Write a manifest of all that did not match, with the best guesses", "FILE");
  command.run([arguments] { return run_decode(*arguments); });
}

}  // namespace tsebe::cli
