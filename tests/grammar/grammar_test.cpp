#include <fmt/format.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <random>
#include <set>

#include "base/text.h"
#include "grammar/accept.h"
#include "grammar/compact.h"
#include "grammar/draw.h"
#include "grammar/generate.h"
#include "grammar/list.h"
#include "grammar/load.h"
#include "grammar/slf.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using Text = std::string_view;
using Weights = std::map<std::string, double>;

WordNetwork parse(Text text) { return parse_grammar(text, "g"); }
std::string fault(Text text) {
  return error_of([&] { parse(text); });
}
std::string listing(Text text, std::optional<int> max_words = {}) {
  return list_sentences(parse(text), max_words, "g");
}
std::string compiled(Text text) { return write_slf(compact(parse_draft(text, "g"), "g")); }
SentenceGenerator generator(Text text, int seed = 0) {
  return {spoken_words_only(parse_draft(text, "g")), static_cast<std::uint64_t>(seed), "g"};
}

std::string value(Text grammar, Text sentence) {
  const Verdict verdict = Acceptor(parse(grammar)).accept(parse_sentence(sentence));
  return verdict.accepted ? verdict.value : fmt::format("refused at {}", verdict.refused_at);
}

double share(Text grammar, Text sentence) {
  constexpr int kDraws = 4000;
  SentenceGenerator sentences = generator(grammar);
  double hits = 0;
  for (int i = 0; i < kDraws; ++i) hits += sentences.next() == sentence;
  return hits / kDraws;
}

void check_fault(Text grammar, std::initializer_list<Text> parts) {
  const std::string message = fault(grammar);
  for (const Text part : parts) BOOST_TEST(contains(message, part), "no '" << part << "' in: " << message);
}

// `pattern` for each i from 1 to `count`, with {0} as i and {1} as i - 1.
std::string repeat(Text pattern, int count) {
  std::string text;
  for (int i = 1; i <= count; ++i) text += fmt::format(fmt::runtime(pattern), i, i - 1);
  return text;
}

std::set<std::string> spoken_sentences(Text lines) {
  std::set<std::string> sentences;
  for (const Text line : split_lines(lines)) {
    std::vector<Text> words = split_words(line);
    std::erase_if(words, is_silence_marker);
    sentences.insert(fmt::format("{}", fmt::join(words, " ")));
  }
  return sentences;
}

// The slow, obvious way to the best weight of each sentence of up to four words. Spellings are one letter.
Weights sentence_weights(const WordNetwork& graph) {
  std::vector<Weights> reached(graph.node_count);
  reached[graph.start][""] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const WordNetwork::Arc& arc : graph.arcs) {
      for (const auto& [words, weight] : Weights(reached[arc.from])) {
        const std::string longer = has_no_word(arc) ? words : words + graph.words[arc.word].spelling;
        if (longer.size() > 4) continue;
        double& best = reached[arc.to].try_emplace(longer, -1e9).first->second;
        changed |= weight + arc.log_weight > best;
        best = std::max(best, weight + arc.log_weight);
      }
    }
  }
  return reached[graph.end];
}

// Weights are quarters, so that their sums are exact.
NetworkDraft random_draft(std::mt19937& random) {
  WordNetwork graph{.words = {{"a"}, {"b"}, {"c"}}, .node_count = static_cast<int>(1 + random() % 8)};
  const auto node = [&] { return static_cast<int>(random() % graph.node_count); };
  graph.start = node();
  graph.end = node();
  for (int count = random() % 16; count > 0; --count) {
    const int word = random() % 2 ? WordNetwork::kNoWord : static_cast<int>(random() % 3);
    graph.arcs.push_back({node(), node(), word, random() % 2 ? 0 : -0.25F * (random() % 8)});
  }
  return {graph};
}

