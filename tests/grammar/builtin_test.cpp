#include "grammar/builtin.h"

#include <fmt/format.h>

#include <array>
#include <boost/test/unit_test.hpp>
#include <chrono>
#include <cmath>
#include <random>

#include "grammar/accept.h"
#include "grammar/compact.h"
#include "grammar/generate.h"
#include "grammar/load.h"
#include "grammar/slf.h"
#include "grammar/value_check.h"
#include "recognizer/valid_values.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using Text = std::string_view;

constexpr Text kValidId = "eight zero zero one zero one five zero zero nine zero eight seven";
constexpr Text kInvalidId = "eight zero zero one zero one five zero zero nine zero eight six";

// An empty value stands for a refusal.
void check_values(const WordNetwork& grammar, std::initializer_list<std::pair<Text, Text>> cases) {
  const Acceptor acceptor(grammar);
  for (const auto& [sentence, value] : cases) {
    const Verdict verdict = acceptor.accept(parse_sentence(sentence));
    BOOST_TEST((verdict.accepted ? verdict.value : "") == value, sentence << " gave " << verdict.value);
  }
}

// The calendar of the standard library, and Luhn's rule as a table.
bool slowly_valid(const std::string& id) {
  using namespace std::chrono;
  constexpr std::array kDoubled = {0, 2, 4, 6, 8, 1, 3, 5, 7, 9};
  int sum = 0;
  for (int i = 0; i < id.size(); ++i) sum += i % 2 == 1 ? kDoubled[id[i] - '0'] : id[i] - '0';
  const auto part = [&](int at) { return std::stoi(id.substr(at, 2)); };
  return id.size() == 13 && sum % 10 == 0 && id[10] < '3' && (year(2000 + part(0)) / part(2) / part(4)).ok();
}

}  // namespace

BOOST_AUTO_TEST_CASE(reported_numbers_have_their_values_however_they_are_said) {
  check_values(load_grammar("builtin:digits"), {{"oh eight double two", "0822"},
                                                {"triple šupa nought double lefela", "777000"},
                                                {"treble four a hundred and five", "444105"},
                                                {"twenty-five", "25"},
                                                {"twenty five sixty oh twelve", "2560012"},
                                                {"eight hundred", "800"},
                                                {"one hundred and five", "105"},
                                                {"four hundred twenty one", "421"},
                                                {"nineteen hundred", "1900"},
                                                {"two thousand and eleven", "2011"},
                                                {"three thousand two hundred", "3200"},
                                                {"oh eight hundred one two", "080012"},
                                                {"masome pedi hlano lesome tee lesome", "251110"},
                                                {"double", ""},
                                                {"twenty-", ""},
                                                {"", ""}});
}

BOOST_AUTO_TEST_CASE(lengths_count_digits_and_not_words) {
  check_values(load_grammar("builtin:digits?length=4"), {{"double one double two", "1122"},
                                                         {"one hundred five", "1005"},
                                                         {"nineteen eighty", "1980"},
                                                         {"one two three", ""},
                                                         {"one two three double four", ""}});
  check_values(load_grammar("builtin:digits?minlength=2;maxlength=3"),
               {{"one", ""}, {"ten", "10"}, {"triple nne", "444"}, {"ten ten", ""}});
  check_values(load_grammar("BUILTIN:grammar/digits?minlength=3"), {{"ten", ""}, {"ten ten ten", "101010"}});
  check_values(load_grammar("builtin:spell?length=2"), {{"š a", "ŠA"}, {"a double b", ""}});
}

BOOST_AUTO_TEST_CASE(the_other_builtin_grammars_give_their_values) {
  check_values(load_grammar("builtin:phone"),
               {{"oh eight two double five one pedi tharo nne hlano", "0825512345"},
                {"plus two seven eighty two double five one two three four five", "0825512345"},
                {"oh eight hundred twenty twenty twenty", "0800202020"},
                {"one eight two double five one two three four five", ""},
                {"oh eight two double five one two three four", ""}});
  check_values(load_grammar("builtin:boolean"), {{"ee yes thanks", "true"},
                                                 {"aowa ke a leboga", "false"},
                                                 {"yebo", "true"},
                                                 {"that's not right", "false"},
                                                 {"yes no", ""}});
  check_values(load_grammar("builtin:spell"), {{"m a double b o hyphen double u", "MABBO-W"}});
  check_values(load_grammar("builtin:dial"), {{"dial double one pedi tharo", "1123"},
                                              {"dial one two three four five", ""},
                                              {"leletša ngaka j k lerato", "LELETŠA NGAKA J K LERATO"},
                                              {"call mr turpin", "CALL MR TURPIN"}});
}

