// JSGF, SRGS and lists of names.
#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <pugixml.hpp>
#include <random>

#include "base/text.h"
#include "grammar/accept.h"
#include "grammar/compact.h"
#include "grammar/generate.h"
#include "grammar/list.h"
#include "grammar/load.h"
#include "grammar/rule_header.h"
#include "grammar/slf.h"
#include "recognizer/keypad.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using Text = std::string_view;

std::string jsgf(Text rules) { return fmt::format("#JSGF V1.0;\ngrammar g;\n{}", rules); }
std::string abnf(Text rules) { return fmt::format("#ABNF 1.0;\nlanguage mul; root $a;\n{}", rules); }
std::string script(Text rules) { return abnf(fmt::format("tag-format <semantics/1.0>; {}", rules)); }
std::string xml(Text rules) { return fmt::format("<grammar root='a'>\n{}</grammar>", rules); }
std::string xml_rule(Text body) { return xml(fmt::format("<rule id='a'>{}</rule>", body)); }

std::string times(Text text, int count) { return fmt::format("{}", fmt::join(std::vector(count, text), "")); }
std::string listing(Text grammar) { return list_sentences(parse_grammar(grammar, "g"), 4, "g"); }

// Every value, with | between.
std::string values(const WordNetwork& network, Text sentence) {
  std::string all;
  for (const Verdict& verdict : Acceptor(network).accept_all(parse_sentence(sentence), 3))
    all += (all.empty() ? "" : "|") + (verdict.accepted ? verdict.value : "refused");
  return all;
}

void check_value(const WordNetwork& network, Text sentence, Text expected) {
  BOOST_TEST(values(network, sentence) == expected);
}

void check_value(Text grammar, Text sentence, Text expected) {
  check_value(parse_grammar(grammar, "g"), sentence, expected);
}

void check_weight(const WordNetwork& network, Text sentence, double expected) {
  const Verdict verdict = Acceptor(network).accept(parse_sentence(sentence));
  BOOST_TEST((verdict.accepted && std::abs(verdict.log_weight - std::log(expected)) < 1e-4), sentence);
}

void check_fault(Text grammar, Text part, const GrammarOptions& options = {}) {
  const std::string message = error_of([&] { parse_grammar(grammar, "g", options); });
  BOOST_TEST(contains(message, part), "no '" << part << "' in: " << message);
}

std::string tagged_words(const WordNetwork& network) {
  std::string all;
  for (const Word& word : network.words) all += fmt::format("{}@{} ", word.spelling, word.language);
  return all;
}

// The meta declarations in which a grammar of the W3C suite gives its examples.
std::map<std::string, std::string> examples_of(const Path& file) {
  std::map<std::string, std::string> metas;
  if (pugi::xml_document document; file.extension() == ".grxml" && document.load_file(file.c_str())) {
    for (const auto meta : document.document_element().children("meta"))
      metas[meta.attribute("name").value()] = meta.attribute("content").value();
    return metas;
  }
  const std::string text = from_declared_encoding(read_file(file), file);
  for (Text line : split_lines(text)) {
    const auto take_quoted = [&] {
      line.remove_prefix(std::min(line.find_first_of("'\""), line.size() - 1));
      const Text quoted = line.substr(1, line.find(line[0], 1) - 1);
      line.remove_prefix(std::min(quoted.size() + 2, line.size() - 1));
      return std::string(quoted);
    };
    if (!trim(line).starts_with("meta")) continue;
    const std::string name = take_quoted();
    metas[name] = take_quoted();
  }
  return metas;
}

// Right-recursive rules whose every alternative has a word of its own, so that a sentence has one derivation.
class RandomRules {
 public:
  explicit RandomRules(std::mt19937& random) : random_(random) {
    for (int rule = 0; rule <= kInner; ++rule) {
      for (int count = 1 + random() % 3; count > 0; --count) {
        const bool ends = rule == kInner || count == 1;
        rules_[rule].push_back({.word = fmt::format("w{}{}", rule, count),
                                .weight = static_cast<int>(1 + random() % 9),
                                .calls_inner = rule != kInner && random() % 2 == 0,
                                .last = ends ? -1 : static_cast<int>(random() % kInner)});
      }
    }
  }

