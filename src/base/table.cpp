#include "base/table.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bitset>
#include <cmath>
#include <unordered_map>

#include "base/csv.h"
#include "base/text.h"

namespace tsebe {
namespace {

using Text = std::string_view;

constexpr int kMaxHeaderRow = 100;
constexpr std::size_t kMaxFaults = 20;
constexpr std::size_t kMaxFooterRows = 10;
constexpr auto kTotals = std::to_array<Text>({"total", "totals", "subtotal", "grandtotal"});
constexpr auto kSpreadsheetErrors =
    std::to_array<Text>({"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"});

bool has_digit(Text cell) { return std::ranges::any_of(cell, is_digit); }

bool has_letter(Text cell) { return std::ranges::any_of(cell, is_letter); }

std::vector<Text> names_of(const Column& column) {
  std::vector<Text> names = split_words(column.synonyms);
  names.insert(names.begin(), column.name);
  return names;
}

// Tells a header from other rows.
class KnownColumns {
 public:
  explicit KnownColumns(const std::vector<Column>& known) {
    for (std::size_t i = 0; i < known.size(); ++i)
      for (const Text name : names_of(known[i])) numbers_.emplace(name, i);
  }

  std::size_t count_in(const CsvRow& row) const {
    std::bitset<32> named;
    for (const std::string& cell : row.cells)
      if (const auto found = numbers_.find(heading_key(cell)); found != numbers_.end())
        named.set(found->second);
    return named.count();
  }

  // Unlike a title or a row of data, which may hold a column's name by chance.
  bool is_surely_header(const CsvRow& row) const {
    return row.width > 1 && std::ranges::none_of(row.cells, has_digit) &&
           count_in(row) > std::max<std::size_t>(1, row.width / 2);
  }

