#include "base/csv.h"

#include <algorithm>

#include "base/text.h"

namespace tsebe {
namespace {

constexpr auto kNone = std::string_view::npos;

// Exports write ="0825" so that a spreadsheet keeps the zero.
std::string_view unwrapped(std::string_view cell) {
  const bool wrapped = cell.starts_with("=\"") && cell.find('"', 2) == cell.size() - 1;
  return wrapped ? trim(cell.substr(2, cell.size() - 3)) : cell;
}

}  // namespace

CsvRow CsvReader::take_row() {
  CsvRow row{line_++};
  text_ = without_byte_order_mark(text_);  // files joined end to end have one each
  std::size_t count = 0;
  do {
    const auto quoted = take_quoted(row);
    const std::string_view cell = unwrapped(trim(quoted ? *quoted : take_plain()));
    ++count;
    if (cell.empty()) continue;
    row.width = count;
    if (count > kMaxColumns) continue;
    row.cells.resize(count);
    row.cells.back() = cell;
  } while (skip(separator_));
  skip('\r');
  skip('\n');
  return row;
}

bool CsvReader::skip(char c) {
  if (!text_.starts_with(c)) return false;
  text_.remove_prefix(1);
  return true;
}

std::string_view CsvReader::take_plain() {
  const auto size = std::ranges::find_if(text_, [&](char c) { return ends_cell(c); }) - text_.begin();
  const std::string_view cell = text_.substr(0, size);
  text_.remove_prefix(size);
  return cell;
}

// Quotes are the cell's own text unless they enclose all of it.
std::optional<std::string> CsvReader::take_quoted(CsvRow& row) {
  while (skip(' ')) continue;
  if (!text_.starts_with('"')) return std::nullopt;
  std::size_t close = text_.find('"', 1);
  while (close != kNone && text_.substr(close).starts_with("\"\"")) close = text_.find('"', close + 2);
  const std::string_view inside = text_.substr(1, close - 1);
  const std::size_t end = close == kNone ? kNone : text_.find_first_not_of(' ', close + 1);
  const bool spans_lines = inside.find_first_of("\r\n") != kNone;
  const bool closed = close != kNone && (end == kNone || ends_cell(text_[end]));
  // Most tab-separated files quote nothing, so there a quote never runs on into another row's cells.
  if (separator_ == '\t' && spans_lines && (one_column_ || inside.find('\t') != kNone)) return std::nullopt;
  if (!closed) {
    row.open_quote |= separator_ != '\t' && (spans_lines || close == kNone);
    return std::nullopt;
  }
  if (spans_lines) line_ += split_lines(text_.substr(0, close + 1)).size() - 1;
  text_.remove_prefix(std::min(end, text_.size()));
  std::string cell;
  for (std::size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) cell += inside[i];
  return cell;
}

}  // namespace tsebe
