#include "base/table.h"

#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

// "line:name|text" for each row, then the warnings and the faults.
std::string rows_of(std::string_view text) {
  std::string rows;
  const auto show = [&](Table::Row& row) {
    row.number("size", "a size");
    rows += fmt::format("{}:{}|{} ", row.line(), row.code("name"), row.text("text"));
  };
  const Table table(text, "t", {{"name", "names fullname"}, {"text"}, {"size"}});
  for (const std::string& fault : table.read_rows(show, [&](auto& note) { rows += note; })) rows += fault;
  return rows;
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_table_reads_the_same_however_it_is_saved) {
  for (const char* text :
       {"name\ttext\na\tb, c\nd", "\uFEFF Name , TEXT,,\r\na, \"b, c\" ,,\r\nd,,,\r\n",
        "\"text\";\"name\"\rb, c;a\r;d\r;\r", "name\tage\ttext\n\"a\"\t3\tb, c\t\nd\t\t\n\n"})
    BOOST_TEST(rows_of(text) == "2:a|b, c 3:d| ");
  BOOST_TEST(rows_of("sep=|\nname\n\nname|text\na|b;c\nname|text\nd|e") == "5:a|b;c 7:d|e ");
  BOOST_TEST(rows_of("name\nSmith, J\n") == "2:Smith, J| ");
}

BOOST_AUTO_TEST_CASE(quotes_hold_line_breaks_and_quotes) {
  BOOST_TEST(rows_of("name,text\na,\"b\r\n\"\"c\"\"\"\nd,\"e\" f\n") == "2:a|b\r\n\"c\" 4:d|\"e\" f ");
}

BOOST_AUTO_TEST_CASE(a_stray_quote_swallows_no_rows) {
  BOOST_TEST(rows_of("name\ttext\na\t\"b\nc\td\"\ne\t\"f\n") == "2:a|\"b 3:c|d\" 4:e|\"f ");
  BOOST_TEST(rows_of("name\n\"a\nb\nc\"\n") == "2:\"a| 3:b| 4:c\"| ");
  BOOST_TEST(rows_of("name,text\na,\"b\nc,d\n") ==
             "3:c|d t:2: a double quote opens a cell, but none closes it");
}

BOOST_AUTO_TEST_CASE(an_ambiguous_table_is_refused_with_its_cause) {
  BOOST_TEST(contains(rows_of("name,text\na,b, c\n"), "t:2: 3 cells, but the header names 2"));
  BOOST_TEST(contains(rows_of("name,text,Text\n"), "t:1: two columns are named \"text\""));
  BOOST_TEST(contains(rows_of("name,text\na,b\ntext,name\nc,d\n"), "t:3: a second header"));
  BOOST_TEST(contains(rows_of("name,text\na,#N/A\n"), "t:2: the text \"#N/A\" is a spreadsheet's error"));
  BOOST_TEST(contains(rows_of("name\n1.7E+09\n"), "t:2: the name \"1.7E+09\" has lost digits"));
  BOOST_TEST(contains(rows_of("name;size\na;1,300\nb;0.5\n"), "t:2: the size \"1,300\" may be in thousands"));
  BOOST_TEST(rows_of("name;size\na;1,300\nb;0,5\n") == "2:a| 3:b| ");
}

BOOST_AUTO_TEST_CASE(a_table_may_come_from_a_report_or_a_page) {
  for (const char* text :
       {"Names\nFull_Name,Room\n0825,1\n", "| name | x |\n|---|:--|\n| 0825 | 1 |\n",
        "\"Room\nnumber\",Name\n1,=\"0825\"\n", "name,x\n\uFEFF\"name\",x\n\u202A0825\u202C,1"})
    BOOST_TEST(rows_of(text) == "3:0825| ", text);
}

BOOST_AUTO_TEST_CASE(only_a_last_row_of_figures_is_a_total) {
  for (const char* end : {"Total,,3", "TOTAL: 1 person\n\nPrinted today", "Subtotal,,3\nGrand Total,,3"})
    BOOST_TEST(rows_of(std::string("name,text,size\na,b,3\n") + end)
                   .starts_with("2:a|b t:3: this row is taken for a total"));
  BOOST_TEST(rows_of("name,text\nTotal,1\nz,2\ntotal,yes") == "2:Total|1 3:z|2 4:total|yes ");
  BOOST_TEST(rows_of("name\ntotal") == "2:total| ");
}

BOOST_AUTO_TEST_CASE(a_table_has_limits) {
  BOOST_TEST(rows_of("name" + std::string(1000, ',') + "x\na") == "t:1: more than the limit of 1000 columns");
  BOOST_TEST(rows_of("name,text\na" + std::string(5000, ',') + "x").starts_with("t:2: 5001 cells"));
  std::string text = "name,size\n";
  for (int i = 0; i < 100; ++i) text += "a,big\n";
  BOOST_TEST(rows_of(text).ends_with(
      "t:21: the size \"big\" is not a sizethe rest of the table is not read until these are fixed"));
}