// A random HParse expression, and the sentences of up to four letters that it stands for.
std::pair<std::string, std::set<std::string>> random_expression(std::mt19937& random, int depth) {
  const int kind = depth == 0 ? 0 : random() % 7;
  if (kind == 0) {
    const std::string word(1, 'a' + random() % 3);
    return {word, {word}};
  }
  const auto joined = [](const std::set<std::string>& heads, const std::set<std::string>& tails) {
    std::set<std::string> all;
    for (const std::string& head : heads)
      for (const std::string& tail : tails)
        if (head.size() + tail.size() <= 4) all.insert(head + tail);
    return all;
  };
  auto [text, sentences] = random_expression(random, depth - 1);
  if (kind <= 3) {
    auto [other_text, others] = random_expression(random, depth - 1);
    if (kind < 3) return {text + " " + other_text, joined(sentences, others)};
    sentences.merge(others);
    return {fmt::format("({}|{})", text, other_text), sentences};
  }
  for (int turn = 0; turn < 2 && kind > 4; ++turn) sentences.merge(joined(sentences, sentences));
  if (kind < 6) sentences.insert("");
  return {fmt::format("{} {} {}", "[{<"[kind - 4], text, "]}>"[kind - 4]), sentences};
}

// Checks the network's promises, and that listing and accepting agree with `expected`.
void check_network(const WordNetwork& network, const Weights& expected) {
  BOOST_REQUIRE(sentence_weights(network) == expected);
  BOOST_REQUIRE(std::ranges::is_sorted(network.arcs, {}, &WordNetwork::Arc::from));
  for (const WordNetwork::Arc& arc : network.arcs) BOOST_REQUIRE(!has_no_word(arc) || arc.from < arc.to);
  BOOST_REQUIRE(without_dead_ends({network}, "g").graph.arcs.size() == network.arcs.size());
  BOOST_REQUIRE(std::ranges::count(ways_to_end(network).words, WaysToEnd::kNoWay) == 0);
  const Acceptor acceptor(network);
  std::string lines;
  for (const auto& [letters, weight] : expected) {
    const std::string sentence = fmt::format("{}", fmt::join(letters, " "));
    const Verdict verdict = acceptor.accept(parse_sentence(sentence));
    BOOST_REQUIRE(verdict.accepted && verdict.log_weight == weight);
    lines += sentence + '\n';
  }
  for (const Text other : {"", "a", "ab", "cb", "bca", "aacb"})
    BOOST_REQUIRE(acceptor.accept(parse_sentence(fmt::format("{}", fmt::join(other, " ")))).accepted ==
                  expected.contains(std::string(other)));
  BOOST_REQUIRE_EQUAL(list_sentences(network, 4, "g"), lines);
}

constexpr Text kTenToOne =
    "VERSION=1.0\nbase=0\nN=2 L=2\nI=0\nI=1\nJ=0 S=0 E=1 W=yes l=10\nJ=1 S=0 E=1 W=no l=1\n";

}  // namespace

BOOST_AUTO_TEST_CASE(reference_grammars_and_their_lattices_hold_exactly_the_sentences_of_htk) {
  int checked = 0;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(shared_path("htk-reference/grammar"))) {
    const std::string stem = entry.path().stem();
    const Path folder = entry.path().parent_path();
    const std::string name = folder.filename();
    if (!stem.starts_with("sentences") || name.starts_with("10")) continue;
    const std::string expected = read_text(entry.path());
    const auto max_words = stem == "sentences" ? std::nullopt : std::optional(stem.back() - '0');
    for (const Path& file : {folder / "gram", folder / "expected.slf"}) {
      if (name.starts_with("11") && file.filename() == "gram") continue;
      BOOST_TEST_CONTEXT(file) {
        // HTK's limit counts the markers, so this listing keeps them.
        const WordNetwork written = compact(parse_draft(compiled(read_text(file)), "g"), "g");
        BOOST_TEST(list_sentences(written, max_words, "g") == expected);
        const WordNetwork network = load_grammar(file);
        const Acceptor acceptor(network);
        for (const Text line : split_lines(expected))
          BOOST_TEST(acceptor.accept(parse_sentence(line)).accepted);
        if (!max_words)
          BOOST_TEST(spoken_sentences(list_sentences(network, {}, "g")) == spoken_sentences(expected));
      }
      ++checked;
    }
  }
  BOOST_TEST(checked == 33);
}

