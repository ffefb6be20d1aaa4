#include "grammar/name_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/language_tag.h"
#include "base/table.h"
#include "base/text.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

using Text = std::string_view;

constexpr int kMaxTitleLines = 4;  // further down, a lone "name" is one of the names
constexpr std::size_t kMaxFaults = 20;
constexpr std::array<Text, 8> kNameColumns = {"name",        "names",      "full name", "first name",
                                              "first names", "first_name", "firstname", "initials"};
constexpr std::array<Text, 4> kSurnameColumns = {"surname", "last name", "last_name", "lastname"};

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }
bool is_digit(char c) { return c >= '0' && c <= '9'; }

bool is_punctuation(Text piece) {
  const auto is_said = [](char c) { return is_capital(c) || is_small(c) || is_digit(c) || (c & 0x80); };
  return std::ranges::none_of(piece, is_said) || piece == "–" || piece == "—";
}

// "MJ" and "TPK", but not "LEE". Among other capitals, two letters may as well be a word, as in "DE KLERK".
bool is_initials(Text piece, bool among_capitals) {
  constexpr std::array<Text, 7> kAbbreviations = {"MR", "MRS", "MS", "DR", "ST", "JNR", "SNR"};
  if (piece.size() > 4 || !std::ranges::all_of(piece, is_capital)) return false;
  if (piece.find_first_of("AEIOUY") != Text::npos) return piece.size() == 2 && !among_capitals;
  return !among_capitals || std::ranges::count(kAbbreviations, piece) == 0;
}

// What a spreadsheet makes of a long number, such as 2,78255E+10.
bool is_rounded(Text value) {
  const std::size_t mark = value.find("E+");
  return mark != Text::npos && value.find_first_not_of("0123456789.,") == mark && is_digit(value[0]);
}

// A name may hold its surname already.
std::string with_surname(Text name, Text surname) {
  if (surname.empty()) return std::string(name);
  const auto spaced = [](Text words) {
    return fold(fmt::format(" {} ", fmt::join(words_of_name(words), " ")));
  };
  if (name.size() > surname.size() && spaced(name).find(spaced(surname)) != Text::npos)
    return std::string(name);
  return name.empty() ? std::string(surname) : fmt::format("{} {}", name, surname);
}

// The first that the table has, or else one that it lacks.
Text column_among(const Table& table, std::span<const Text> names) {
  const auto found = std::ranges::find_if(names, [&](Text name) { return table.has(name); });
  return found == names.end() ? names[0] : *found;
}

// A comma may be a decimal one, but not where it could as well part thousands; nor may a point, in a list
// with decimal commas.
std::optional<double> parse_weight(Text cell, bool decimal_commas) {
  std::string text(cell);
  if (const auto mark = text.find_first_of(decimal_commas ? ",." : ","); mark != Text::npos) {
    if (text.size() == mark + 4 && text[0] != '0') return std::nullopt;
    text[mark] = '.';
  }
  const auto weight = text.empty() ? 1 : parse_number<double>(text);
  return weight && std::isfinite(*weight) && *weight >= 0 ? weight : std::nullopt;
}

class ListReader {
 public:
  ListReader(const Path& path, const GrammarOptions& options) : file_(path), options_(options) {
    known_.insert(known_.end(), kNameColumns.begin(), kNameColumns.end());
    known_.insert(known_.end(), kSurnameColumns.begin(), kSurnameColumns.end());
  }

  NetworkDraft read() {
    const std::string text = read_text(file_);
    const Table table = parse_table(text, file_, known_, faults_);
    name_column_ = column_among(table, kNameColumns);
    surname_column_ = column_among(table, kSurnameColumns);
    if ((table.has(name_column_) || table.has(surname_column_)) &&
        (table.columns.size() > 1 || table.header.line <= kMaxTitleLines + 1)) {
      add_rows(table);
    } else if (table.columns.size() > 1) {
      throw Error(table.header, "no column is named \"name\"");
    } else {
      faults_.clear();
      for (int line = 0; const Text name : split_lines(text)) add_line(++line, name);
    }
    if (faults_.size() > kMaxFaults) {
      faults_[kMaxFaults] = fmt::format("and {} more", faults_.size() - kMaxFaults);
      faults_.resize(kMaxFaults + 1);
    }
    throw_if_any(faults_);
    if (graph_.arcs.empty()) throw Error({file_}, "this list has no names");
    for (WordNetwork::Arc& arc : graph_.arcs)
      if (arc.from == graph_.start) arc.log_weight -= heaviest_;
    graph_.words = words_.take();
    return {std::move(graph_)};
  }

 private:
  struct Entry {
    int line = 0;
    std::vector<Text> words;
    std::optional<std::string> value;
    std::vector<std::string> languages;  // none, one for all, or one for each word
    double weight = 1;
  };

