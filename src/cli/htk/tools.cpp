#include "cli/htk/tools.h"

#include <fmt/format.h>

#include <algorithm>

#include "cli/console.h"

namespace tsebe::cli::htk {
namespace {

// src/CMakeLists.txt makes a link for each.
std::vector<Tool> tools() { return {hcopy(), hparse(), hresults(), hsgen(), hvite()}; }

std::string format_config(const HtkConfig& config) {
  if (config.settings.empty()) return "\nNo HTK Configuration Parameters Set\n\n";
  std::string text = fmt::format("\nHTK Configuration Parameters[{}]\n", config.settings.size());
  for (const HtkSetting& setting : config.settings)
    text += fmt::format("  {:<14} {:<20} {:>16}\n", setting.module, setting.name, setting.value);
  return text + "\n";
}

// `words` start with the tool's name, as it was typed.
Exit run(const Tool& tool, std::span<const std::string> words) {
  if (words.size() == 1 || words[1] == "--help") {
    emit({}, usage(tool));
    return Exit::kDone;
  }
  if (words[1] == "--version") {
    emit({}, "tsebe " TSEBE_VERSION "\n");
    return Exit::kDone;
  }
  const Arguments arguments = parse_arguments(tool, words.subspan(1));
  if (arguments.has('A')) emit({}, fmt::format("{} \n", fmt::join(words, " ")));
  if (arguments.has('V')) emit({}, fmt::format("{} of tsebe {}\n", tool.name, TSEBE_VERSION));
  if (arguments.has('D')) emit({}, format_config(arguments.config));
  if (arguments.operands.empty() && arguments.has('V')) return Exit::kDone;
  if (arguments.operands.size() < tool.least_operands) throw Error(fmt::format("expected {}", tool.operands));
  return tool.run(arguments);
}

}  // namespace

void list_tools(Command program) {
  for (const Tool& tool : tools())
    program.subcommand(std::string(tool.name), fmt::format("As HTK's: {}", tool.summary), "");
}

std::optional<int> run_tool(int argc, char** argv) {
  const std::vector<std::string> words(argv, argv + argc);
  for (const Tool& tool : tools()) {
    const bool by_link = argc > 0 && Path(words[0]).filename() == tool.name;
    if (!by_link && (argc < 2 || words[1] != tool.name)) continue;
    try {
      return static_cast<int>(run(tool, std::span(words).subspan(by_link ? 0 : 1)));
    } catch (const std::exception& error) {
      tell(fmt::format("{}: {}", tool.name, error.what()));
      return static_cast<int>(Exit::kUnusable);
    }
  }
  return std::nullopt;
}

}  // namespace tsebe::cli::htk
