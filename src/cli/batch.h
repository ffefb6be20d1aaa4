// What batch jobs share: the shard, the model, the search settings, and a parallel pass over the utterances.
#pragma once

#include <functional>
#include <span>

#include "cli/model_options.h"
#include "recognizer/recordings.h"

namespace tsebe::cli {

/// `--shard K/N`: the Kth of N parts of a job, which together hold each utterance once.
struct Shard {
  std::string text;

  void add_to(Command command);

  /// A run of the utterances, so that the parts' results join up in order. It may be empty.
  std::vector<Utterance> pick(std::vector<Utterance> utterances) const;
};

struct BatchOptions {
  ModelOptions model;
  std::optional<double> beam;
  std::string format = "text";
  Path output;
  Shard shard;

  void add_to(Command command);

  /// This shard of the inputs.
  std::vector<Utterance> read(std::span<const Path> inputs) const;
};

/// Writes the results in input order, and names each recording that fails on standard error. `note` sees each
/// result in that order too. None is kept, so that a batch of any size fits in memory.
Exit run_batch(std::span<const Utterance> utterances, const BatchOptions& options,
               const std::function<Result(const Utterance&)>& listen,
               const std::function<void(const Utterance&, const Result&)>& note);

}  // namespace tsebe::cli