  void fault(int line, Text cause) { faults_.push_back(describe({file_, line}, cause)); }

  void add_line(int line, Text name) {
    name = trim(name.substr(0, name.find_last_not_of(",;\t ") + 1));
    const auto cell = name.find_first_of(",;\t");
    if (cell != Text::npos && (name[cell] != ',' || std::ranges::any_of(name.substr(cell), is_digit)))
      throw Error({file_, line},
                  "this line has columns, so the list needs a header that names them, such as name,value");
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"'))
      name = name.substr(1, name.size() - 2);
    add({line, words_of_name(name)});
  }

  void add_rows(const Table& table) {
    const auto is_unknown = [&](Text column) { return std::ranges::count(known_, column) == 0; };
    if (options_.warn && !table.has("value") && std::ranges::any_of(table.columns, is_unknown))
      options_.warn(describe(table.header, "no column is named \"value\", so the names have no values"));
    for (const TableRow& row : table.rows)
      decimal_commas_ |= table.cell(row, "weight").find(',') != Text::npos;
    for (const TableRow& row : table.rows) add_row(table, row);
  }

  void add_row(const Table& table, const TableRow& row) {
    const std::string name = with_surname(table.cell(row, name_column_), table.cell(row, surname_column_));
    Entry entry{row.line, words_of_name(name)};
    if (entry.words.empty()) {
      if (options_.warn) options_.warn(describe(table.place(row), "this row has no name, and is left out"));
      return;
    }
    const Text value = table.cell(row, "value");
    if (is_rounded(value))
      return fault(
          row.line,
          fmt::format("the value {} has lost digits; format its column as text, and save it again", value));
    if (table.has("value")) entry.value = value.empty() ? name : value;
    for (const Text tag : split_words(table.cell(row, "language"))) {
      const auto language = language_of_tag(tag);
      if (!language)
        return fault(row.line, fmt::format("\"{}\" is no language code, such as nso or eng", tag));
      entry.languages.push_back(*language);
    }
    if (entry.languages.size() > 1 && entry.languages.size() != entry.words.size())
      return fault(row.line, fmt::format("{} languages for {} words; give one, or one for each word",
                                         entry.languages.size(), entry.words.size()));
    const auto weight = parse_weight(table.cell(row, "weight"), decimal_commas_);
    if (!weight)
      return fault(row.line, fmt::format("the weight \"{}\" is no plain number, such as 1000 or 0.5",
                                         table.cell(row, "weight")));
    entry.weight = *weight;
    if (entry.weight > 0) add(std::move(entry));
  }

  void add(Entry entry) {
    const float log_weight = std::log(entry.weight);
    for (int i = 0, from = graph_.start; i < entry.words.size(); ++i) {
      const bool last = i + 1 == entry.words.size();
      Word word{.spelling = std::string(entry.words[i]), .place = {file_, entry.line}};
      if (!entry.languages.empty()) word.language = entry.languages[i % entry.languages.size()];
      if (last) word.value.swap(entry.value);
      const int to = last ? graph_.end : graph_.node_count++;
      graph_.arcs.push_back({from, to, words_.add(std::move(word)), i == 0 ? log_weight : 0});
      heaviest_ = std::max(heaviest_, log_weight);
      from = to;
    }
  }

  ColumnNames known_ = {"value", "language", "weight"};
  Text name_column_;
  Text surname_column_;
  std::string file_;
  const GrammarOptions& options_;
  bool decimal_commas_ = false;
  WordTable words_;
  WordNetwork graph_{.node_count = 2, .end = 1};
  float heaviest_ = std::numeric_limits<float>::lowest();
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<Text> words_of_name(Text name) {
  const bool mixed_case = std::ranges::any_of(name, is_small);
  std::vector<Text> words;
  const std::vector<Text> written = split_words(name);
  for (std::size_t next = 0; Text rest : written) {
    const Text after = ++next < written.size() ? written[next] : "";
    const bool among_capitals = !mixed_case || (after.size() > 2 && std::ranges::none_of(after, is_small));
    while (!rest.empty()) {
      const auto mark = std::ranges::find_if(rest, [](char c) { return c == ',' || c == '.'; });
      Text piece(rest.begin(), mark + (mark != rest.end() && *mark == '.'));
      rest = Text(mark + (mark != rest.end()), rest.end());
      if (piece.starts_with('-')) piece.remove_prefix(1);  // as in J.-P.
      if (is_punctuation(piece)) continue;
      const std::size_t size = is_initials(piece, among_capitals) ? 1 : piece.size();
      for (std::size_t i = 0; i < piece.size(); i += size) words.push_back(piece.substr(i, size));
    }
  }
  return words;
}

NetworkDraft read_name_list(const Path& path, const GrammarOptions& options) {
  return ListReader(path, options).read();
}

}  // namespace tsebe