BOOST_AUTO_TEST_CASE(broken_and_context_dependent_reference_grammars_are_refused) {
  const auto text = [](const Path& name) {
    return read_text(shared_path("htk-reference/grammar") / name / "gram");
  };
  check_fault(text("11-context-loop"), {"g:1:3:", "<< >>"});
  check_fault(text("18-error-undefined"), {"g:1:6: $b is used before it is defined"});
  check_fault(text("19-error-unbalanced"), {"g:1:9: this [ is never closed"});
}

BOOST_AUTO_TEST_CASE(wild_grammars_agree_with_their_lattices) {
  for (const std::string name : {"ar", "de-dial", "digits", "pizza", "zh-milk"}) {
    const WordNetwork grammar = load_grammar(shared_path("wild/hparse/" + name + ".gram"));
    const WordNetwork lattice = load_grammar(shared_path("wild/slf/" + name + ".slf"));
    BOOST_TEST(list_sentences(grammar, 5, "g") == list_sentences(lattice, 5, "g"));
    BOOST_TEST(grammar.arcs.size() == lattice.arcs.size());
  }
}

BOOST_AUTO_TEST_CASE(a_word_loop_is_two_nodes_in_either_syntax) {
  for (const std::string name : {"gram", "wdnet"}) {
    const WordNetwork loop = load_grammar(shared_path("htk-reference/decode/common/" + name));
    BOOST_TEST(loop.node_count == 2);
    BOOST_TEST(loop.arcs.size() == loop.words.size() + 1);
  }
}

BOOST_AUTO_TEST_CASE(the_printed_figure_5_gets_a_message_for_each_slip) {
  const std::string paper = read_text(shared_path("papers/sepedi-english-recogniser.txt"));
  const std::size_t first = paper.find("$digits = ZERO");
  check_fault(paper.substr(first, paper.find("sent-end)", first) + 9 - first),
              {"g:1:20: '...'", "g:1:44: '...'", "g:2:13: [A-Z] is no range",
               "g:4:13: $letter is not defined; did you mean $letters?", "g:9:1: no space may follow $",
               "$digit $digit $digit $dgit", "$dgit is not defined; did you mean $digits?", "hyphen",
               "did you mean $L1_surnames, without the space?", "g:11:1:", "add ( here"});
  check_fault("$digit = A;\n( $digit- $digit )", {"did you mean $digit?"});
}

BOOST_AUTO_TEST_CASE(the_mended_figure_5_has_the_sentences_of_the_reference) {
  const WordNetwork reference = load_grammar(shared_path("htk-reference/grammar/12-paper-figure5/gram"));
  BOOST_TEST((list_sentences(load_grammar(source_path("grammars/dial.gram")), 5, "g") ==
              list_sentences(reference, 5, "g")));
}

BOOST_AUTO_TEST_CASE(a_fault_shows_its_line_with_a_caret_under_the_character) {
  BOOST_TEST(fault("$a = x;\r\n(\tšupa $b )") == "g:2:8: $b is not defined\n  (\tšupa $b )\n   \t     ^");
  BOOST_TEST(fault("(" + repeat("š{0} ", 5000) + "$b)").size() < 400);
}

