#include "cli/batch.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "model/vocabulary.h"

namespace tsebe::cli {
namespace {

struct AlignArguments {
  std::vector<Path> manifests;
  BatchOptions batch;
};

Exit run_align(const AlignArguments& arguments) {
  const std::vector<Utterance> utterances = arguments.batch.read(arguments.manifests);

  const auto engine = arguments.batch.model.load_engine();
  SearchOptions search = engine->model.search;
  search.beam = arguments.batch.beam.value_or(search.beam);
  search.graph.word_penalty = 0;  // every path has the same words
  bool all_aligned = true;
  const auto listen = [&](const Utterance& utterance) { return align(*engine, utterance, search); };
  const auto note = [&](const Utterance& utterance, const Result& result) {
    if (result.status == Status::kMatch || result.status == Status::kError || spoken_words(utterance).empty())
      return;
    tell(describe(utterance.place, result.id + ": " + result.reason));
    all_aligned = false;
  };
  const Exit exit = run_batch(utterances, arguments.batch, listen, note);
  return all_aligned ? exit : Exit::kSomeFailed;
}

}  // namespace

void add_align(Command program) {
  const auto arguments = std::make_shared<AlignArguments>();
  const Command command =
      program.subcommand("align", "Find the times of a transcript's words and phones",
                         "tsebe align -m calls.model calls.tsv --format textgrid -o grids");
  command.add("MANIFEST", &arguments->manifests, "Recordings with their text").required();
  arguments->batch.add_to(command);
  command.run([arguments] { return run_align(*arguments); });
}

}  // namespace tsebe::cli
