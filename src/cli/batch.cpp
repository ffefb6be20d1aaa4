#include "cli/batch.h"

#include <malloc.h>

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

namespace tsebe::cli {
namespace {

// Sends each result on as soon as its format allows.
class ResultWriter {
 public:
  ResultWriter(const BatchOptions& options, std::span<const Utterance> utterances)
      : format_(parse_result_format(options.format)), path_(options.output) {
    const auto is_another = [&](const Utterance& each) { return each.audio != utterances[0].audio; };
    std::error_code ignored;
    const bool names_folder = path_.native().ends_with('/') || is_directory(path_, ignored);
    if (format_ == ResultFormat::kManifest)
      output_.emplace(path_, pseudo_label_header(Labels::kTrusted));
    else if (format_ != ResultFormat::kTextGrid ||
             (std::ranges::none_of(utterances, is_another) && options.shard.text.empty() && !names_folder))
      output_.emplace(path_, format_header(format_));
    else if (is_standard_output(path_))
      throw Error("a TextGrid holds one recording: name a folder for them with -o");
    else
      folder_.emplace(path_, utterances);
  }

  void add(const Utterance& utterance, Result result) {
    if (folder_)
      folder_->add(std::move(result));
    else if (format_ == ResultFormat::kTextGrid)
      grid_.push_back(std::move(result));
    else if (format_ == ResultFormat::kManifest)
      output_->add(format_pseudo_label(utterance, result, Labels::kTrusted, path_));
    else
      output_->add(format_result(format_, result));
  }

  void finish() {
    if (folder_) return;
    if (format_ == ResultFormat::kTextGrid) output_->add(format_textgrid(grid_));
    output_->finish();
  }

 private:
  ResultFormat format_;
  Path path_;
  std::optional<Output> output_;  // or else a folder
  std::optional<TextGridFolder> folder_;
  std::vector<Result> grid_;  // the parts of a lone recording
};

}  // namespace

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
  model.add_to(command);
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

Exit run_batch(std::span<const Utterance> utterances, const BatchOptions& options,
               const std::function<Result(const Utterance&)>& listen,
               const std::function<void(const Utterance&, const Result&)>& note) {
  // Each recording needs about the memory that the last one freed, so the C library should not give that
  // back.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  ResultWriter writer(options, utterances);
  std::size_t failures = 0;
  const auto give = [&](std::size_t i, Result result) {
    failures += result.status == Status::kError;
    if (result.status == Status::kError) tell(result.reason);
    note(utterances[i], result);
    writer.add(utterances[i], std::move(result));
  };
  in_parallel_in_order(
      utterances.size(), [&](std::size_t i) { return listen(utterances[i]); }, give);
  if (failures > 0 && failures == utterances.size() && !is_standard_output(options.output) &&
      std::filesystem::is_regular_file(options.output))
    throw Error({options.output}, "left as it was, since no recording could be used");
  writer.finish();
  return failures > 0 ? Exit::kSomeFailed : Exit::kDone;
}

}  // namespace tsebe::cli
