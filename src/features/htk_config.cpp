#include "features/htk_config.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/htk_string.h"
#include "base/text.h"
#include "features/parameter_file.h"

namespace tsebe {
namespace {

constexpr double kTicksPerSecond = 1e7;
constexpr int kMaxIncludes = 100;
constexpr std::string_view kInclude = "#include";

std::optional<bool> parse_truth(std::string_view keyword) {
  if (keyword == "T" || keyword == "TRUE") return true;
  if (keyword == "F" || keyword == "FALSE") return false;
  return std::nullopt;
}

HtkSetting parse_setting(std::string_view line, const Place& place) {
  const std::size_t equals = line.find('=');
  const std::string_view key = line.substr(0, equals);
  const std::size_t colon = key.find(':');
  const bool has_module = colon != std::string_view::npos;
  const std::string_view name = trim(has_module ? key.substr(colon + 1) : key);
  if (equals == std::string_view::npos || split_words(name).size() != 1)
    throw Error(place, "expected NAME = VALUE");
  std::string_view value = trim(line.substr(equals + 1));
  if (!value.starts_with('"') && !value.starts_with('\'')) value = value.substr(0, value.find('#'));
  return {has_module ? ascii_capitals(trim(key.substr(0, colon))) : "", ascii_capitals(name),
          take_htk_word(value), place};
}

void read_settings(const Path& path, int& includes, std::vector<HtkSetting>& settings) {
  const std::string text = read_file(path);
  Place place{path};
  for (std::string_view line : split_lines(without_byte_order_mark(text))) {
    ++place.line;
    line = trim(line);
    if (line.starts_with(kInclude) && trim(line.substr(kInclude.size())).starts_with('"')) {
      if (++includes > kMaxIncludes)
        throw Error(place, fmt::format("more than the limit of {} includes; does a file include itself?",
                                       kMaxIncludes));
      line.remove_prefix(kInclude.size());
      read_settings(path.parent_path() / take_htk_word(line), includes, settings);
    } else if (!line.empty() && !line.starts_with('#')) {
      settings.push_back(parse_setting(line, place));
    }
  }
}

// A time that HTK gives in units of 100 ns.
struct Ticks {
  double& seconds;
};

// The settings that are plain fields, for reading and for writing.
void for_each_field(FeatureOptions& options, const auto& visit) {
  MfccOptions& mfcc = options.mfcc;
  visit("TARGETRATE", Ticks{mfcc.shift_seconds});
  visit("WINDOWSIZE", Ticks{mfcc.window_seconds});
  visit("ZMEANSOURCE", mfcc.zero_mean_source);
  visit("PREEMCOEF", mfcc.preemphasis);
  visit("USEHAMMING", mfcc.hamming);
  visit("USEPOWER", mfcc.power);
  visit("NUMCHANS", mfcc.channels);
  visit("NUMCEPS", mfcc.cepstra);
  visit("CEPLIFTER", mfcc.lifter);
  visit("RAWENERGY", mfcc.raw_energy);
  visit("ENORMALISE", options.normalise_energy);
  visit("ESCALE", options.energy_normalisation.scale);
  visit("SILFLOOR", options.energy_normalisation.silence_floor_db);
}

void assign(Ticks field, const HtkSetting& setting) { field.seconds = setting.number() / kTicksPerSecond; }
void assign(double& field, const HtkSetting& setting) { field = setting.number(); }
void assign(int& field, const HtkSetting& setting) { field = setting.integer(); }
void assign(bool& field, const HtkSetting& setting) { field = setting.truth(); }

std::string show(Ticks field) { return fmt::format("{:.1f}", field.seconds * kTicksPerSecond); }
std::string show(bool field) { return field ? "T" : "F"; }
std::string show(auto field) { return fmt::format("{}", field); }

constexpr std::array kWindowNames{"DELTAWINDOW", "ACCWINDOW", "THIRDWINDOW"};

}  // namespace

double HtkSetting::number() const {
  const auto parsed = parse_number<double>(value);
  if (!parsed || !std::isfinite(*parsed)) throw error("expected a number");
  return *parsed;
}

int HtkSetting::integer() const {
  if (number() != std::trunc(number()) || std::abs(number()) > 1e9) throw error("expected a whole number");
  return number();
}

bool HtkSetting::truth() const {
  if (const auto parsed = parse_truth(keyword())) return *parsed;
  throw error("expected T or F");
}

std::string HtkSetting::keyword() const { return ascii_capitals(value); }

Error HtkSetting::error(std::string_view cause) const {
  return Error(place, fmt::format("{} = {}: {}", name, value, cause));
}

void HtkConfig::read(const Path& path) {
  int includes = 0;
  read_settings(path, includes, settings);
}

const HtkSetting* HtkConfig::find(std::string_view modules, std::string_view name) const {
  const auto last = std::find_if(settings.rbegin(), settings.rend(), [&](const HtkSetting& setting) {
    return setting.name == name &&
           (setting.module.empty() || std::ranges::count(split_words(modules), setting.module));
  });
  return last == settings.rend() ? nullptr : &*last;
}

void HtkConfig::refuse_changes(std::string_view modules, std::string_view defaults) const {
  for (const std::string_view pair : split_words(defaults)) {
    const HtkSetting* setting = find(modules, pair.substr(0, pair.find('=')));
    if (!setting) continue;
    const std::string_view usual = pair.substr(pair.find('=') + 1);
    const auto number = parse_number<double>(usual);
    const auto truth = parse_truth(usual);
    if (number  ? setting->number() != number
        : truth ? setting->truth() != truth
                : setting->keyword() != usual)
      throw setting->error("not supported");
  }
}

std::optional<std::uint16_t> target_kind(const HtkConfig& config) {
  const HtkSetting* setting = config.find("HPARM", "TARGETKIND");
  if (!setting || setting->keyword() == "ANON") return std::nullopt;
  const auto kind = parse_parameter_kind(setting->value);
  if (!kind) throw setting->error("not a parameter kind");
  const auto has = [&](char letter) { return has_qualifier(*kind, letter); };
  if (has('V')) throw setting->error("_V is not supported");
  if ((has('A') && !has('D')) || (has('T') && !has('A')))
    throw setting->error("_A needs _D, and _T needs _A");
  if (has('N') && (!has('D') || has('E') == has('0'))) throw setting->error("_N needs _D, and _E or _0");
  return kind;
}

std::vector<int> differential_windows(const HtkConfig& config, std::uint16_t kind) {
  std::vector<int> windows(differential_orders(kind), 2);
  if (!windows.empty()) config.refuse_changes("HPARM", "SIMPLEDIFFS=F V1COMPAT=F");
  for (std::size_t i = 0; i < windows.size(); ++i) {
    const HtkSetting* setting = config.find("HPARM", kWindowNames[i]);
    if (setting) windows[i] = setting->integer();
    if (windows[i] < 1 || windows[i] > 100) throw setting->error("must be from 1 to 100");
  }
  return windows;
}

FeatureOptions feature_options(const HtkConfig& config) {
  const auto kind = target_kind(config);
  if (!kind) throw Error("features from audio need a configuration (-C) that sets TARGETKIND");
  const HtkSetting& target = *config.find("HPARM", "TARGETKIND");
  const std::string_view base = base_kind_name(*kind);
  if (base != "MFCC" && base != "FBANK")
    throw target.error(fmt::format("{} is not supported; MFCC and FBANK are", base));
  if (!config.find("HPARM", "TARGETRATE"))
    throw target.error("features from audio need TARGETRATE too, such as 100000 for 10 ms");
  config.refuse_changes("HPARM", "ADDDITHER=0 DOUBLEFFT=F WARPFREQ=1 CEPSCALE=1 USESILDET=F V1COMPAT=F");

  FeatureOptions options{.mfcc = {.sample_rate = 0, .window_seconds = 0.0256, .channels = 20}};
  for_each_field(options, [&](std::string_view name, auto&& field) {
    if (const HtkSetting* setting = config.find("HPARM", name)) assign(field, *setting);
  });
  MfccOptions& mfcc = options.mfcc;
  if (const HtkSetting* low = config.find("HPARM", "LOFREQ")) mfcc.low_hz = std::max(low->number(), 0.0);
  if (const HtkSetting* high = config.find("HPARM", "HIFREQ")) mfcc.high_hz = std::max(high->number(), 0.0);
  if (const HtkSetting* period = config.find("HPARM HWAVE", "SOURCERATE"); period && period->number() > 0)
    mfcc.sample_rate = std::lround(kTicksPerSecond / std::max(period->number(), 1.0));
  if (base == "FBANK") mfcc.cepstra = 0;
  if (base == "MFCC" && mfcc.cepstra == 0) throw target.error("NUMCEPS must be at least 1");
  mfcc.c0 = has_qualifier(*kind, '0');
  mfcc.energy = has_qualifier(*kind, 'E');
  options.subtract_mean = has_qualifier(*kind, 'Z');
  options.differential_windows = differential_windows(config, *kind);
  return options;
}

std::uint16_t parameter_kind(const FeatureOptions& options) {
  const MfccOptions& mfcc = options.mfcc;
  std::string name = mfcc.cepstra == 0 ? "FBANK" : "MFCC";
  if (mfcc.c0) name += "_0";
  if (mfcc.energy) name += "_E";
  if (options.subtract_mean) name += "_Z";
  name += std::string_view("_D_A_T").substr(0, 2 * options.differential_windows.size());
  return *parse_parameter_kind(name);
}

std::string format_htk_config(const FeatureOptions& options) {
  std::string text;
  const auto put = [&](std::string_view name, auto value) {
    text += fmt::format("{} = {}\n", name, show(value));
  };
  put("SOURCEFORMAT", "WAV");
  if (options.mfcc.sample_rate > 0) put("SOURCERATE", kTicksPerSecond / options.mfcc.sample_rate);
  put("TARGETKIND", parameter_kind_name(parameter_kind(options)));
  FeatureOptions fields = options;
  for_each_field(fields, put);
  if (options.mfcc.low_hz > 0) put("LOFREQ", options.mfcc.low_hz);
  if (options.mfcc.high_hz > 0) put("HIFREQ", options.mfcc.high_hz);
  for (std::size_t i = 0; i < options.differential_windows.size(); ++i)
    put(kWindowNames.at(i), options.differential_windows[i]);
  return text;
}

}  // namespace tsebe
