// A table as people and spreadsheets save it. docs/files.md lists the forms.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/warn.h"

namespace tsebe {

/// A column that a reader knows. Its names are written as heading_key gives them.
struct Column {
  std::string_view name;
  std::string_view synonyms = {};  ///< With spaces between. The first that a table has serves for the name.
};

/// What headings are compared by: "Audio File" and "audio_file" are both "audiofile".
std::string heading_key(std::string_view heading);

/// A view of a text, which must outlive it. It holds the header, and reads rows one at a time.
class Table {
 public:
  class Row;

  /// The header is the row, among the first 100, that names the most of the `known` columns.
  Table(std::string_view text, const std::string& file, std::vector<Column> known);

  const Place& header() const { return header_; }

  /// Folded, and the known ones under their own names. Empty if no header was found.
  const std::vector<std::string>& columns() const { return columns_; }

  bool has(std::string_view column) const { return indices_.contains(column); }

  /// Visits the rows of data, and gives the faults with their lines: its own, and the Errors that `visit`
  /// throws, which need no place. It stops at 20 faults.
  std::vector<std::string> read_rows(const std::function<void(Row&)>& visit, const Warn& warn = {}) const;

 private:
  std::vector<Column> known_;
  Place header_;
  char separator_ = '\t';
  std::string_view from_header_;
  std::vector<std::string> columns_;
  std::map<std::string, std::size_t, std::less<>> indices_;
};

/// Each way to read a cell throws an Error if it is not what it should be.
class Table::Row {
 public:
  int line() const { return line_; }
  Place place() const { return {table_.header_.file, line_}; }

  /// Trimmed, and empty if there is no such column. A spreadsheet's error, such as #N/A, is refused.
  std::string_view text(std::string_view column) const;

  /// An id or a telephone number, which is refused if a spreadsheet has rounded it.
  std::string_view code(std::string_view column) const;

  /// From 0, with a decimal point or comma; none for an empty cell. `wanted` is for the message.
  std::optional<double> number(std::string_view column, std::string_view wanted);

  /// As in `the end "x" ` followed by the cause.
  Error error(std::string_view column, std::string_view cause) const;

 private:
  friend Table;
  explicit Row(const Table& table) : table_(table) {}
  std::string_view cell(std::string_view column) const;

  struct DecimalMark {
    bool seen = false;
    std::string doubt;  // about the first number in which it could part thousands
  };

  const Table& table_;
  int line_ = 0;
  std::vector<std::string> cells_;
  DecimalMark point_;  // over all rows so far
  DecimalMark comma_;
};

/// Whether the point or comma in a number such as 1,200 could part thousands.
bool could_part_thousands(std::string_view number, char mark);

}  // namespace tsebe
