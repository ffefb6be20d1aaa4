#include "corpus/mlf.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/htk_string.h"
#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

// The number that is the first field of a line. Words such as INF and NAN are not numbers.
std::optional<double> leading_number(std::string_view line) {
  if (line.empty() || (!is_digit(line.front()) && line.front() != '-')) return std::nullopt;
  const std::string_view field = line.substr(0, line.find_first_of(" \t"));
  return is_digit(field.back()) ? parse_number<double>(field) : std::nullopt;
}

std::string_view after_field(std::string_view line) {
  return trim(line.substr(std::min(line.find_first_of(" \t"), line.size())));
}

// A number is a time only if a name is still to come: in `7` and `7 -53.2` it is the word.
std::optional<std::int64_t> take_time(std::string_view& line) {
  const auto time = leading_number(line);
  if (!time || *time < 0 || *time > 1e18) return std::nullopt;
  const std::string_view rest = after_field(line);
  if (rest.empty() || (leading_number(rest).value_or(0) < 0 && after_field(rest).empty()))
    return std::nullopt;
  line = rest;
  return static_cast<std::int64_t>(*time);
}

AuxiliaryLabel take_name_and_score(std::string_view& line) {
  AuxiliaryLabel label{take_htk_word(line)};
  line = trim(line);
  label.score = leading_number(line);
  if (label.score) line = after_field(line);
  return label;
}

Label parse_label(std::string_view line) {
  const auto start = take_time(line);
  const auto end = take_time(line);
  auto [name, score] = take_name_and_score(line);
  Label label{std::move(name), start, end, score};
  while (!line.empty()) label.auxiliaries.push_back(take_name_and_score(line));
  return label;
}

bool looks_like_pattern(std::string_view line) {
  return line.starts_with("\"*/") ||
         (line.starts_with('"') && (line.ends_with(".lab\"") || line.ends_with(".rec\"")));
}

std::string format_name_and_score(const std::string& name, std::optional<double> score) {
  const bool needs_quotes = name.empty() || name == "." || name == "///" || parse_number<double>(name);
  std::string text = needs_quotes ? fmt::format("\"{}\"", name) : htk_escape(name);
  return score ? fmt::format("{} {:f}", text, *score) : text;
}

}  // namespace

bool is_mlf(std::string_view text) { return trim(without_byte_order_mark(text)).starts_with(kMlfHeader); }

std::vector<MlfEntry> parse_mlf(std::string_view text, const std::string& file) {
  if (!is_mlf(text)) throw Error({file, 1}, fmt::format("a master label file starts with {}", kMlfHeader));
  std::vector<MlfEntry> entries;
  std::vector<Label> labels;
  const auto end_alternative = [&] {
    entries.back().alternatives.emplace_back(std::move_iterator(labels.begin()),
                                             std::move_iterator(labels.end()));
    labels.clear();
  };
  bool in_entry = false;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line);
    if (line.empty() || (!in_entry && line == kMlfHeader)) continue;
    if (!in_entry) {
      const bool is_quoted = line.starts_with('"');
      entries.push_back({.pattern = take_htk_word(line), .line = number});
      if (trim(line).starts_with("->") || trim(line).starts_with("=>"))
        throw Error({file, number}, "searching folders with -> or => is not supported");
      if (!line.empty() ||
          (!is_quoted && entries.back().pattern.find_first_of("./*", 1) == std::string::npos))
        throw Error({file, number}, R"(expected a file name on a line of its own, such as "*/a.lab")");
      in_entry = true;
    } else if (line == "." || line == "///") {
      end_alternative();
      in_entry = line != ".";
    } else if (looks_like_pattern(line)) {
      throw Error({file, number}, R"(a line with "." must end the entry above this one)");
    } else {
      labels.push_back(parse_label(line));
    }
  }
  if (in_entry) end_alternative();
  return entries;
}

MlfEntry parse_label_file(std::string_view text, const std::string& file) {
  MlfEntry entry{file, {{}}};
  for (std::string_view line : split_lines(text)) {
    line = trim(line);
    if (line == "///")
      entry.alternatives.emplace_back();
    else if (!line.empty() && line != ".")
      entry.alternatives.back().push_back(parse_label(line));
  }
  return entry;
}

std::string format_mlf_entry(const MlfEntry& entry) {
  std::string text = fmt::format("\"{}\"\n", escape_field(entry.pattern, "\""));
  for (const std::vector<Label>& labels : entry.alternatives) {
    if (&labels != &entry.alternatives.front()) text += "///\n";
    for (const Label& label : labels) {
      for (const auto& ticks : {label.start_ticks, label.end_ticks})
        if (ticks) text += fmt::format("{} ", *ticks);
      text += format_name_and_score(label.name, label.score);
      for (const auto& [name, score] : label.auxiliaries) text += " " + format_name_and_score(name, score);
      text += '\n';
    }
  }
  return text + ".\n";
}

}  // namespace tsebe
