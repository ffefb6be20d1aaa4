#include "cli/htk/arguments.h"

#include <algorithm>
#include <cstdlib>

#include "base/htk_string.h"

namespace tsebe::cli::htk {
namespace {

std::vector<Flag> flags_of(const Tool& tool) {
  std::vector<Flag> flags = tool.flags;
  flags.insert(flags.end(), {{'A', "", "Print the command line"},
                             {'C', "FILE", "Read a configuration file"},
                             {'D', "", "Print the configuration"},
                             {'S', "FILE", "Read more operands from a script file"},
                             {'T', "N", "Trace, unless N is 0"},
                             {'V', "", "Print the version"}});
  return flags;
}

void read_script(const Path& path, std::vector<std::string>& operands) {
  const std::string text = read_file(path);
  for (std::string_view line : split_lines(text))
    while (!trim(line).empty()) operands.push_back(take_htk_word(line));
}

}  // namespace

bool Arguments::has(char letter) const { return std::ranges::count(flags, letter, &Given::letter) > 0; }

std::optional<std::string> Arguments::text(char letter, std::size_t index) const {
  const auto last = std::ranges::find(flags.rbegin(), flags.rend(), letter, &Given::letter);
  if (last == flags.rend() || index >= last->values.size()) return std::nullopt;
  return last->values[index];
}

std::vector<std::string> Arguments::all(char letter) const {
  std::vector<std::string> values;
  for (const Given& flag : flags)
    if (flag.letter == letter) values.insert(values.end(), flag.values.begin(), flag.values.end());
  return values;
}

LabelFinder Arguments::label_finder() const {
  config.refuse_changes("HLABEL HSHELL",
                        "SOURCELABEL=HTK STRIPTRIPHONES=F TRANSALT=0 TRANSLEV=0 HLABELFILTER=");
  std::vector<MlfEntry> entries;
  for (const std::string& file : all('I'))
    std::ranges::move(parse_mlf(read_file(file), file), std::back_inserter(entries));
  return LabelFinder(std::move(entries), text('L').value_or(""), text('X').value_or("lab"));
}

Arguments parse_arguments(const Tool& tool, std::span<const std::string> words) {
  const std::vector<Flag> known = flags_of(tool);
  Arguments arguments;
  for (auto word = words.begin(); word != words.end();) {
    const std::string& name = *word++;
    if (name.size() < 2 || !name.starts_with('-')) {
      arguments.operands.push_back(name);
      continue;
    }
    const auto flag = std::ranges::find(known, name[1], &Flag::letter);
    if (name.size() > 2 || flag == known.end())
      throw Error(
          fmt::format("{0} is not supported; `{1} --help` lists the flags that are", name, tool.name));
    std::vector<std::string> values;
    for (const std::string_view value : split_words(flag->values)) {
      if (value.starts_with('[') && (word == words.end() || !parse_number<double>(*word))) break;
      if (word == words.end()) throw Error(fmt::format("{} must be followed by {}", name, flag->values));
      values.push_back(*word++);
    }
    arguments.flags.push_back({flag->letter, std::move(values)});
  }
  if (const char* file = std::getenv("HCONFIG"); file && *file) arguments.config.read(file);
  for (const std::string& file : arguments.all('C')) arguments.config.read(file);
  for (const std::string& file : arguments.all('S')) read_script(file, arguments.operands);
  return arguments;
}

std::string usage(const Tool& tool) {
  std::string text = fmt::format("{}\nUsage: {} [FLAGS] {}\n\n", tool.summary, tool.name, tool.operands);
  for (const Flag& flag : flags_of(tool))
    text += fmt::format("  -{} {:<12} {}\n", flag.letter, flag.values, flag.help);
  return text + fmt::format("\nExample:\n  tsebe {} {}\n", tool.name, tool.example);
}

}  // namespace tsebe::cli::htk
