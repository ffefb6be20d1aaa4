// The options that name a model, and the words to use with it.
#pragma once

#include <memory>

#include "cli/lexicon_options.h"

namespace tsebe {
struct Engine;
}

namespace tsebe::cli {

struct ModelOptions {
  Path file;
  LexiconOptions lexicon;

  /// Adds `-m` and the lexicon's options.
  void add_to(Command command,
              const std::string& help = "A model from `tsebe train` (default: the built-in one)");

  std::shared_ptr<const Engine> load_engine() const;

  /// For commands that use no model unless one is named. `language` is as for LexiconOptions::make.
  Lexicon load_lexicon(const std::string& language = "") const;
};

}  // namespace tsebe::cli
