// Splits a text into rows of cells, as RFC 4180 has it and as people bend that.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tsebe {

inline constexpr std::size_t kMaxColumns = 1000;

struct CsvRow {
  int line = 0;
  std::vector<std::string> cells;  ///< Trimmed. The last is not empty, and there are at most kMaxColumns.
  std::size_t width = 0;           ///< Their number, with those past the limit.
  bool open_quote = false;         ///< A quote opens a cell, and none closes it.
};

/// Takes rows off the front of a text.
class CsvReader {
 public:
  CsvReader(std::string_view text, char separator, int line)
      : text_(text), separator_(separator), line_(line) {}

  std::string_view rest() const { return text_; }
  char separator() const { return separator_; }

  /// Tells it that the table has one column, so that a stray quote joins no lines.
  void expect_one_column() { one_column_ = true; }

  CsvRow take_row();

 private:
  bool ends_cell(char c) const { return c == separator_ || c == '\n' || c == '\r'; }
  bool skip(char c);
  std::string_view take_plain();
  std::optional<std::string> take_quoted(CsvRow& row);

  std::string_view text_;
  char separator_;
  int line_;
  bool one_column_ = false;
};

}  // namespace tsebe
