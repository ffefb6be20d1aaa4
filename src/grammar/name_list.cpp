#include "grammar/name_list.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/language_tag.h"
#include "base/table.h"
#include "base/text.h"
#include "grammar/spoken_name.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

using Text = std::string_view;

constexpr int kMaxTitleLines = 4;  // further down, a lone "name" is one of the names
constexpr std::size_t kMaxNameBytes = 1000;

std::vector<Column> list_columns() {
  return {{"name",
           "names fullname firstname firstnames initials fullnames givenname displayname employeename "
           "staffname agentname contactname nameandsurname name&surname"},
          {"surname", "lastname surnames familyname"},
          {"value", "values"},
          {"language", "languages"},
          {"weight", "weights"}};
}

void check_length(Text name) {
  if (name.size() > kMaxNameBytes)
    throw Error(fmt::format("a name is longer than the limit of {} bytes", kMaxNameBytes));
}

// A name may hold its surname already.
std::string with_surname(Text name, Text surname) {
  check_length(name);
  if (surname.empty()) return std::string(name);
  const auto spaced = [](Text words) {
    return fold(fmt::format(" {} ", fmt::join(words_of_name(words), " ")));
  };
  if (name.size() > surname.size() && spaced(name).find(spaced(surname)) != Text::npos)
    return std::string(name);
  return name.empty() ? std::string(surname) : fmt::format("{} {}", name, surname);
}

// "Smith, John" is a name, but "Smith,101" and "101,Smith" are rows of a table.
bool has_columns(Text line) {
  const auto mark = line.find_first_of(",;\t|");
  return mark != Text::npos && (line[mark] != ',' || std::ranges::any_of(line.substr(mark), is_digit) ||
                                (mark > 0 && std::ranges::all_of(line.substr(0, mark), is_digit)));
}

// The extension 1030 as a spreadsheet may show it: 1,030 or 1030.0.
bool is_formatted_number(Text value) {
  return value.find_first_not_of("0123456789,.") == Text::npos &&
         (could_part_thousands(value, ',') || value.ends_with(".0") || value.ends_with(".00") ||
          value.ends_with(",00"));
}

// The rows that one warning is about.
struct Suspects {
  int count = 0;
  int first_line = 0;

  void add(int line) {
    if (count++ == 0) first_line = line;
  }
};

class ListReader {
 public:
  ListReader(const Path& path, const GrammarOptions& options) : file_(path), options_(options) {}

  NetworkDraft read() {
    const std::string text = read_text(file_);
    const Table table(text, file_, list_columns());
    const bool named = table.has("name") || table.has("surname");
    if (table.columns().size() > 1) {
      if (!named) throw Error(table.header(), "no column is named \"name\"");
      add_rows(table);
    } else if (named && table.header().line <= kMaxTitleLines + 1) {
      warn_of_title(text, table.header().line);
      add_rows(table);
    } else {
      add_lines(text);
    }
    if (graph_.arcs.empty()) throw Error({file_}, "this list has no names");
    if (!table.has("value") && 2 * with_digits_.count > name_count_)
      warn(with_digits_, "the digits in this name are said; give an extension a column named \"value\"");
    for (WordNetwork::Arc& arc : graph_.arcs)
      if (arc.from == graph_.start) arc.log_weight -= heaviest_;
    graph_.words = words_.take();
    return {std::move(graph_)};
  }

 private:
  struct Entry {
    int line = 0;
    SpokenName name;
    std::optional<std::string> value;
    std::vector<std::string> languages;  // none, one for all, or one for each written word
    double weight = 1;
  };

  void warn(const Suspects& rows, Text cause) const {
    if (!options_.warn || rows.count == 0) return;
    const std::string others = rows.count > 1 ? fmt::format(" (and {} more like it)", rows.count - 1) : "";
    options_.warn(describe({file_, rows.first_line}, cause) + others);
  }

  // A plain list may hold "surname" or "initials" as one of its choices.
  void warn_of_title(Text text, int header_line) const {
    const Text blank = text.substr(0, trim(text).data() - text.data());
    if (std::ranges::count(blank, '\n') + 1 < header_line)
      warn({1, header_line},
           "this line is taken for a header, and those above it for a title; if they are names, put "
           "the header \"name\" first");
  }

