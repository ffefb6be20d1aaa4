// The options that give languages to words that have none.
#pragma once

#include <span>

#include "cli/model_options.h"
#include "corpus/utterance.h"

namespace tsebe::cli {

struct TaggingOptions {
  std::vector<Path> examples;
  ModelOptions model;

  /// Adds `--tag-from`, `-m` and the lexicon's options.
  void add_to(Command command);

  /// Says on standard error how many words it tagged. Reads no file unless there are some.
  void tag(std::span<Utterance> utterances) const;
};

/// Whether some word has this tag.
bool has_language(std::span<const Utterance> utterances, std::string_view code);

/// As `--tag-from` does, with these examples.
void tag_like(std::span<const Utterance> examples, std::span<Utterance> utterances);

}  // namespace tsebe::cli
