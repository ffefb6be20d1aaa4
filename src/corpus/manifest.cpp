#include "corpus/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/language_tag.h"
#include "base/table.h"
#include "base/text.h"
#include "corpus/ids.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

constexpr double kMaxSeconds = 1e7;

std::vector<Column> manifest_columns() {
  return {{"audio",
           "audiofile audiopath audiofilepath wav wavfile wavpath wavfilename path filepath file filename "
           "recording recordingfile"},
          {"id", "utteranceid uttid utt"},
          {"text", "transcript transcription sentence"},
          {"speaker", "speakerid spk spkid clientid"},
          {"languages", "language lang languagecode locale"},
          {"start", "starts startsec startseconds"},
          {"end", "ends endsec endseconds"},
          {"channel"}};
}

// A heading that may mean a column, or may not: a call list's "Start time" is the time of day.
struct NearMiss {
  std::string_view column;
  std::string_view holds;
  std::string_view beginnings;
  std::string_view endings;
};

constexpr auto kNearMisses = std::to_array<NearMiss>({
    {"text", "what was said", "transcri", "text transcript transcription sentence words utterance label"},
    {"speaker", "who spoke", "speaker", "speaker"},
    {"languages", "language codes", "lang", "language languages"},
    {"start", "seconds into the recording", "start begin offset", "start"},
    {"end", "seconds into the recording", "end stop", ""},
    {"channel", "the recording's channel", "chan", ""},
});

void warn_of_near_misses(const Table& table, const Warn& warn) {
  const std::vector<Column> known = manifest_columns();
  for (const std::string& heading : table.columns()) {
    if (std::ranges::count(known, heading, &Column::name) > 0 || heading.starts_with("languages")) continue;
    const std::string key = heading_key(heading);
    const auto ignored = [&](const std::string& fix) {
      warn(describe(table.header(), fmt::format("the column \"{}\" is ignored; {}", heading, fix)));
    };
    for (const auto& [column, holds, beginnings, endings] : kNearMisses)
      if (!table.has(column) &&
          (std::ranges::any_of(split_words(beginnings), [&](auto part) { return key.starts_with(part); }) ||
           std::ranges::any_of(split_words(endings), [&](auto part) { return key.ends_with(part); })))
        ignored(fmt::format("name it \"{}\" if it holds {}", column, holds));
    if (key.starts_with("dur") && table.has("start") && !table.has("end"))
      ignored("give an \"end\" in its place");
  }
}

std::optional<double> read_seconds(Table::Row& row, std::string_view column) {
  const auto seconds = row.number(column, "a time in seconds, such as 2.5");
  if (seconds > kMaxSeconds) throw row.error(column, "is past the limit of 10 million seconds");
  return seconds;
}

int read_channel(Table::Row& row) {
  constexpr std::string_view kWanted = "a number from 1; rename the column if it means something else";
  const auto number = row.number("channel", kWanted);
  if (number && (*number < 1 || *number > 1e6 || *number != std::floor(*number)))
    throw row.error("channel", fmt::format("is not {}", kWanted));
  return number.value_or(0);
}

std::vector<TranscriptWord> read_words(const Table::Row& row, std::string_view labels) {
  std::vector<TranscriptWord> words = parse_transcript(unescape_field(row.text("text")));
  const std::vector<std::string> codes = languages_of(row.text(labels));
  const auto has_code = [&](const TranscriptWord& word) {  // events may go without
    return codes.size() == words.size() || !is_event(word.spelling);
  };
  if (const auto count = std::ranges::count_if(words, has_code); codes.size() > 1 && codes.size() != count)
    throw Error(
        fmt::format("{} {} for {} words; give one for all, or one for each", codes.size(), labels, count));
  for (std::size_t i = 0; TranscriptWord & word : words) {
    if (codes.empty() || !has_code(word)) continue;
    if (word.language.empty()) word.language = codes[i];
    i += codes.size() > 1;
  }
  return words;
}

// Only the disk can tell the octal of format_manifest from a Windows path such as wav\001.wav.
Path audio_path(const Path& folder, std::string written) {
  const std::string name = unescape_field(written);
  if (std::error_code ignored; name != written && exists(folder / name, ignored)) return folder / name;
  std::ranges::replace(written, '\\', '/');
  return folder / written;
}

void read_recording(Table::Row& row, const Path& folder, Utterance& utterance) {
  const std::string_view audio = row.text("audio");
  if (audio.empty() && utterance.id.empty()) throw Error("the row names no audio file and no id");
  if (!audio.empty()) utterance.audio = audio_path(folder, std::string(audio));
  utterance.speaker = row.text("speaker");
  utterance.channel = read_channel(row);
  utterance.start_seconds = read_seconds(row, "start").value_or(0);
  utterance.end_seconds = read_seconds(row, "end");
  if (utterance.end_seconds && *utterance.end_seconds <= utterance.start_seconds)
    throw Error(fmt::format("the end, {}, is not after the start, {}", *utterance.end_seconds,
                            utterance.start_seconds));
}

