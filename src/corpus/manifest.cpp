#include "corpus/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/table.h"
#include "base/text.h"
#include "corpus/ids.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

constexpr double kMaxSeconds = 1e7;

ColumnNames manifest_columns() {
  return {"audio", "id", "text", "speaker", "languages", "start", "end", "channel"};
}

std::string replaced(std::string_view text, char from, char to) {
  std::string copy(text);
  std::ranges::replace(copy, from, to);
  return copy;
}

// Reads the cells of one row, and notes each fault.
struct RowParser {
  const Table& table;
  const TableRow& row;
  std::string_view labels;
  std::vector<std::string>& faults;

  std::string_view cell(std::string_view column) const { return table.cell(row, column); }
  void fault(std::string_view cause) const { faults.push_back(describe(table.place(row), cause)); }

  std::optional<double> seconds(std::string_view column) const {
    if (cell(column).empty()) return std::nullopt;
    const auto value = parse_number<double>(replaced(cell(column), ',', '.'));
    if (value && *value >= 0 && *value <= kMaxSeconds) return value;
    fault(fmt::format("{} is \"{}\", not a time in seconds such as 2.5", column, cell(column)));
    return std::nullopt;
  }

  int channel() const {
    const auto number = parse_number<int>(cell("channel"));
    if (number > 0 || cell("channel").empty()) return number.value_or(0);
    fault(fmt::format("channel is \"{}\", not a number from 1", cell("channel")));
    return 0;
  }

  std::vector<TranscriptWord> transcript() const {
    std::vector<TranscriptWord> words = parse_transcript(unescape_field(cell("text")));
    const std::string languages = fold(replaced(cell(labels), ',', ' '));
    const std::vector<std::string_view> codes = split_words(languages);
    const auto has_code = [&](const TranscriptWord& word) {  // events may go without
      return codes.size() == words.size() || !is_event(word.spelling);
    };
    const auto count = std::ranges::count_if(words, has_code);
    if (const auto bad = std::ranges::find_if_not(codes, is_language_code); bad != codes.end()) {
      fault(fmt::format("the language \"{}\" is not an ISO 639-3 code of three letters", *bad));
    } else if (codes.size() > 1 && codes.size() != count) {
      fault(
          fmt::format("{} {} for {} words; give one for all, or one for each", codes.size(), labels, count));
    } else if (!codes.empty()) {
      for (std::size_t i = 0; TranscriptWord & word : words) {
        if (has_code(word) && word.language.empty()) word.language = codes[i];
        i += has_code(word) && codes.size() > 1;
      }
    }
    return words;
  }

  // Only the disk can tell the octal of format_manifest from a Windows path such as wav\001.wav.
  Path audio(const Path& folder) const {
    const std::string name = unescape_field(cell("audio"));
    std::error_code ignored;
    const bool is_octal = name != cell("audio") && exists(folder / name, ignored);
    return folder / (is_octal ? name : replaced(cell("audio"), '\\', '/'));
  }

  Utterance utterance(const Path& folder) const {
    Utterance utterance{.id = std::string(cell("id")),
                        .speaker = std::string(cell("speaker")),
                        .start_seconds = seconds("start").value_or(0),
                        .end_seconds = seconds("end"),
                        .place = table.place(row),
                        .channel = channel()};
    if (!cell("audio").empty())
      utterance.audio = audio(folder);
    else if (utterance.id.empty())
      fault("the row names no audio file and no id");
    if (utterance.end_seconds && *utterance.end_seconds <= utterance.start_seconds)
      fault(fmt::format("the end, {}, is not after the start, {}", *utterance.end_seconds,
                        utterance.start_seconds));
    if (table.has("text")) utterance.transcript = transcript();
    return utterance;
  }
};

void add_default_ids(std::vector<Utterance>& utterances) {
  std::unordered_set<std::string> taken;
  std::vector<Utterance*> unnamed;
  for (Utterance& utterance : utterances) {
    if (utterance.id.empty()) {
      utterance.id = default_id(utterance.audio);
      unnamed.push_back(&utterance);
    } else {
      taken.insert(utterance.id);
    }
  }
  make_ids_unique(unnamed, std::move(taken));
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
  if (destination.empty() || destination == "-" || destination == "/dev/stdout" || is_other(destination))
    return file;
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

std::vector<Utterance> parse_manifest(std::string_view text, const Path& path, std::string_view labels) {
  std::vector<std::string> faults;
  const Table table = parse_table(text, path, manifest_columns(), faults);
  if (!table.has("audio") && !table.has("id"))
    throw Error(table.header, R"(a manifest needs a header with an "audio" or an "id" column)");
  if (labels != "languages" && !table.has(labels))
    throw Error(table.header, fmt::format("no column is named \"{}\"", labels));
  const Path folder = path.parent_path();
  std::vector<Utterance> utterances;
  utterances.reserve(table.rows.size());
  for (const TableRow& row : table.rows)
    utterances.push_back(RowParser{table, row, labels, faults}.utterance(folder));
  add_default_ids(utterances);
  std::ranges::move(repeated_ids(utterances), std::back_inserter(faults));
  throw_if_any(faults);
  if (utterances.empty()) throw Error({path}, "the manifest lists no utterances");
  return utterances;
}

std::vector<Utterance> read_manifest(const Path& path) { return parse_manifest(read_text(path), path); }

std::vector<std::string> label_columns(std::string_view text) {
  std::vector<std::string> ignored;
  const Table table = parse_table(text, "", manifest_columns(), ignored);
  std::vector<std::string> names;
  for (const std::string& name : table.columns) {
    const auto is_filled = [&](const TableRow& row) { return !table.cell(row, name).empty(); };
    if (name.starts_with("languages") && std::ranges::any_of(table.rows, is_filled)) names.push_back(name);
  }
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
  constexpr std::size_t kHeaderBytes = 1 << 18;
  std::vector<std::string> ignored;
  const Table table =
      parse_table(text.substr(0, text.find('\n', kHeaderBytes)), "", manifest_columns(), ignored);
  const auto named = std::ranges::count_if(manifest_columns(), [&](auto name) { return table.has(name); });
  return named > 1 && (table.has("audio") || table.has("id"));
}

}  // namespace tsebe