 private:
  std::unordered_map<Text, std::size_t> numbers_;
};

// A reader that stands before the header. A lone cell, such as "Names", may be only a title.
std::optional<CsvReader> find_header(Text text, const KnownColumns& known) {
  const Text first_line = text.substr(0, 6).substr(0, text.substr(0, 6).find_first_of("\r\n"));
  std::vector<CsvReader> readers;
  for (const char separator :
       first_line.size() == 5 && text.starts_with("sep=") ? text.substr(4, 1) : "\t,;|")
    readers.emplace_back(text, separator, 1);
  std::optional<CsvReader> best;
  std::pair<std::size_t, bool> best_rank;
  for (int i = 0; i < kMaxHeaderRow; ++i) {
    for (CsvReader& reader : readers) {
      const CsvReader before = reader;
      const CsvRow row = reader.take_row();
      const std::pair rank(known.count_in(row), row.width > 1);
      if (rank.first == 0 || rank <= best_rank) continue;
      if (known.is_surely_header(row)) return before;
      best = before;
      best_rank = rank;
    }
  }
  return best;
}

bool is_filled(const std::string& cell) { return !cell.empty(); }

// The dashes under a header in Markdown or a database's listing.
bool is_rule(const CsvRow& row) {
  const auto is_dashes = [](Text cell) { return cell.find_first_not_of("-:+") == Text::npos; };
  return std::ranges::all_of(row.cells, is_dashes) && row.cells.back().find("--") != Text::npos;
}

// "Total", and then only figures.
bool is_total(const CsvRow& row) {
  const auto label = std::ranges::find_if(row.cells, is_filled);
  return label != row.cells.end() && std::none_of(label + 1, row.cells.end(), has_letter) &&
         std::ranges::count(kTotals, heading_key(Text(*label).substr(0, label->find(':')))) > 0;
}

}  // namespace

std::string heading_key(Text heading) {
  std::string key = fold(heading);
  std::erase_if(key, [](char c) { return Text(" _-.()[]*\r\n").find(c) != Text::npos; });
  return key;
}

bool could_part_thousands(Text number, char mark) {
  const std::size_t at = number.find(mark);
  return at >= 1 && at <= 3 && number.size() == at + 4 && number[0] != '0';
}

Table::Table(Text text, const std::string& file, std::vector<Column> known)
    : known_(std::move(known)), header_{file} {
  std::optional<CsvReader> reader = find_header(without_byte_order_mark(text), KnownColumns(known_));
  if (!reader) return;
  from_header_ = reader->rest();
  separator_ = reader->separator();
  const CsvRow row = reader->take_row();
  header_.line = row.line;
  std::vector<std::string> keys;
  for (const std::string& heading : row.cells) {
    columns_.push_back(fold(heading));
    keys.push_back(heading_key(heading));
  }
  for (const Column& column : known_) {
    const std::vector<Text> names = names_of(column);
    const auto chosen = std::ranges::find_first_of(names, keys);
    for (std::size_t i = 0; chosen != names.end() && i < keys.size(); ++i)
      if (keys[i] == *chosen) columns_[i] = column.name;
  }
  for (std::size_t i = 0; i < columns_.size(); ++i) indices_.emplace(columns_[i], i);
}

std::vector<std::string> Table::read_rows(const std::function<void(Row&)>& visit, const Warn& warn) const {
  CsvReader reader(from_header_, separator_, header_.line);
  const CsvRow header = reader.take_row();
  if (header.width == 1) reader.expect_one_column();
  std::vector<std::string> faults;
  const auto fault = [&](int line, Text cause) { faults.push_back(describe({header_.file, line}, cause)); };
  if (header.width > kMaxColumns)
    fault(header.line, fmt::format("more than the limit of {} columns", kMaxColumns));
  for (const Column& column : known_)
    if (std::ranges::count(columns_, column.name) > 1)
      fault(header.line, fmt::format("two columns are named \"{}\"", column.name));
  if (!faults.empty()) return faults;

  Row shown(*this);
  const auto show = [&](CsvRow& row) {
    if (row.open_quote) return fault(row.line, "a double quote opens a cell, but none closes it");
    if (row.width > header.width)
      return fault(
          row.line,
          fmt::format("{} cells, but the header names {}; put double quotes around a cell that holds {:?}",
                      row.width, header.width, separator_));
    shown.line_ = row.line;
    shown.cells_ = std::move(row.cells);
    try {
      visit(shown);
    } catch (const Error& error) {
      fault(row.line, error.what());
    }
  };
  const KnownColumns known(known_);
  std::vector<CsvRow> held;  // a total is known for one only if no more than a footer follows it
  while (!reader.rest().empty() && faults.size() < kMaxFaults) {
    CsvRow row = reader.take_row();
    if (row.width == 0 || (row.width == row.cells.size() && is_rule(row))) continue;
    if (header.width > 1 && row.cells == header.cells) continue;  // as in files joined end to end
    if (known.is_surely_header(row)) {
      fault(row.line, "a second header with other columns; keep such tables apart");
      return faults;
    }
    const bool is_footer = !held.empty() && std::ranges::count_if(row.cells, is_filled) == 1;
    const bool may_end = header.width > 1 && (is_footer || is_total(row));
    held.push_back(std::move(row));
    if (may_end && held.size() <= kMaxFooterRows) continue;
    std::ranges::for_each(held, show);
    held.clear();
  }
  if (warn && !held.empty())
    warn(describe({header_.file, held[0].line},
                  "this row is taken for a total, and the table ends above it; if it is data, move it up"));
  if (!trim(reader.rest()).empty())
    faults.emplace_back("the rest of the table is not read until these are fixed");
  if (shown.comma_.seen && !shown.point_.doubt.empty()) faults.push_back(shown.point_.doubt);
  if (shown.point_.seen && !shown.comma_.doubt.empty()) faults.push_back(shown.comma_.doubt);
  return faults;
}

Text Table::Row::cell(Text column) const {
  const auto found = table_.indices_.find(column);
  return found == table_.indices_.end() || found->second >= cells_.size() ? Text() : cells_[found->second];
}

Error Table::Row::error(Text column, Text cause) const {
  return Error(fmt::format("the {} \"{}\" {}", column, cell(column), cause));
}

Text Table::Row::text(Text column) const {
  const Text written = cell(column);
  if (written.starts_with('#') && std::ranges::count(kSpreadsheetErrors, written) > 0)
    throw error(column, "is a spreadsheet's error; mend the formula, and save it again");
  return written;
}

Text Table::Row::code(Text column) const {
  const Text written = text(column);
  const std::size_t mark = written.find("E+");
  if (mark != Text::npos && mark > 0 && written.find_first_not_of("0123456789.,") == mark)
    throw error(column, "has lost digits; format its column as text, and save it again");
  return written;
}

std::optional<double> Table::Row::number(Text column, Text wanted) {
  const Text written = text(column);
  if (written.empty()) return std::nullopt;
  std::string plain(written);
  std::ranges::replace(plain, ',', '.');
  const auto value = parse_number<double>(plain);
  if (!value || !std::isfinite(*value) || *value < 0) throw error(column, fmt::format("is not {}", wanted));
  if (const std::size_t at = plain.find('.'); at != Text::npos) {
    DecimalMark& mark = written[at] == '.' ? point_ : comma_;
    mark.seen = true;
    if (mark.doubt.empty() && could_part_thousands(written, written[at]))
      mark.doubt = describe(place(), error(column,
                                           "may be in thousands, as other rows have another decimal "
                                           "mark; use one decimal mark, and none for thousands")
                                         .what());
  }
  return value;
}

}  // namespace tsebe