BOOST_AUTO_TEST_CASE(reported_syntax_errors_name_the_place_and_the_cause) {
  check_fault(repeat("$v{0} = A;\n", 39) + "$a = A | B\n$b = C;\n( $b )",
              {"g:40:11: missing ;", "$a = A | B"});
  check_fault("$a = A | B\n\n( $a )\n", {"g:1:11: missing ;"});
  BOOST_TEST(!contains(fault("$a = A | B\n( $a )"), "defined"));
  check_fault("( A /* note\n B )", {"g:1:5: this comment is never closed"});
  check_fault("$a = ( A\n$b = B;\n( $a )", {"g:1:6: this ( is never closed"});
  check_fault("( A [ B ]", {"g:1:1: this ( is never closed"});
  check_fault("( A ) )", {"g:1:7: this ) closes nothing"});
  check_fault("( A ) | ( B )", {"g:1:5: this ) ends the grammar"});
  check_fault("( A | | B )", {"g:1:7: expected a word"});
  check_fault("( A% )", {"a value must follow %"});
  check_fault("$a = A; ( $a%1 )", {"g:1:13: % gives a value to the one word"});
  check_fault("$a = A; ( B$a )", {"put a space before the $"});
  check_fault("( TEE@en )", {"three-letter"});
  check_fault("( A ) $a = B;", {"definitions must come before"});
  check_fault("a = A | B;\n( $a )", {"g:1:3:", "$name ="});
  check_fault("# digits\n( A )", {"/* like this */"});
  check_fault("$a = A;", {"no sentences"});
  check_fault("", {"g:1:1:", "no sentences"});
  check_fault("$a = A; $a = $a B; ( $a )", {"g:1:9: this definition uses itself"});
  check_fault("( \\377 )", {"not UTF-8"});
  check_fault("(" + repeat("$v{0} ", 80) + ")", {"$v1 is not", "$v80 is not"});
}

BOOST_AUTO_TEST_CASE(unusual_but_legal_hparse_loads) {
  BOOST_TEST(listing("$a$b = X; ( $a$b [X-RAY] | [A\\-Z] \\... | U.S. # e@ )") ==
             "...\nA-Z ...\nU.S. # e@\nX\nX X-RAY\n");
  BOOST_TEST(listing("\uFEFF\r\n$a =\u00A0x|y ;\r\n\r\n(< a <$a>>)", 2) == "a x\na y\n");
}