  // Formats, in order: a rule, what parts alternatives, an alternative, a reference, a tag.
  std::string write(const std::array<Text, 5>& forms) const {
    const auto put = [&](int form, const std::string& a, const std::string& b = "") {
      return fmt::format(fmt::runtime(forms[form]), a, b);
    };
    std::string text;
    for (int rule = 0; rule <= kInner; ++rule) {
      std::vector<std::string> ways;
      for (const Way& way : rules_[rule]) {
        std::string body = way.word + put(4, "out = '" + way.word + "'");
        if (way.calls_inner) body += put(3, name(kInner)) + put(4, "out += rules.latest()");
        if (way.last >= 0)
          body += put(3, name(way.last)) + put(4, "out = rules." + name(way.last) + " + out");
        ways.push_back(put(2, std::to_string(way.weight), body));
      }
      text += put(0, name(rule), fmt::format("{}", fmt::join(ways, forms[1])));
    }
    return text;
  }

  // Adds the words and the weight of a random derivation, and gives its value.
  std::string derive(int rule, std::string& sentence, double& weight) const {
    const Way& way = rules_[rule][random_() % rules_[rule].size()];
    sentence += way.word + ' ';
    weight *= 1.0 * way.weight / std::ranges::max(rules_[rule], {}, &Way::weight).weight;
    const std::string own = way.word + (way.calls_inner ? derive(kInner, sentence, weight) : "");
    return way.last < 0 ? own : derive(way.last, sentence, weight) + own;
  }

 private:
  static constexpr int kInner = 4;

  struct Way {
    std::string word;
    int weight;
    bool calls_inner;
    int last;
  };

  static std::string name(int rule) { return std::string(1, 'a' + rule); }

  std::mt19937& random_;
  std::array<std::vector<Way>, kInner + 1> rules_;
};

struct Directory {
  Scratch scratch;
  GrammarOptions options{.lists = {{"names", scratch / "staff.csv"}}};

  WordNetwork load(Text list, Text grammar = "( $names )") const {
    scratch.write("staff.csv", list);
    return parse_grammar(grammar, "g", options);
  }

