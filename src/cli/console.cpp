#include "cli/console.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe::cli {
namespace {

// Writes in octal the characters that a terminal would obey, but for tabs and line ends.
std::string printable(std::string_view text) {
  std::string shown;
  for (const std::string_view character : split_characters(text)) {
    const bool is_layout = character == "\t" || character == "\n";
    shown += is_layout || character == "\\" ? std::string(character) : escape_field(character);
  }
  return shown;
}

}  // namespace

void protect_inputs(const Path& output, const std::vector<Path>& inputs) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(output, ignored)) return;
  for (const Path& input : inputs)
    if (std::filesystem::equivalent(input, output, ignored))
      throw Error({input}, "the output would replace this input; give it another name");
}

void protect_recordings(const Path& output, std::span<const Utterance> utterances) {
  if (std::error_code ignored; !std::filesystem::is_regular_file(output, ignored)) return;
  for (const Utterance& utterance : utterances)
    protect_inputs(output, {utterance.audio, utterance.place.file});
}

void emit(const Path& output, std::string_view result) {
  if (!is_standard_output(output)) return write_file(output, result);
  const std::string shown = isatty(STDOUT_FILENO) ? printable(result) : "";
  if (!shown.empty()) result = shown;
  if (std::fwrite(result.data(), 1, result.size(), stdout) != result.size() || std::fflush(stdout) != 0)
    throw Error({"standard output"}, std::strerror(errno));
}

Output::Output(const Path& output, std::string_view header) {
  if (!is_standard_output(output)) file_.emplace(output, "");
  add(header);
}

void Output::add(std::string_view piece) { file_ ? file_->append(piece) : emit({}, piece); }

void Output::finish() {
  if (file_) file_->commit();
}

void tell(std::string_view message) { std::fputs((printable(message) + '\n').c_str(), stderr); }

}  // namespace tsebe::cli