  Entry entry_for(int line, Text name) {
    check_length(name);
    if (std::ranges::any_of(name, is_digit)) with_digits_.add(line);
    Entry entry{line, speak_name(name)};
    name_count_ += !entry.name.readings.empty();
    return entry;
  }

  void add_lines(Text text) {
    int line = 0;
    try {
      for (Text name : split_lines(text)) {
        ++line;
        name = trim(name.substr(0, name.find_last_not_of(",;\t ") + 1));
        const bool one_cell = name.starts_with('"') && name.find('"', 1) == name.size() - 1;
        if (!one_cell && has_columns(name))
          throw Error(
              "this line has columns, so the list needs a header that names them, such as name,value");
        add(entry_for(line, name));
      }
    } catch (const Error& error) {
      throw Error({file_, line}, error.what());
    }
  }

  void add_rows(const Table& table) {
    const std::vector<Column> known = list_columns();
    const auto is_unknown = [&](Text name) { return std::ranges::count(known, name, &Column::name) == 0; };
    if (!table.has("value") && std::ranges::any_of(table.columns(), is_unknown))
      warn({1, table.header().line},
           "no column is named \"value\", so the names have no values; rename the one that holds them");
    throw_if_any(table.read_rows([&](Table::Row& row) { add_row(row, table.has("value")); }, options_.warn));
    warn(formatted_, "this value is kept as written, with its mark; format an extension's column as text");
    warn(nameless_, "this row has no name, and is left out");
    warn(valueless_,
         "this row has no value, so its name is its value; delete it if it is a heading or a note");
  }

  void add_row(Table::Row& row, bool has_values) {
    const std::string name = with_surname(row.text("name"), row.text("surname"));
    Entry entry = entry_for(row.line(), name);
    if (entry.name.readings.empty()) return nameless_.add(row.line());
    if (has_values) {
      const Text value = row.code("value");
      if (value.empty()) valueless_.add(row.line());
      if (is_formatted_number(value)) formatted_.add(row.line());
      entry.value = value.empty() ? name : value;
    }
    entry.languages = languages_of(row.text("language"));
    if (entry.languages.size() > 1 && entry.languages.size() != entry.name.written_words)
      throw Error(fmt::format("{} languages for {} words; give one, or one for each word",
                              entry.languages.size(), entry.name.written_words));
    for (std::string& language : entry.languages) language = *language_of_tag(language);
    if (could_part_thousands(row.text("weight"), ','))
      throw row.error("weight", "may be in thousands; write it as in 1000 or 0.5");
    entry.weight = row.number("weight", "a plain number, such as 1000 or 0.5").value_or(1);
    if (entry.weight > 0) add(entry);
  }

  void add(const Entry& entry) {
    const float log_weight = std::log(entry.weight);
    for (const std::vector<NameWord>& reading : entry.name.readings) {
      for (int from = graph_.start; const NameWord& said : reading) {
        const bool last = &said == &reading.back();
        Word word{.spelling = std::string(said.spelling), .place = {file_, entry.line}};
        if (!entry.languages.empty() && said.written >= 0)
          word.language = entry.languages[said.written % entry.languages.size()];
        if (last) word.value = entry.value;
        const int to = last ? graph_.end : graph_.node_count++;
        graph_.arcs.push_back({from, to, words_.add(std::move(word)), from == graph_.start ? log_weight : 0});
        from = to;
      }
      heaviest_ = std::max(heaviest_, log_weight);
    }
  }

  std::string file_;
  const GrammarOptions& options_;
  WordTable words_;
  WordNetwork graph_{.node_count = 2, .end = 1};
  float heaviest_ = std::numeric_limits<float>::lowest();
  int name_count_ = 0;
  Suspects nameless_;
  Suspects valueless_;
  Suspects formatted_;
  Suspects with_digits_;
};

}  // namespace

NetworkDraft read_name_list(const Path& path, const GrammarOptions& options) {
  return ListReader(path, options).read();
}

}  // namespace tsebe