BOOST_AUTO_TEST_CASE(grammars_past_the_limits_are_refused) {
  check_fault(std::string(100'000, '('), {"limit of 200"});
  check_fault("$v0 = A;" + repeat("$v{0} = $v{1} $v{1};\n", 40) + "( $v40 )", {"limit of 10 million"});
  check_fault("$v0 = A;" + repeat("$v{0} = $v{1};\n", 50'000) + "( $v50000 )", {"limit of 2000"});
  BOOST_TEST(split_lines(fault("( " + repeat("$v{0} ... ", 1000) + ")")).size() == 100 * 3 + 1);
  BOOST_TEST(listing(std::string(200, '(') + "A" + std::string(200, ')')) == "A\n");
}

BOOST_AUTO_TEST_CASE(reported_large_grammars_stay_linear) {
  const WordNetwork names = parse(compiled("( " + repeat("w{0}%{0} | ", 100'000) + "last )"));
  BOOST_TEST(names.node_count == 2);
  BOOST_TEST(Acceptor(names).accept(parse_sentence("W77777")).value == "77777");
  BOOST_TEST(parse("( { " + repeat("[w{0}] ", 20'000) + "} )").arcs.size() == 20'000);
  BOOST_TEST(parse("( " + repeat("[w{0}] ", 20'000) + ")").arcs.size() == 40'000);
  BOOST_TEST(std::ranges::none_of(parse("( " + repeat("[a{0}] b{0} | ", 1000) + "c )").arcs, has_no_word));
}

BOOST_AUTO_TEST_CASE(alternatives_are_parallel_arcs_in_written_order) {
  const WordNetwork network = parse("$x = C | B; ( sil ( D | $x | ( E | A ) | d ) SENT-END )");
  std::string order;
  for (const WordNetwork::Arc& arc : network.arcs) order += network.words.at(arc.word).spelling;
  BOOST_TEST(order == "DCBEA");
  BOOST_TEST(network.words.size() == 5);
  BOOST_TEST(to_string(network.words[0].place) == "g:1:6");
}

BOOST_AUTO_TEST_CASE(reported_spellings_of_one_word_are_one_word) {
  BOOST_TEST(listing("( šupa | ŠUPA | s\u030Cupa | \\305\\241upa )") == "šupa\n");
}

BOOST_AUTO_TEST_CASE(reported_alternatives_do_not_leak_into_each_other) {
  BOOST_TEST(value("( a b | <one|two> c )", "one a b") == "refused at 1");
  BOOST_TEST(value("( a b | c d )", "a d") == "refused at 1");
  BOOST_TEST(value("( a b | c d )", "a") == "refused at 1");
}

BOOST_AUTO_TEST_CASE(a_value_joins_the_values_or_else_the_printed_words) {
  constexpr Text kGrammar =
      "( {UM%%} ( DIAL < TEE@eng%T | TEE@nso%1 | TWO%2@eng > | CALL [PLEASE%%] Lerato ) )";
  for (const std::string& grammar : {std::string(kGrammar), compiled(kGrammar)}) {
    BOOST_TEST(value(grammar, "sil dial tee@nso two tee SENT-END") == "12T");
    BOOST_TEST(value(grammar, "um um call please lerato@nso") == "CALL Lerato");
    BOOST_TEST(value(grammar, "dial two@nso") == "refused at 1");
  }
}

BOOST_AUTO_TEST_CASE(unprinted_words_may_be_left_out_but_the_path_as_heard_comes_first) {
  BOOST_TEST(value("( < UM%% ER%% > A%1 )", "a") == "1");
  BOOST_TEST(value("( UM%% A%1 | A%2 )", "a") == "2");
  BOOST_TEST(value("( UM%% A%1 | A%2 )", "um a") == "1");
}

BOOST_AUTO_TEST_CASE(a_sentence_network_holds_its_one_sentence) {
  BOOST_TEST(list_sentences(sentence_network(parse_sentence("a b a")), {}, "g") == "a b a\n");
  BOOST_TEST(list_sentences(sentence_network({}), {}, "g") == "\n");
}

BOOST_AUTO_TEST_CASE(reported_slf_keeps_markers_odd_words_and_weights) {
  BOOST_TEST(
      compiled("( SENT-START 'n@nso%1 )") ==
      "VERSION=1.0\nN=7 L=6\nI=0 W=!NULL\nI=1 W=!NULL\nI=2 W=!NULL\nI=3 W=!NULL\nI=4 W=SENT-START\n"
      "#tsebe value=1\nI=5 W=\\'n@nso\nI=6 W=!NULL\nJ=0 S=3 E=0\nJ=1 S=0 E=4\nJ=2 S=4 E=2\nJ=3 S=2 E=5\n"
      "J=4 S=5 E=1\nJ=5 S=1 E=6\n");
  BOOST_TEST(value(compiled("( me\\@nso%\"a\\ b\" )"), "me@nso@eng") == "\"a b\"");
  const Acceptor acceptor(parse(compiled(kTenToOne)));
  BOOST_TEST(acceptor.accept(parse_sentence("yes")).log_weight == static_cast<float>(std::log(10)));
  BOOST_TEST(acceptor.accept(parse_sentence("no")).log_weight == 0);
}

BOOST_AUTO_TEST_CASE(slf_may_use_long_names_quotes_and_named_ends) {
  BOOST_TEST(
      listing(
          "# a lattice\r\nstart=2 end=0\r\nNODES=4\tLINKS=3\r\nI=0 WORD=</s>\r\nI=1 t=0.5 W=\"a b@eng\"\r\n"
          "I=2 W=!ENTER\r\nI=3 W=lost\r\nJ=0 START=2 END=1\r\nJ=1 S=1 E=0 a=-7\r\nJ=2 S=1 E=3") == "a b\n");
}

BOOST_AUTO_TEST_CASE(broken_slf_is_refused) {
  const std::string nodes = "N=3 L=2\nI=0\nI=1 W=a\nI=2\nJ=0 S=0 E=1\n";
  check_fault(nodes, {"g:1:5: 2 links are promised, but the file has 1"});
  check_fault(nodes + "J=1 S=1 E=3", {"g:6:9: there is no node 3"});
  check_fault(nodes + "J=1 S=1", {"both S= and E="});
  check_fault(nodes + "J=1 S=0 E=2", {"one end", "node 1 or node 2"});
  check_fault(nodes + "J=1 S=1 E=2 l=nan", {"g:6:13: this weight"});
  check_fault(nodes + "J=1 S=1 E=2 l=-inf", {"no sentence"});
  check_fault("N=2000000000 L=1\n", {"too short"});
  check_fault("VERSION=1.0\nSUBLAT=a\n", {"sub-lattices"});
  check_fault("N=3 L=3\nI=0\nI=1\nI=2\nJ=0 S=0 E=1\nJ=1 S=1 E=1 l=1\nJ=2 S=1 E=2", {"gains weight"});
}

BOOST_AUTO_TEST_CASE(compaction_and_slf_change_no_sentence_or_weight) {
  std::mt19937 random(1);
  int checked = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    const NetworkDraft draft = random_draft(random);
    if (ways_to_end(draft.graph).words[draft.graph.start] == WaysToEnd::kNoWay) continue;
    const Weights expected = sentence_weights(draft.graph);
    const WordNetwork network = compact(draft, "g");
    check_network(network, expected);
    check_network(parse(write_slf(network)), expected);
    BOOST_REQUIRE(
        Acceptor(network).accept(parse_sentence(SentenceGenerator(draft, trial, "g").next())).accepted);
    ++checked;
  }
  BOOST_TEST(checked > 1500);
}

BOOST_AUTO_TEST_CASE(random_expressions_compile_to_their_sentences_and_generate_only_those) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 500; ++trial) {
    const auto [text, sentences] = random_expression(random, 4);
    const std::string grammar = "( " + text + " )";
    Weights expected;
    for (const std::string& sentence : sentences) expected[sentence] = 0;
    check_network(parse(grammar), expected);
    BOOST_REQUIRE(!value(grammar, generator(grammar, trial).next()).starts_with("refused"));
  }
}

BOOST_AUTO_TEST_CASE(generation_follows_the_weights_or_else_the_written_choices) {
  BOOST_TEST(std::abs(share(kTenToOne, "no") - 1.0 / 11) < 0.02);
  BOOST_TEST(std::abs(share(compiled(kTenToOne), "no") - 1.0 / 11) < 0.02);
  BOOST_TEST(std::abs(share("N=4 L=4\nI=0\nI=1 W=a\nI=2 W=b\nI=3\nJ=0 S=0 E=1\nJ=1 S=0 E=2\nJ=2 S=1 E=3 "
                            "l=-2.197\nJ=3 S=2 E=3",
                            "a") -
                      0.1) < 0.02);
  BOOST_TEST(std::abs(share("$d = A | B | C | D; ( STOP | $d $d | [ E ] F )", "STOP") - 1.0 / 3) < 0.03);
}

BOOST_AUTO_TEST_CASE(generation_ends_however_heavy_a_loop_is) {
  constexpr Text kLoop = "N=3 L=3\nI=0\nI=1 W={}\nI=2\nJ=0 S=0 E=1\nJ=1 S=1 E=1\nJ=2 S=1 E=2 l=-999";
  BOOST_TEST(split_words(generator(fmt::format(kLoop, "a")).next()).size() == SentenceGenerator::kFreeWords);
  BOOST_TEST(generator(fmt::format(kLoop, "sil")).next().empty());
}

BOOST_AUTO_TEST_CASE(listing_refuses_only_what_is_really_too_long) {
  BOOST_TEST(contains(error_of([] { listing("( <A> )"); }), "never end"));
  BOOST_TEST(contains(error_of([] { listing("( <A|B|C|D|E|F|G|H> )", 20); }), "a smaller --max-words"));
  BOOST_TEST(split_lines(listing("( " + repeat("[A] ", 60) + ")")).size() == 61);
}

BOOST_AUTO_TEST_CASE(a_drawing_keeps_words_as_text) {
  BOOST_TEST(contains(draw_network(parse(R"(( a"\] | \\N | &lt\; ))")), R"([label="a\"]\n\\N\n&amp;lt;"])"));
  BOOST_TEST(contains(draw_network(parse("( " + repeat("w{0} | ", 99) + "z )")), "w30\\n(and 70 more)"));
  BOOST_TEST(contains(draw_network(parse("( " + repeat("š", 9000) + " )")), '"' + repeat("š", 100) + "…\""));
}
