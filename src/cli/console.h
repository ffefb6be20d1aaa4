// Where the program's words go: results to standard output or a file, messages to standard error.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/draft_file.h"
#include "corpus/utterance.h"

namespace tsebe::cli {

/// Throws if writing to `output` would replace one of the inputs.
void protect_inputs(const Path& output, const std::vector<Path>& inputs);

/// The same for the utterances' recordings, and the files that list them.
void protect_recordings(const Path& output, std::span<const Utterance> utterances);

/// Writes a result to standard output, or to a file whole or not at all.
void emit(const Path& output, std::string_view result);

/// The same for a result that comes in pieces. A file is replaced only by `finish`.
class Output {
 public:
  Output(const Path& output, std::string_view header);
  void add(std::string_view piece);
  void finish();

 private:
  std::optional<DraftFile> file_;
};

/// Writes a line to standard error.
void tell(std::string_view message);

}  // namespace tsebe::cli