BOOST_AUTO_TEST_CASE(a_wrong_builtin_name_or_parameter_is_explained) {
  for (const auto& [name, cause] : {std::pair{"builtin:date", "builtin:za-id"},
                                    {"builtin:digits?size=4", "\"size\" is not length"},
                                    {"builtin:digits?length", "needs a number"},
                                    {"builtin:digits?length=101", "from 1 to 100"},
                                    {"builtin:digits?minlength=5;maxlength=4", "at least 5 and at most 4"},
                                    {"builtin:phone?length=4", "no parameters"}}) {
    const std::string message = error_of([name = name] { load_grammar(name); });
    BOOST_TEST((contains(message, name) && contains(message, cause)), message);
  }
}

BOOST_AUTO_TEST_CASE(a_weight_in_hparse_notation_multiplies_what_follows) {
  const Acceptor acceptor(parse_grammar("( < A | !WEIGHT%0.1 B > )", "g"));
  BOOST_TEST(std::abs(acceptor.accept(parse_sentence("b a b")).log_weight - std::log(0.01)) < 1e-5);
  BOOST_TEST(contains(error_of([] { parse_grammar("( A !WEIGHT%-1 B )", "g"); }), "g:1:5: a weight"));
}

BOOST_AUTO_TEST_CASE(an_identity_number_needs_a_date_and_a_check_digit) {
  std::mt19937 random(1);
  int valid = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::string id = fmt::format("{:02}{:02}{:02}{:04}{}{:02}", random() % 100, random() % 14,
                                       random() % 33, random() % 10'000, random() % 4, random() % 100);
    BOOST_REQUIRE_MESSAGE(passes_check(kZaIdCheck, id) == slowly_valid(id), id);
    valid += slowly_valid(id);
  }
  BOOST_TEST(valid > 500);
  const WordNetwork grammar = load_grammar("builtin:za-id");
  for (const WordNetwork& each : {grammar, parse_grammar(write_slf(grammar), "compiled")})
    check_values(each, {{kValidId, "8001015009087"}, {kInvalidId, ""}});
  // Either "eighty one" or "fifty nine" is three digits, and the check tells which.
  check_values(grammar, {{"eighty one oh one oh one fifty nine oh oh eight two", "8010101590082"},
                         {"eighty one oh one oh one fifty nine oh oh eight five", "8101015090085"}});
}

BOOST_AUTO_TEST_CASE(whatever_a_builtin_grammar_generates_is_accepted) {
  for (const std::string name :
       {"digits?minlength=3;maxlength=5", "phone", "boolean", "spell", "dial", "za-id"}) {
    const Acceptor acceptor(load_grammar("builtin:" + name));
    SentenceGenerator generator(spoken_words_only(load_draft("builtin:" + name)), 1, name);
    for (int i = 0; i < 200; ++i) {
      const std::string sentence = generator.next();
      const Verdict verdict = acceptor.accept(parse_sentence(sentence));
      BOOST_REQUIRE_MESSAGE(verdict.accepted && (name != "za-id" || slowly_valid(verdict.value)), sentence);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_best_valid_candidate_wins_and_only_a_valid_rival_casts_doubt) {
  WordNetwork grammar =
      parse_grammar("( A%8001015009086 | B%8001015009087 | C%8001015009087 | D%8001015009186 )", "g");
  grammar.check = kZaIdCheck;
  const auto choose = [&](const std::vector<float>& losses) {
    std::vector<Candidate> candidates;
    candidates.reserve(losses.size());
    for (int arc = 0; const float loss : losses)
      candidates.push_back({{{.word_arc = arc++}}, {.words = {{.margin = -loss}}, .loss = loss}});
    keep_valid(candidates, 2, grammar, Acceptor(grammar), {.nats = 1});
    return candidates;
  };
  BOOST_TEST(choose({0}).empty());
  const std::vector<Candidate> clear = choose({0, 1, 1});
  BOOST_REQUIRE(clear.size() == 1);
  BOOST_TEST(clear[0].segments[0].word_arc == 1);
  BOOST_TEST(clear[0].evidence.words[0].margin > 3);
  BOOST_TEST(choose({0, 1, 1, 1.5})[0].evidence.words[0].margin == 0.5);
  BOOST_TEST(choose({0, 9})[0].evidence.words[0].margin < 0);  // more likely misspoken than misheard
}
