#include <tbb/parallel_for.h>

#include <algorithm>
#include <unordered_set>

#include "cli/console.h"
#include "cli/htk/tools.h"
#include "corpus/inputs.h"
#include "features/htk_features.h"

namespace tsebe::cli::htk {
namespace {

ParameterStorage storage_of(const HtkConfig& config) {
  config.refuse_changes("HCOPY HPARM HWAVE HSHELL",
                        "TARGETFORMAT=HTK NATURALWRITEORDER=F SAVEASVQ=F HPARMOFILTER=");
  const std::uint16_t kind = target_kind(config).value_or(0);
  if (has_qualifier(kind, 'N')) throw config.find("HPARM", "TARGETKIND")->error("a file cannot store _N");
  ParameterStorage storage;
  if (const HtkSetting* setting = config.find("HPARM", "SAVECOMPRESSED"))
    storage.compressed = setting->truth();
  if (const HtkSetting* setting = config.find("HPARM", "SAVEWITHCRC")) storage.checksummed = setting->truth();
  storage.compressed |= has_qualifier(kind, 'C');
  storage.checksummed |= has_qualifier(kind, 'K');
  return storage;
}

// Whether no file that one pair writes is named by another, so that order cannot matter.
bool are_independent(std::span<const std::string> files) {
  std::unordered_set<std::string> targets;
  const auto plain = [](const Path& file) { return file.lexically_normal().string(); };
  for (std::size_t i = 1; i < files.size(); i += 2)
    if (!targets.insert(plain(files[i])).second) return false;
  for (std::size_t i = 0; i < files.size(); i += 2)
    if (targets.contains(plain(files[i]))) return false;
  return true;
}

bool is_its_own_recording(const Path& source, const Path& target, const HtkConfig& config) {
  std::error_code ignored;
  return std::filesystem::equivalent(source, target, ignored) && holds_audio(source, config);
}

Exit run(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.operands;
  if (std::ranges::count(files, "+")) throw Error("joining files with + is not supported");
  if (files.size() % 2 != 0)
    throw Error(fmt::format("files come in pairs, but {} has no target", files.back()));
  check_feature_settings(arguments.config);
  if (expects_audio(arguments.config)) feature_options(arguments.config);
  const ParameterStorage storage = storage_of(arguments.config);

  std::vector<Path> settings;
  for (const char letter : {'C', 'S'}) std::ranges::copy(arguments.all(letter), std::back_inserter(settings));

  std::vector<std::string> faults(files.size() / 2);
  const auto copy = [&](std::size_t pair) {
    const Path source = files[2 * pair];
    const Path target = files[2 * pair + 1];
    try {
      if (has_audio_extension(target) || is_its_own_recording(source, target, arguments.config))
        throw Error({target}, "HCopy writes features, and this name is a recording's");
      protect_inputs(target, settings);
      write_parameter_file(target, read_features(source, arguments.config), storage);
    } catch (const Error& error) {
      faults[pair] = error.what();
    }
  };
  if (are_independent(files))
    tbb::parallel_for(std::size_t{0}, faults.size(), copy);
  else
    for (std::size_t pair = 0; pair < faults.size(); ++pair) copy(pair);

  Exit exit = Exit::kDone;
  for (std::size_t pair = 0; pair < faults.size(); ++pair) {
    if (!faults[pair].empty()) {
      tell(faults[pair]);
      exit = Exit::kSomeFailed;
    } else if (arguments.tracing()) {
      emit({}, fmt::format("{} -> {}\n", files[2 * pair], files[2 * pair + 1]));
    }
  }
  return std::ranges::count(faults, "") == 0 ? Exit::kUnusable : exit;
}

}  // namespace

Tool hcopy() {
  return {"HCopy",
          "Compute features, or convert parameter files",
          "SOURCE TARGET...",
          2,
          {},
          run,
          "-C config call.wav call.mfc"};
}

}  // namespace tsebe::cli::htk
