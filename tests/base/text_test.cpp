#include "base/text.h"

#include <boost/test/unit_test.hpp>
#include <random>

#include "base/files.h"
#include "base/htk_string.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;
using Views = std::vector<std::string_view>;

BOOST_AUTO_TEST_CASE(lines_survive_marks_and_any_ending) {
  BOOST_TEST((split_lines("\uFEFFa\r\n\nb\rc") == Views{"a", "", "b", "c"}));
  BOOST_TEST((split_words(" a\u00A0b\t c\u00A0") == Views{"a", "b", "c"}));
}

BOOST_AUTO_TEST_CASE(what_comes_unseen_with_copied_text_is_no_part_of_a_word) {
  BOOST_TEST((split_words("\u200Ea\u202Fb\u200B \uFEFFšš\u3000") == Views{"a", "b", "šš"}));
  BOOST_TEST(fold("Mo\u00ADkoena") == "mokoena");
  const Scratch scratch;
  const auto read = [&](const char* text) { return read_text(scratch.write("f", text)); };
  BOOST_TEST(read("```csv\r\na\r\n```\r\n") == "\r\na\r\n\r\n");
  BOOST_TEST(read("a\n```") == "a\n");
  BOOST_TEST(read("Run:\n```\na\n```\n") == "Run:\n```\na\n```\n");
}

BOOST_AUTO_TEST_CASE(reported_every_way_of_typing_a_word_folds_to_one_key) {
  for (const std::string& typed :
       {std::string("ŠUPA"), std::string("s\u030Cupa"), htk_unescape("\\305\\241upa")})
    BOOST_TEST(fold(typed) == "šupa");
  BOOST_TEST(fold("O’Neil") == "o'neil");
}

BOOST_AUTO_TEST_CASE(an_apostrophe_opens_a_quotation_only_if_one_closes_it) {
  std::string_view line = R"('n "a b" 'em 'c' \'d)";
  for (const char* word : {"'n", "a b", "'em", "c", "'d", ""}) BOOST_TEST(take_htk_word(line) == word);
}

BOOST_AUTO_TEST_CASE(any_word_survives_htk_escaping) {
  std::mt19937 random(1);
  constexpr std::string_view kAwkward = "\\'\" \n07a\xC5\xA1";
  for (int trial = 0; trial < 2000; ++trial) {
    std::string word(1 + random() % 6, ' ');
    for (char& c : word) c = kAwkward[random() % kAwkward.size()];
    const std::string written = htk_escape(word) + " next";
    std::string_view line = written;
    BOOST_TEST(take_htk_word(line) == word);
  }
}

BOOST_AUTO_TEST_CASE(endless_and_huge_files_are_refused) {
  const Scratch scratch;
  resize_file(scratch.write("huge", ""), (1 << 30) + 1);
  BOOST_TEST(contains(error_of([&] { read_file(scratch / "huge"); }), "huge: larger than the limit of 1 GB"));
  BOOST_TEST(contains(error_of([] { read_file("/dev/zero"); }), "limit of 256 MB"));
}

BOOST_AUTO_TEST_CASE(text_that_is_not_utf8_is_refused_by_line) {
  const Scratch scratch;
  const Path file = scratch.write("latin.txt", "a\nb\n\x9Aupa\n");
  BOOST_TEST(contains(error_of([&] { read_text(file); }), "latin.txt:3: not UTF-8"));
}

BOOST_AUTO_TEST_CASE(replacing_a_file_keeps_its_links_and_permissions) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const Path file = scratch.write("private", "old");
  fs::permissions(file, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(file, scratch / "link");
  write_file(scratch / "link", "new");
  BOOST_TEST(read_file(file) == "new");
  BOOST_TEST((fs::status(file).permissions() == (fs::perms::owner_read | fs::perms::owner_write)));
  fs::create_symlink("later", scratch / "dangling");
  write_file(scratch / "dangling", "new");
  BOOST_TEST(read_file(scratch / "later") == "new");
  BOOST_TEST(contains(error_of([&] { write_file(scratch / "no/folder", ""); }), "No such file"));
}