  void check_refused(Text list, Text part) const {
    scratch.write("staff.csv", list);
    check_fault("( $names )", part, options);
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(the_w3c_suite_accepts_and_refuses_its_own_examples) {
  // The unsupported features of docs/srgs.md: each file's load must name its feature.
  const std::map<std::string, Text> unsupported = {
      {"lang-ruleref.gram", "remote references"},
      {"lang-ruleref.grxml", "remote references"},
      {"conformance-5.grxml", "<grex:optional> is not supported"},
      {"special-garbage.gram", "GARBAGE"},
      {"special-garbage.grxml", "GARBAGE"}};
  std::map<std::string, int> counts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(shared_path("wild/srgs-w3c"))) {
    if (entry.is_directory()) continue;
    const std::string name = entry.path().filename();
    std::string said;
    GrammarOptions options{.warn = [&](const std::string& note) { said += note; }};
    if (name.starts_with("conformance-3") || name.starts_with("conformance-4"))
      options.rules = {"main", "parallel"};
    std::optional<Acceptor> acceptor;
    const std::string refusal = error_of([&] { acceptor.emplace(load_grammar(entry.path(), options)); });
    if (contains(name, "dtmf")) {
      BOOST_TEST(contains(refusal, "DTMF"), name);
      ++counts["dtmf"];
    } else if (unsupported.contains(name)) {
      BOOST_TEST(contains(said + refusal, unsupported.at(name)), name);
      ++counts["unsupported"];
    } else {
      auto metas = examples_of(entry.path());
      BOOST_TEST((acceptor || metas["out.1"] == "REJECT"), refusal);
      for (int i = 1; metas.contains(fmt::format("in.{}", i)); ++i, ++counts["examples"]) {
        const bool accepted =
            acceptor && acceptor->accept(parse_sentence(metas[fmt::format("in.{}", i)])).accepted;
        BOOST_TEST(accepted == (metas[fmt::format("out.{}", i)] != "REJECT"), name << " example " << i);
      }
      ++counts["passed"];
    }
  }
  BOOST_TEST(fmt::format("{} {} {} {}", counts["passed"], counts["examples"], counts["unsupported"],
                         counts["dtmf"]) == "227 302 5 14");
}

BOOST_AUTO_TEST_CASE(wild_jsgf_and_srgs_grammars_load_and_accept_what_they_generate) {
  int loaded = 0;
  for (const Text folder : {"wild/jsgf", "wild/srgs"}) {
    for (const auto& entry : std::filesystem::directory_iterator(shared_path(folder))) {
      const Path& file = entry.path();
      if (file.filename() == "pizza-de.grxml") {
        BOOST_TEST(contains(error_of([&] { load_grammar(file); }), "script tags with new are not supported"));
        continue;
      }
      const Acceptor acceptor(load_grammar(file));
      SentenceGenerator generator(spoken_words_only(load_draft(file)), 1, file);
      for (int i = 0; i < 50; ++i) BOOST_TEST(acceptor.accept(parse_sentence(generator.next())).accepted);
      ++loaded;
    }
  }
  BOOST_TEST(loaded == 14);
  const WordNetwork literals = load_grammar(shared_path("wild/srgs/sisr-literals.grxml"));
  for (const Text yes : {"yes", "you bet", "oui@fra"}) check_value(literals, yes, "yes");
  check_value(literals, "no way", "no");
  check_value(load_grammar(shared_path("wild/srgs/sisr-script-digits.grxml")), "oh", "0");
  const WordNetwork recursive = load_grammar(shared_path("wild/jsgf/test.gram"));
  check_value(recursive, "stop and start and stop", "stop and start and stop");
  check_value(recursive, "stop and", "refused");
}

BOOST_AUTO_TEST_CASE(random_rules_give_the_values_and_weights_of_their_derivations_in_every_syntax) {
  std::mt19937 random(3);
  for (int trial = 0; trial < 100; ++trial) {
    const RandomRules rules(random);
    for (const std::string& grammar :
         {jsgf("public " + rules.write({"<{}> = {};\n", " | ", "/{}/ {}", " <{}>", " {{{}}}"})),
          script(rules.write({"${} = {};\n", " | ", "/{}/ {}", " ${}", " {{!{{{}}}!}}"})),
          xml(rules.write({"<rule id='{}'><one-of>{}</one-of></rule>", "\n", "<item weight='{}'>{}</item>",
                           "<ruleref uri='#{}'/>", "<tag>{}</tag>"}))}) {
      std::string sentence;
      double weight = 1;
      const std::string value = rules.derive(0, sentence, weight);
      WordNetwork network = parse_grammar(grammar, "g");
      const WordNetwork saved = parse_grammar(write_slf(compact(parse_draft(grammar, "g"), "g")), "g");
      for (const WordNetwork& each : {network, saved}) {
        check_value(each, sentence, value);
        check_weight(each, sentence, weight);
      }
      SentenceGenerator generator(spoken_words_only(parse_draft(grammar, "g")), trial, "g");
      BOOST_TEST(values(network, generator.next()) != "refused");
      BOOST_TEST(list_sentences(network, 3, "g") == list_sentences(saved, 3, "g"));
      network.tagged.reset();  // what the search sees
      check_weight(network, sentence, weight);
    }
  }
}

BOOST_AUTO_TEST_CASE(repeats_take_the_counts_and_chances_that_they_give) {
  BOOST_TEST(listing(abnf("$a = x<2-3> | y<3-> | z<0> w;")) == "w\nx x\nx x x\ny y y\ny y y y\n");
  BOOST_TEST(listing(jsgf("public <a> = x y y y+ | /0/ z | w <VOID> | [v] <NULL> u;")) ==
             "u\nv u\nx y y y\n");
  const WordNetwork chances = parse_grammar(xml_rule("<item repeat='1-3' repeat-prob='.2'>x</item>"), "g");
  check_weight(chances, "x", 1);
  check_weight(chances, "x x x", 1.0 / 16);
  BOOST_TEST(listing(abnf("$a = x<1-9 /0/> y<0-2 /1/>;")) == "x y y\n");
}

BOOST_AUTO_TEST_CASE(tags_give_values_as_their_format_says) {
  check_value(jsgf("public <a> = dial <d>+ [please]; <d> = one {1} | pedi {2};"), "dial one pedi please",
              "12");
  check_value(jsgf("public <a> = call <n> | x {1}; <n> = lerato;"), "call lerato", "call lerato");
  check_value(jsgf("public <a> = x {a\\}} [<a>] {b};"), "x x", "a}a}bb");
  check_value(abnf("tag-format <semantics/1.0-literals>; $a = $b $b; $b = x {1} {2} | y;"), "y x", "2");
  const std::string number = "$t = twenty {out=20}; $u = five {out=5;} | oh {out='0'};";
  check_value(script("$a = $t $u {out = rules.t + rules.u};" + number), "twenty five", "25");
  check_value(script("$a = $t $u {out = rules.t + rules.u};" + number), "twenty oh", "200");
  check_value(script("$a = {out=\"\"} ($u {out += rules.u /* a digit */})<1->;" + number), "five five", "55");
  check_value(script("$a = [$t] $u {out = rules.t + '-'\n out += rules.latest()};" + number), "five", "-5");
  check_value(script("$a = $<builtin:digits?length=2> {out = 'x' + rules.latest()};"), "double pedi", "x22");
  check_value(abnf("$a = x {1} | /2/ x {2} | x {1};"), "x", "2|1");
  const WordNetwork same = parse_grammar(script("$a = (yes | ee) {out = true};"), "g");
  BOOST_TEST((same.words.size() == 2 && same.words[0].value == "true" && same.words[1].value == "true"));
}

BOOST_AUTO_TEST_CASE(a_phrase_takes_the_nearest_language) {
  BOOST_TEST(tagged_words(parse_grammar(
                 "#ABNF 1.0;\nlanguage es-EC;\npublic $a = a (b c!tn $b)!nso d!mul; $b = e;", "g")) ==
             "a@spa b@nso c@tsn d@ e@spa ");
  BOOST_TEST(tagged_words(parse_grammar(
                 xml_rule("a <item xml:lang='nso-ZA'>b <token xml:lang='en'>c</token></item>"), "g")) ==
             "a@ b@nso c@eng ");
  BOOST_TEST(tagged_words(parse_grammar("#JSGF V1.0 UTF-8 tn_ZA; public <a> = a tee@nso;", "g")) ==
             "a@tsn tee@nso ");
}

BOOST_AUTO_TEST_CASE(a_file_that_declares_english_leaves_its_unmarked_words_to_the_lexicon) {
  BOOST_TEST(tagged_words(parse_grammar("#ABNF 1.0;\nlanguage en-ZA;\npublic $a = pedi tee!en-ZA;", "g")) ==
             "pedi@ tee@eng ");
}

BOOST_AUTO_TEST_CASE(an_identity_number_within_a_grammar_is_checked_and_nothing_else_is) {
  const std::string stem = "eight oh oh one oh one five oh oh nine oh eight ";
  const std::string grammar = script(
      "$a = [my id is] $<builtin:za-id> {out = 'id' + rules.latest()} [pin one {out += '/1'}] | operator "
      "{out = 0};");
  const WordNetwork network = parse_grammar(grammar, "g");
  for (const WordNetwork& each :
       {network, parse_grammar(write_slf(compact(parse_draft(grammar, "g"), "g")), "g")}) {
    check_value(each, "my id is " + stem + "seven pin one", "id8001015009087/1");
    check_value(each, "my id is " + stem + "six pin one", "refused");
    check_value(each, "operator", "0");
  }
  const std::string plain = jsgf("public <a> = it is <builtin:za-id>;");
  check_value(plain, "it is " + stem + "seven", "8001015009087");
  check_value(plain, "it is " + stem + "six", "refused");
  SentenceGenerator generator(spoken_words_only(parse_draft(plain, "g")), 0, "g");
  for (int i = 0; i < 5; ++i) BOOST_TEST(values(parse_grammar(plain, "g"), generator.next()) != "refused");
  const auto keyed = [&](Text keys) {
    KeyMatch match(network);
    for (const char key : keys) match.press(key);
    return match.value(Acceptor(network)).value_or("refused");
  };
  BOOST_TEST(keyed("8001015009087") == "id8001015009087");
  BOOST_TEST(keyed("8001015009086") == "refused");
  BOOST_TEST(keyed("0") == "0");
}

BOOST_AUTO_TEST_CASE(a_listing_leaves_out_what_fails_the_check) {
  WordNetwork network = parse_grammar("( A%8001015009086 | B%8001015009087 )", "g");
  network.check = "za-id";
  BOOST_TEST(list_sentences(network, {}, "g") == "B\n");
}

BOOST_AUTO_TEST_CASE(a_number_in_a_script_keeps_its_digits) {
  check_value(script("$a = x {out = 0825512345};"), "x", "0825512345");
  check_value(script("$a = x {007};"), "x", "007");
  check_value(script("$a = x {out = 082 + 5};"), "x", "0825");
  check_value(script("$a = x {out = 0 + 5};"), "x", "5");
  check_value(script("$a = x {out = 12345678901234567891};"), "x", "12345678901234567891");
}

BOOST_AUTO_TEST_CASE(a_file_is_read_in_the_encoding_that_it_declares) {
  const Scratch scratch;
  const auto words = [&](Text bytes) { return tagged_words(load_grammar(scratch.write("g", bytes))); };
  BOOST_TEST(words("#JSGF V1.0 windows-1252;\r\npublic <a> = \x9Aupa;") == "šupa@ ");
  BOOST_TEST(
      words("<?xml version='1.0' encoding='ISO-8859-2'?><grammar version='1.0' xml:lang='nso' root='a' "
            "xmlns='http://www.w3.org/2001/06/grammar'><rule id='a'>\xB9upa</rule></grammar>") ==
      "šupa@nso ");
  BOOST_TEST(contains(error_of([&] { words("#JSGF V1.0 Morse;\n"); }), "MORSE is not known"));
  BOOST_TEST(contains(error_of([&] { words(jsgf("public <a> = \x9Aupa;")); }), ":3:14: not UTF-8"));
  BOOST_TEST(listing("#JSGF V1.0 ISO-8859-1;\npublic <a> = šupa;") == "šupa\n");  // text, not a file
}

BOOST_AUTO_TEST_CASE(only_a_grammar_file_may_refer_to_files_and_only_to_local_ones) {
  const Scratch scratch;
  const std::string other = scratch.write("my other.gram", abnf("$a = y [$<main.gram>];"));
  const Path main = scratch.write("main.gram", abnf("$a = x [$<my%20other.gram>];"));
  check_value(load_grammar(main), "x y x", "x y x");
  const std::string by_path = xml_rule("<ruleref uri='file://" + other + "'/>");
  check_value(parse_grammar(by_path, "g", {.text_may_name_files = true}), "y x", "y x");
  for (const std::string& grammar : {by_path, abnf("$a = $<absent.gram>;"),
                                     jsgf("import <b.*>; public <a> = x;"), jsgf("public <a> = <b.c>;")})
    check_fault(grammar, "references to files are not allowed");
  const GrammarOptions allowed{.text_may_name_files = true};
  for (const Text uri : {"http://example.invalid/g", "//example.invalid/g", "file://example.invalid/g"})
    check_fault(abnf(fmt::format("$a = $<{}>;", uri)), "g:3:6: remote references", allowed);
  check_fault(abnf("base <https://example.invalid/>; $a = $<g>;"), "remote references", allowed);
  check_fault(abnf("$a = $<" + scratch.path().native() + ">;"), "there is no file", allowed);
  const std::string broken = scratch.write("broken.gram", abnf("$a = (x;"));
  check_fault(abnf("$a = $<" + broken + ">;"), "broken.gram:3:6: this ( is never closed", allowed);
}

BOOST_AUTO_TEST_CASE(faults_in_rules_name_the_place_and_the_cause) {
  check_fault(jsgf("<b> = x | y\npublic <a> = <b>;"), "g:3:12: missing ; at the end of the rule <b>");
  check_fault(abnf("$a = x /* note\n;"), "g:3:8: this comment is never closed");
  check_fault(abnf("$a = x | | y;"), "g:3:10: an alternative is missing");
  check_fault(abnf("$a = x+;"), "g:3:7: + is no repeat");
  check_fault(abnf("$a = x<3-2>;"), "is no repeat");
  check_fault(abnf("$a = /-1/ x | y;"), "g:3:6: a weight");
  check_fault(abnf("$a = x!english;"), "no language tag");
  check_fault(abnf("$a = $b $c;"), "g:3:9: the rule c is not defined");
  check_fault(jsgf("public <a> = x {1}+;"), "g:3:19: this would repeat only the tag");
  check_fault(jsgf("<a> = x;"), "no rule is public");
  check_fault(jsgf("public <a> = x {1} <VOID>;"), "g: the grammar has no sentence");
  check_fault(jsgf("public <a> = x;"), "there is no rule b", {.rules = {"b"}});
  check_fault(xml_rule("\n <item>x</itme>"), "g:3:11: broken XML");
  check_fault(xml_rule("\r\n <item repeats='2'>x</item>"), "g:3:2: <item> has no attribute repeats");
  check_fault(xml_rule("<one-of>x</one-of>"), "words cannot stand directly in <one-of>");
}

BOOST_AUTO_TEST_CASE(what_is_not_supported_is_refused_by_name) {
  for (const Text rules : {"$a = x [$a] y;", "$a = $a x | y;", "$a = x [$b]; $b = (y $a)<1->;"})
    check_fault(abnf(rules), "recursion that is not finite-state");
  for (const auto& [tag, part] : {std::pair{"out.size = 1", "out.size"},
                                  {"var n = 1", "var"},
                                  {"out = 2 * 3", "*"},
                                  {"if (out) out = 1", "if"},
                                  {"out = meta.current().text", "meta.current"},
                                  {"out = rules.a.b", "rules.a.b"}})
    check_fault(script(fmt::format("$a = x\n{{{}}};", tag)),
                fmt::format("g:4:1: script tags with {} are not", part));
  check_fault(script("$a = $b {out = rules.c}; $b = x;"), "no rule c");
  check_fault(script("{var n}; $a = x;"), "outside rules");
  check_fault(abnf("tag-format <swi-semantics/1.0>; $a = x {1};"), "swi-semantics/1.0 is not supported");
  check_fault("<!DOCTYPE grammar [<!ENTITY e 'x'>]>" + xml_rule("&e;"), "entity declarations");
  check_fault(jsgf("public <\xFF> = x {t};"), "g:3:8: not UTF-8");
}

BOOST_AUTO_TEST_CASE(rules_past_the_limits_are_refused) {
  check_fault(jsgf("public <a> = " + times("(", 100'000)), "limit of 200");
  check_fault(xml_rule(times("<item>", 100'000) + times("</item>", 100'000)), "limit of 200");
  check_fault(abnf("$a = $b" + times("<1>", 100'000) + "{t}; $b = x;"), "limit of 2000");
  check_fault(abnf("$a = (x<100000>)<100000>;"), "limit of 10 million");
  check_fault(times("x ", 10'000'002), "g: as it is written, this is over the limit of 10 million");
  check_fault(abnf("$a = x<1-100001>;"), "g:3:7: this repeat is over the limit of 100000");
  check_fault(abnf("$a = (x {" + times("t", 6400) + "})<5>;"), "limit of 500", {.max_size = 500});
  check_fault(abnf("$a = x<1000>;"), "limit of 500", {.max_size = 500});
  const WordNetwork doubling = parse_grammar(script("$a = {out='x'} (x {out += out})<1->;"), "g");
  BOOST_TEST(
      contains(error_of([&] { values(doubling, times("x ", 50)); }), "g: the tags make a value longer"));
  const WordNetwork hoarding = parse_grammar(script("$a = x $b<100>; $b = {out='x'} {out += out}<10>;"), "g");
  BOOST_TEST(contains(error_of([&] { values(hoarding, "x"); }), "limit of 65536 bytes"));
}

BOOST_AUTO_TEST_CASE(the_heaviest_few_of_many_values_are_kept_in_any_order) {
  for (const Text ways : {"/1/ x {a} | /2/ x {b} | /3/ x {c} | /5/ x {d} | /7/ x {e}",
                          "/7/ x {e} | /2/ x {b} | /5/ x {d} | /1/ x {a} | /3/ x {c}"})
    check_value(parse_grammar(abnf(fmt::format("$a = {};", ways)), "g"), "x", "e|d|c");
}

BOOST_AUTO_TEST_CASE(rules_that_form_a_state_machine_stay_as_small_as_it) {
  std::string rules = "$a = $s0;";
  for (int i = 0; i < 100; ++i)
    rules += fmt::format("$s{} = x $s{} | y $s{} | z;", i, (i + 1) % 100, (i * 7 + 3) % 100);
  BOOST_TEST(parse_grammar(abnf(rules), "g").arcs.size() <= 301);
}

BOOST_FIXTURE_TEST_CASE(a_list_serves_every_syntax, Directory) {
  for (const std::string& grammar :
       {std::string("( CALL $names )"), std::string("$names = NOBODY; ( CALL $names )"),
        abnf("$a = call $names;"), jsgf("public <a> = call <names>;"),
        xml_rule("call <ruleref uri='#names'/>"), script("$a = call $names {out = rules.names};"),
        std::string("N=2 L=1\nI=0 W=call\nI=1 W=$names\nJ=0 S=0 E=1\n")}) {
    const WordNetwork network =
        load("name,value\nThabo Mokoena,101\nThabo Smith,102\nthabo mokoena,0103\n", grammar);
    check_value(network, "call thabo mokoena", "101|0103");
    check_value(network, "call thabo smith", "102");
    check_value(network, "call thabo", "refused");
    BOOST_TEST(network.node_count == 4);
  }
  check_value(
      load("name,value\nThabo,1", "\\data\\\nngram 1=3\n\\1-grams:\n-1 <s>\n-1 </s>\n-1 $names\n\\end\\\n"),
      "thabo thabo", "11");
  std::string said;
  options.warn = [&](const std::string& note) { said += note; };
  load("", "( CALL )");
  BOOST_TEST(said == "the grammar does not use the list $names");
  load("name,extension\nThabo,101");
  BOOST_TEST(contains(said, "staff.csv:1: no column is named \"value\""));
}

BOOST_FIXTURE_TEST_CASE(a_list_is_read_as_spreadsheets_export_it, Directory) {
  const WordNetwork network = load(
      "\uFEFFStaff list;;;;\r\n\r\nRoom;Weight;NAME;Value;Language\r\n1;0,5;\"Mokoena, MJ\";7;nso\r\n;;;;\r\n"
      "2;2; Zoë O’Brien-Smith ;;en-ZA\r\n3;0;Gone;9;\r\n4;;J.-P. Sil;8;eng eng nso\r\n5;1;;6;");
  BOOST_TEST(tagged_words(network) ==
             "Mokoena@nso M@nso J@nso Zoë@eng O’Brien-Smith@eng J.@eng P.@eng Sil@nso ");
  check_value(network, "zoe\u0308 o'brien-smith", "Zoë O’Brien-Smith");
  check_value(network, "j. p. sil", "8");
  check_value(network, "j. p.", "refused");
  check_weight(network, "mokoena m j", 0.25);
  check_weight(network, "j. p. sil", 0.5);
  BOOST_TEST(list_sentences(load("Smith, John,\n\n\"Bruce LEE\"\na\nb\nc\nname\n"), {}, "g") ==
             "Bruce LEE\nSmith John\na\nb\nc\nname\n");
}

BOOST_FIXTURE_TEST_CASE(a_name_may_come_in_two_columns_or_in_capitals, Directory) {
  const auto names = [&](Text list) { return list_sentences(load(list), {}, "g"); };
  BOOST_TEST(names("Name,Surname\nAnn Lee,Lee\nLeeto,Lee\nThomas,Thomas\n,Zulu\n") ==
             "Ann Lee\nLeeto Lee\nThomas Thomas\nZulu\n");
  BOOST_TEST(names("Surname;Initials\nMokoena;MJ\n") == "M J Mokoena\n");
  BOOST_TEST(names("Full Name\nThabo Mokoena\n") == "Thabo Mokoena\n");
  check_value(load("Last Name,First Name,Value\nMokoena,Thabo,101\n"), "thabo mokoena", "101");
  BOOST_TEST(names("AB Smit\nDE KLERK Jan\nDR TPK MASHALA\n") ==
             "A B Smit\nDE KLERK Jan\nDR T P K MASHALA\n");
}

BOOST_FIXTURE_TEST_CASE(numerals_and_remarks_in_a_name_are_said_as_callers_say_them, Directory) {
  const auto names = [&](Text list) { return list_sentences(load(list), {}, "g"); };
  BOOST_TEST(names("Boardroom 2\n1st Floor\nR & D") == "Boardroom two\nR and D\nfirst Floor\n");
  BOOST_TEST(names("Ward 21B") == "Ward twenty one B\nWard two one B\n");
  BOOST_TEST(names("215\n07") == "oh seven\ntwo fifteen\ntwo one five\nzero seven\n");
  BOOST_TEST(names("300") == "three hundred\nthree oh oh\nthree zero zero\n");
  BOOST_TEST(names("Ann Lee (on leave)\n\"Joe\" Zulu*") == "Ann Lee\nAnn Lee on leave\nJoe Zulu\n");
  BOOST_TEST(tagged_words(load("name,language\nKamora 2,nso")) == "Kamora@nso two@ ");
}

BOOST_FIXTURE_TEST_CASE(what_is_no_name_in_a_list_is_left_out_or_pointed_out, Directory) {
  std::string said;
  options.warn = [&](const std::string& note) { said += note + '\n'; };
  const WordNetwork network =
      load("```csv\nEmployee Name,Value\nSALES,\nRoom 12,=\"012\"\nAnn,7\nTotal,19\n```\n");
  BOOST_TEST(list_sentences(network, {}, "g") == "Ann\nRoom one two\nRoom twelve\nSALES\n");
  check_value(network, "room twelve", "012");
  check_value(network, "room one two", "012");
  load("Thabo 101\nAnn 102\n");
  load("name,value\nAnn,1030.0");
  for (const char* note : {"csv:3: this row has no value", "csv:6: this row is taken for a total",
                           "csv:1: the digits", "csv:2: this value is kept as written"})
    BOOST_TEST(contains(said, note), note);
  for (const std::string& grammar :
       {std::string("(\u202Fa\u200B)"), jsgf("public <a> = a\u200E;"), abnf("$a = a;"), xml_rule("a")})
    BOOST_TEST(list_sentences(load_grammar(scratch.write("g", "```text\n" + grammar + "\n```\n")), {}, "g") ==
               "a\n");
}

BOOST_FIXTURE_TEST_CASE(a_faulty_list_is_refused_with_its_line, Directory) {
  check_refused("name,weight\na,1\nb,heavy\n", "staff.csv:3: the weight \"heavy\"");
  check_refused("name;weight\na;1,000\n", "staff.csv:2: the weight \"1,000\"");
  check_refused("name;weight\na;0,5\nb;1.200\n", "staff.csv:3: the weight \"1.200\"");
  check_refused("name;value\na;E+1\nb;2,78255E+10\n",
                "staff.csv:3: the value \"2,78255E+10\" has lost digits");
  check_refused("name,language\na,Sepedi\n", "staff.csv:2: \"Sepedi\" is no language code");
  check_refused("name,language\na b c,nso eng\n", "2 languages for 3 words");
  check_refused("Staff,Extension\nThabo,101\n", "staff.csv:2: this line has columns");
  check_refused("101,Thabo\n", "staff.csv:1: this line has columns");
  check_refused("a\n" + std::string(1001, 'b'), "staff.csv:2: a name is longer than the limit");
  check_refused("who,value\na,1\n", "no column is named \"name\"");
  check_refused("name\n\n", "no names");
  options.max_size = 5;
  check_refused("a b c\nd e f\n", "g:1:3: with $names written out");
}

BOOST_FIXTURE_TEST_CASE(shared_first_names_change_no_name_value_weight_or_chance, Directory) {
  std::mt19937 random(4);
  std::string list = "name,value,weight\nthe heaviest,0,1000\n";
  std::map<std::string, std::map<int, std::string, std::greater<>>> people;  // by name, then weight
  for (int i = 1; i < 400; ++i) {
    std::string name;
    for (int count = 1 + random() % 4; count > 0; --count) name += fmt::format("n{} ", random() % 4);
    list += fmt::format("{},{},{}\n", name, i, i * 37 % 401);
    people[name][i * 37 % 401] = std::to_string(i);
  }
  const WordNetwork network = load(list);
  for (const auto& [name, by_weight] : people) {
    std::vector<std::string> heaviest;
    for (const auto& [weight, value] : by_weight)
      if (heaviest.size() < 3) heaviest.push_back(value);
    check_value(network, name, fmt::format("{}", fmt::join(heaviest, "|")));
    check_weight(network, name, by_weight.begin()->first / 1000.0);
  }
  BOOST_TEST(split_lines(list_sentences(network, {}, "g")).size() == people.size() + 1);

  scratch.write("staff.csv", "a a\na b\na c\nb a\n");
  SentenceGenerator generator(spoken_words_only(parse_draft("( $names )", "g", options)), 0, "g");
  int hits = 0;
  for (int i = 0; i < 2000; ++i) hits += generator.next() == "b a";
  BOOST_TEST(std::abs(hits - 500) < 60);
}