// A space, which reading trims, keeps a spreadsheet from taking the cell for a formula.
std::string as_cell(std::string_view text) {
  const bool formula = text.find_first_of("=+-@") == 0;
  if (!formula && text.find_first_of("\t\r\n\"") == std::string_view::npos) return std::string(text);
  std::string cell = formula ? "\" " : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

// Reading trims a cell, and takes a backslash for a slash.
std::string escape_path(std::string_view path) { return escape_field(path, trim(path) == path ? "" : " "); }

std::string audio_cell(const Path& audio, const Path& destination) {
  if (audio.empty()) return "";
  std::error_code error;
  const Path folder = weakly_canonical(absolute(audio).parent_path(), error);
  if (error) return absolute(audio);
  const Path file = folder / audio.filename();
  if (is_standard_output(destination) || is_other(destination)) return file;
  return file.lexically_proximate(weakly_canonical(absolute(destination).parent_path()));
}

// The cells "languages" and "text". If only some words have a language, the text holds those.
std::pair<std::string, std::string> transcript_cells(std::span<const TranscriptWord> words) {
  const bool all_tagged = std::ranges::all_of(
      words, [](const TranscriptWord& word) { return is_event(word.spelling) || !word.language.empty(); });
  std::vector<std::string> codes;
  std::vector<std::string> spellings;
  for (const TranscriptWord& word : words) {
    spellings.push_back(escape_field(word.spelling));
    if (is_event(word.spelling) || word.language.empty()) continue;
    if (all_tagged)
      codes.push_back(word.language);
    else
      spellings.back() += '@' + word.language;
  }
  return {fmt::format("{}", fmt::join(codes, " ")), fmt::format("{}", fmt::join(spellings, " "))};
}

}  // namespace

std::vector<Utterance> parse_manifest(std::string_view text, const Path& path, std::string_view labels,
                                      const Warn& warn) {
  const Table table(text, path, manifest_columns());
  if (!table.has("audio") && !table.has("id"))
    throw Error(
        table.header(),
        R"(a manifest needs a header with an "audio" or an "id" column; a bare list of recordings is named *.scp)");
  if (labels != "languages" && !table.has(labels))
    throw Error(table.header(), fmt::format("no column is named \"{}\"", labels));
  if (warn) warn_of_near_misses(table, warn);
  const Path folder = path.parent_path();
  std::vector<Utterance> utterances;
  const auto add = [&](Table::Row& row) {
    Utterance& added =
        utterances.emplace_back(Utterance{.id = std::string(row.code("id")), .place = row.place()});
    read_recording(row, folder, added);
    if (table.has("text")) added.transcript = read_words(row, labels);
  };
  std::vector<std::string> faults = table.read_rows(add, warn);
  add_default_ids(utterances);
  std::ranges::move(repeated_ids(utterances), std::back_inserter(faults));
  throw_if_any(faults);
  if (utterances.empty()) throw Error({path}, "the manifest lists no utterances");
  return utterances;
}

std::vector<Utterance> read_manifest(const Path& path, const Warn& warn) {
  return parse_manifest(read_text(path), path, "languages", warn);
}

std::vector<std::string> label_columns(std::string_view text) {
  const Table table(text, "", manifest_columns());
  std::vector<std::string> names = table.columns();
  std::erase_if(names, [](const std::string& name) { return !name.starts_with("languages"); });
  std::vector<std::string> empty = names;
  table.read_rows([&](const Table::Row& row) {
    std::erase_if(empty, [&](const std::string& name) { return !row.text(name).empty(); });
  });
  std::erase_if(names, [&](const std::string& name) { return std::ranges::count(empty, name) > 0; });
  return names;
}

std::string format_manifest(std::span<const Utterance> utterances, const Path& destination,
                            std::string_view last_fixed, std::vector<ManifestColumn> more) {
  std::vector<ManifestColumn> columns{{"id"},  {"audio"},   {"channel"},   {"start"},
                                      {"end"}, {"speaker"}, {"languages"}, {"text"}};
  for (const Utterance& each : utterances) {
    const auto [languages, text] = transcript_cells(each.transcript.value_or(std::vector<TranscriptWord>()));
    const std::array cells{
        each.id,
        escape_path(audio_cell(each.audio, destination)),
        each.channel > 0 ? fmt::to_string(each.channel) : "",
        each.start_seconds > 0 || each.end_seconds ? fmt::format("{:.10g}", each.start_seconds) : "",
        each.end_seconds ? fmt::format("{:.10g}", *each.end_seconds) : "",
        each.speaker,
        languages,
        text};
    for (std::size_t i = 0; i < cells.size(); ++i) columns[i].cells.push_back(cells[i]);
  }
  const bool has_text =
      std::ranges::any_of(utterances, [](auto& each) { return each.transcript.has_value(); });
  const auto is_needless = [&](const ManifestColumn& column) {
    return column.name == "text" ? !has_text : std::ranges::all_of(column.cells, &std::string::empty);
  };
  const auto optional = std::ranges::find(columns, last_fixed, &ManifestColumn::name) + 1;
  columns.erase(std::remove_if(optional, columns.end(), is_needless), columns.end());
  std::ranges::move(more, std::back_inserter(columns));
  std::string text;
  for (std::size_t row = 0; row <= utterances.size(); ++row)
    for (const ManifestColumn& column : columns)
      text += (row == 0 ? column.name : as_cell(column.cells[row - 1])) +
              (&column == &columns.back() ? '\n' : '\t');
  return text;
}

bool looks_like_manifest(std::string_view text) {
  const Table table(text, "", manifest_columns());
  const auto named =
      std::ranges::count_if(manifest_columns(), [&](auto each) { return table.has(each.name); });
  return named > 1 && (table.has("audio") || table.has("id") || table.has("text"));
}

}  // namespace tsebe
