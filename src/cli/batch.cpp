#include "cli/batch.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "cli/console.h"
#include "cli/in_order.h"
#include "corpus/ids.h"
#include "corpus/inputs.h"
#include "corpus/pseudo_labels.h"
#include "corpus/result_formats.h"
#include "corpus/textgrid.h"
#include "model/model_file.h"

namespace tsebe::cli {

void Shard::add_to(Command command) {
  command.add("--shard", &text, "Do only the Kth of N equal parts, counted from 1", "K/N");
}

std::vector<Utterance> Shard::pick(std::vector<Utterance> utterances) const {
  if (text.empty()) return utterances;
  const std::size_t slash = text.find('/');
  const auto part = parse_number<int>(std::string_view(text).substr(0, slash));
  const auto parts = parse_number<int>(std::string_view(text).substr(slash + 1));
  if (slash == std::string::npos || !(part >= 1 && part <= parts))
    throw Error("--shard takes K/N with K from 1 to N, as in 2/8, not \"" + text + '"');
  const auto end_of = [&](int k) {
    return std::move_iterator(utterances.begin() + std::ssize(utterances) * k / *parts);
  };
  return {end_of(*part - 1), end_of(*part)};
}

void BatchOptions::add_to(Command command) {
  command.add("-m,--model", &model, "A model from `tsebe train` (default: the built-in one)", "FILE");
  lexicon.add_to(command);
  command.add("--beam", &beam, "How far behind the best a path may fall (default: the model's)", "NATS")
      .between(1, kNoPruning);
  command.add("--format", &format, "How to write the results").one_of(result_format_names());
  command.add_output(&output);
  shard.add_to(command);
}

std::vector<Utterance> BatchOptions::read(std::span<const Path> inputs) const {
  std::vector<Utterance> utterances = read_inputs(inputs, Purpose::kTesting, tell);
  protect_recordings(output, utterances);
  if (format != "textgrid") return shard.pick(std::move(utterances));
  // A TextGrid holds a whole recording and is named after it, so one shard must have all of that name.
  std::set<std::string> names;
  std::vector<Utterance> grids;
  for (const Utterance& each : utterances)
    if (names.insert(default_id(each.audio)).second) grids.push_back({.id = default_id(each.audio)});
  for (const Utterance& grid : shard.pick(std::move(grids))) names.erase(grid.id);
  std::erase_if(utterances, [&](const Utterance& each) { return names.contains(default_id(each.audio)); });
  return utterances;
}

std::shared_ptr<const Engine> BatchOptions::load_engine() const {
  Model trained = load_model(find_model(model));
  Lexicon words = lexicon.make(trained.lexicon);
  return std::make_shared<Engine>(std::move(trained), std::move(words));
}

Batch run_batch(std::span<const Utterance> utterances, const BatchOptions& options,
                const std::function<Result(const Utterance&)>& listen) {
  const ResultFormat format = parse_result_format(options.format);
  const bool to_file = !is_standard_output(options.output);
  const bool several_recordings = std::ranges::any_of(
      utterances, [&](const Utterance& each) { return each.audio != utterances[0].audio; });
  const bool to_folder =
      format == ResultFormat::kTextGrid &&
      (several_recordings || !options.shard.text.empty() || std::filesystem::is_directory(options.output));
  if (to_folder && !to_file) throw Error("a TextGrid holds one recording: name a folder for them with -o");
  if (to_file && !to_folder) check_writable(options.output);
  if (to_folder && exists(options.output)) check_writable(options.output / "*.TextGrid");

  Batch batch;
  std::string text = format_header(format);
  const auto give = [&](std::size_t, Result result) {
    if (result.status == Status::kError) {
      tell(result.reason);
      batch.exit = Exit::kSomeFailed;
    }
    if (format != ResultFormat::kTextGrid && format != ResultFormat::kManifest)
      text += format_result(format, result);
    if (!to_file) emit({}, std::exchange(text, {}));
    batch.results.push_back(std::move(result));
  };
  in_parallel_in_order(
      utterances.size(), [&](std::size_t i) { return listen(utterances[i]); }, give);

  const auto failed = [](const Result& result) { return result.status == Status::kError; };
  if (to_file && !utterances.empty() && std::filesystem::is_regular_file(options.output) &&
      std::ranges::all_of(batch.results, failed))
    throw Error({options.output}, "left as it was, since no recording could be used");
  if (format == ResultFormat::kManifest)
    text = format_pseudo_labels(utterances, batch.results, Labels::kTrusted, options.output);
  if (to_folder)
    write_textgrids(options.output, batch.results);
  else
    emit(options.output, format == ResultFormat::kTextGrid ? format_textgrid(batch.results) : text);
  return batch;
}

}  // namespace tsebe::cli
