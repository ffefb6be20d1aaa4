#include "scoring/score.h"

#include <boost/test/unit_test.hpp>
#include <numeric>
#include <random>

#include "base/text.h"
#include "corpus/manifest.h"
#include "corpus/transcript_files.h"
#include "scoring/agreement.h"
#include "scoring/breakdown.h"
#include "scoring/mixing.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;
using Strings = std::vector<std::string>;

namespace {

int plain_edit_distance(const std::vector<int>& a, const std::vector<int>& b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const int token : a) {
    const std::vector<int> above = row;
    ++row[0];
    for (std::size_t j = 1; j < row.size(); ++j)
      row[j] = std::min({above[j - 1] + (token != b[j - 1]), above[j] + 1, row[j - 1] + 1});
  }
  return row.back();
}

std::string report_on(const Path& reference, const Path& hypothesis) {
  const auto references = read_transcripts(reference);
  const auto hypotheses = read_transcripts(hypothesis);
  std::vector<UtterancePair> pairs = pair_by_id(references, hypotheses).pairs;
  // HResults leaves these out.
  std::erase_if(pairs, [](const UtterancePair& pair) { return !pair.hypothesis; });
  return format_report(score(pairs, SameWords()));
}

std::vector<Utterance> rows(const std::string& text) { return parse_manifest("id,text\n" + text, "m"); }

std::string json_of(const std::string& reference, const std::string& hypothesis, const Strings& split = {}) {
  return format_json({error_rates(pair_by_id(rows("u," + reference), rows("u," + hypothesis)), SameWords(),
                                  Costs::kHtk, split)});
}

std::string shown(const FigureRow& row) {
  std::string text;
  for (const Figure& figure : row) text += ' ' + figure.name + '=' + to_string(figure);
  return text.substr(1);
}

std::string column(const Figures& figures, const char* table, const char* name) {
  std::string text;
  for (const FigureRow& row : std::ranges::find(figures.tables, table, &FigureTable::name)->rows)
    text += ' ' + to_string(*std::ranges::find(row, name, &Figure::name));
  return text.substr(1);
}

}  // namespace

BOOST_AUTO_TEST_CASE(words_line_up_as_in_hresults) {
  // Every word of these cases is one letter, so each column of a printed alignment is two bytes wide.
  for (const char* name : {"12-ties", "14-not-levenshtein", "27-random-2000"}) {
    const std::string expected = read_text(shared_path("htk-reference/score") / name / "expected.txt");
    const auto lines = split_lines(expected);
    int compared = 0;
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
      if (!lines[i].starts_with(" LAB: ")) continue;
      std::vector<int> reference;
      std::vector<int> hypothesis;
      std::vector<Edit> edits;
      for (std::size_t column = 6; column < lines[i].size(); column += 2) {
        const char said = lines[i][column];
        const char heard = lines[i + 1][column];
        if (said != ' ') reference.push_back(said);
        if (heard != ' ') hypothesis.push_back(heard);
        const Edit paired = said == heard ? Edit::kHit : Edit::kSubstitution;
        edits.push_back(said == ' ' ? Edit::kInsertion : heard == ' ' ? Edit::kDeletion : paired);
      }
      BOOST_TEST((align_words(reference, hypothesis) == edits), lines[i]);
      ++compared;
    }
    BOOST_TEST(compared >= 12);
  }
}

BOOST_AUTO_TEST_CASE(the_report_is_that_of_hresults) {
  for (const char* name : {"01-default", "12-ties", "14-not-levenshtein", "16-nbest-default",
                           "25-digits-apostrophes", "27-random-2000", "28-rounding", "31-crlf"}) {
    const Path folder = shared_path("htk-reference/score") / name;
    const std::string report = report_on(folder / "ref.mlf", folder / "rec.mlf");
    const std::string expected = read_text(folder / "expected.txt");
    BOOST_TEST((contains(report, "SENT: ") && contains(report, "WORD: ")), name);
    for (const std::string_view line : split_lines(report))
      BOOST_TEST(contains(expected, line), name << ": " << line);
  }
}

BOOST_AUTO_TEST_CASE(label_files_from_other_projects_score_as_in_hresults) {
  const Path folder = shared_path("wild/mlf-pairs");
  const std::string expected = read_text(folder / "hresults-expected.tsv");
  for (const std::string name : {"ar", "de", "digits", "pizza", "zh"}) {
    const std::string report = report_on(folder / (name + ".ref.mlf"), folder / (name + ".rec.mlf"));
    const auto lines = split_lines(report);
    BOOST_TEST(contains(expected, (name + "\t-\t").append(lines[1]).append("\t").append(lines[2])), report);
  }
}

BOOST_AUTO_TEST_CASE(the_bit_vector_distance_equals_the_plain_one) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto draw = [&] {
      std::vector<int> tokens(random() % 200);
      for (int& token : tokens) token = random() % (1 + trial % 7);
      return tokens;
    };
    const auto a = draw();
    const auto b = draw();
    BOOST_TEST(edit_distance(a, b) == plain_edit_distance(a, b));
  }
}

BOOST_AUTO_TEST_CASE(same_words_chain_in_any_order) {
  Strings rules{"nul=Zero", "o=OH", "oh=ZERO", "uh=sil"};
  do {
    const SameWords same(rules);
    BOOST_TEST((same.key("O") == same.key("NUL") && same.key("O") != same.key("ONE")));
    BOOST_TEST(same.key("UH").empty());
  } while (std::next_permutation(rules.begin(), rules.end()));
  for (const char* rule : {"O", "O=", "=", "A B=C"})
    BOOST_TEST(contains(error_of([&] { SameWords(Strings{rule}); }), "--same takes"));
}

BOOST_AUTO_TEST_CASE(ids_pair_loosely_only_where_nothing_else_could_be_meant) {
  const auto references = rows("lab/U1\nu2\na/1\nb/1\nX\nx\n3\n");
  const auto hypotheses = rows("rec/u1\nu2.wav\nout/b/1\n1\nx\nc/3\nd/3\n");
  const Pairing pairing = pair_by_id(references, hypotheses);
  Strings answers;
  for (const UtterancePair& pair : pairing.pairs)
    answers.push_back(pair.hypothesis ? pair.hypothesis->id : "");
  BOOST_TEST((answers == Strings{"rec/u1", "u2.wav", "", "out/b/1", "", "x", ""}));
  BOOST_TEST(pairing.unreferenced.size() == 3);
}

BOOST_AUTO_TEST_CASE(results_in_memory_are_scored_against_the_transcripts_there_are) {
  std::vector<Utterance> utterances = rows("a,Dr. O\nb,one two\nc\n");
  utterances[2].transcript.reset();
  const Hypothesis words{{{"DR."}, {"OH"}}};
  const std::vector<Result> results{{.best = words}, {.status = Status::kError}, {.best = words}};
  Tally tally;
  for (const int i : {0, 1, 2}) tally += score(utterances[i], results[i], SameWords(Strings{"O=OH"}));
  BOOST_TEST((tally.sentences == 2 && tally.hits == 2 && tally.deletions == 2 && tally.errors() == 2));
}

BOOST_AUTO_TEST_CASE(rates_equal_those_worked_by_hand) {
  // One of 2 words, of 5 characters (šu, a space, pa) and of 2 mixed units.
  BOOST_TEST(contains(json_of("ŠU PA", "su pa"), R"("wer":50.0,"cer":20.0,"mer":50.0)"));
  // One of 2 words; one of 8 characters; one of the 4 units 我, 要, call and 你.
  BOOST_TEST(contains(json_of("我要 call你", "我要 call他"), R"("wer":50.0,"cer":12.5,"mer":25.0)"));
  BOOST_TEST(contains(json_of("", "a"), R"("insertions":1,"wer":null,"cer":null,"mer":null)"));
}

BOOST_AUTO_TEST_CASE(an_utterance_over_the_limit_is_refused_by_its_line) {
  std::string words;
  for (std::size_t i = 0; i <= kMaxAlignedWords; ++i) words += "a ";
  BOOST_TEST(contains(error_of([&] { json_of(words, "a"); }), "m:2: 20001 words"));
}

BOOST_AUTO_TEST_CASE(the_mixed_error_rate_splits_chosen_languages_and_scripts) {
  // One of the 5 units d, u, m, a and call; the hypothesis's own tag decides only for "dumo".
  BOOST_TEST(contains(json_of("duma@nso call@eng", "dumo@nso call@nso", {"nso"}), R"("mer":20.0)"));
  // One of the 4 units م, ل, ك and call.
  BOOST_TEST(contains(json_of("ملك call", "ملح call", {"arab"}), R"("mer":25.0)"));
  BOOST_TEST(contains(error_of([] { json_of("a", "a", {"klingon"}); }), "--split takes"));
}

BOOST_AUTO_TEST_CASE(events_are_not_words) {
  BOOST_TEST(json_of("[noise] one [a door slams] two", "one <unk> two [ Laugh ]") ==
             json_of("one two", "one two"));
}

BOOST_AUTO_TEST_CASE(counts_equal_those_of_sclite_on_random_pairs) {
  std::mt19937 random(8);
  const Scratch scratch;
  for (const char* side : {"ref", "hyp"}) {
    std::string text;
    for (int i = 0; i < 1000; ++i) {
      for (int words = random() % 20; words > 0; --words)
        text += {static_cast<char>('a' + random() % (2 + i % 5)), ' '};
      text += "(s_" + std::to_string(i) + ")\n";
    }
    scratch.write(side, text);
  }
  const Outcome sclite =
      run("sctk sclite -r ref trn -h hyp trn -i spu_id -o pra stdout | grep ^Scores", scratch.path());
  const auto expected = split_lines(sclite.out);
  BOOST_REQUIRE_MESSAGE(expected.size() == 1000, sclite.err);
  const auto references = read_transcripts(scratch / "ref");
  const auto hypotheses = read_transcripts(scratch / "hyp");
  const auto aligned = align_pairs(pair_by_id(references, hypotheses).pairs, SameWords(), Costs::kSclite);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    std::string line = "Scores: (#C #S #D #I)";
    const Tally& tally = aligned[i].tally;
    for (const auto count : {tally.hits, tally.substitutions, tally.deletions, tally.insertions})
      line += ' ' + std::to_string(count);
    BOOST_TEST(line == expected[i]);
  }
}

BOOST_AUTO_TEST_CASE(mixing_measures_equal_those_worked_by_hand) {
  // CMI: a, 100 (2/2 + 3/2) / 5 = 50; b, 0; c, 0; d, 100 (1/2 + 1/2) / 4 = 25.
  // CESAR: a has LF = 2/3 and 2 of 5 words foreign; c has LF = 0; d has LF = 1/2 and 1 of 4.
  // So Pr = (2/3 + 1/2) / 4 = 0.29167, and Br = (4/15 + 1/8) / 4 = 0.09792.
  const auto corpus = parse_manifest(
      "id,languages,text\na,nso eng nso nso mix,ke [noise] call ya go phonela\nb,nso,ee aowa\nc,eng,yes\n"
      "d,nso nso und nso eng,ke nyaka 20 tša airtime\n",
      "m");
  const Figures figures = measure_mixing(corpus);
  BOOST_TEST(shown(figures.summary) ==
             "utterances=4 words=12 switch_points=4 cmi=18.75 pmix=0.0833 cesar=0.1948 reference=nso "
             "cmr_utterances=0.7500 cmr_words=0.3333 without_language=1");
  BOOST_TEST(column(figures, "by_cmi", "utterances") == "2 0 1 0 1");
  BOOST_TEST(column(figures, "by_language", "stretches") == "3 1 4");
  BOOST_TEST(column(figures, "switches", "count") == "1 2 1");
  // Br alone, against English: (2/3 × 4/5 + 1/2 × 3/4) / 4.
  BOOST_TEST(contains(shown(measure_mixing(corpus, {"eng", 0}).summary), "cesar=0.2271"));
  BOOST_TEST((cmi_band(0) == 0 && cmi_band(15) == 1 && cmi_band(15.1) == 2 && cmi_band(45) == 3 &&
              cmi_band(99) == 4));
}

BOOST_AUTO_TEST_CASE(kappas_equal_those_worked_by_hand) {
  const std::string text =
      "id,text,languages,languages b,languages c\n"
      "u,a b c d e,nso nso nso eng eng,nso nso eng eng mix,nso eng eng eng nso\n";
  std::vector<Labelling> labellings;
  for (const std::string& name : label_columns(text))
    labellings.push_back({name, parse_manifest(text, "m", name)});
  const Figures figures = measure_agreement(labellings);
  // Cohen: (3/5 − 10/25) / (15/25); (2/5 − 12/25) / (13/25); (3/5 − 10/25) / (15/25).
  BOOST_TEST(column(figures, "cohen_kappa", "kappa") == "0.3333 -0.1538 0.3333");
  // Fleiss: 8 of 15 pairs agree, and chance is (7² + 7² + 1²) / 15², so (120 − 99) / (225 − 99).
  BOOST_TEST(shown(figures.summary) == "fleiss_kappa=0.1667 without_majority=1");
  BOOST_TEST(format_manifest(majority_labels(labellings), "") ==
             "id\tlanguages\ttext\nu\tnso nso eng eng eng\ta b c d e\n");
}

BOOST_AUTO_TEST_CASE(errors_are_broken_down_as_by_hand) {
  const auto references = parse_manifest(
      "id,speaker,languages,text\na,x,nso nso nso eng,ke a nyaka airtime\nb,y,eng,thank you\nc,y,nso,ee\n",
      "m");
  const auto hypotheses = rows("a,ke@nso a@eng nyaka@nso uh@eng time@eng\nb,thank@eng you@eng\n");
  const Figures figures =
      break_down(align_pairs(pair_by_id(references, hypotheses).pairs, SameWords(), Costs::kHtk));
  BOOST_TEST(column(figures, "by_language", "wer") == "66.67 25.00");
  BOOST_TEST(column(figures, "by_speaker", "wer") == "50.00 33.33");
  BOOST_TEST(column(figures, "by_cmi", "wer") == "33.33 - 50.00 - -");
  BOOST_TEST(column(figures, "by_switch", "wer") == "0.00 200.00 20.00");
  BOOST_TEST(column(figures, "confusions", "said") == " airtime ee");
  BOOST_TEST(column(figures, "labels", "accuracy") == "83.33 80.00 33.33 33.33");
  BOOST_TEST(column(figures, "labels_by_language", "f_measure") == "0.8571 0.8000");
}

BOOST_AUTO_TEST_CASE(intervals_and_paired_tests_agree_with_the_binomial) {
  const auto wrong_in = [](int count) {
    std::string text;
    for (int i = 0; i < 400; ++i) text += std::to_string(i) + (i < count ? ",no\n" : ",yes\n");
    return rows(text);
  };
  const auto references = wrong_in(0);
  const auto first = wrong_in(80);
  const auto second = wrong_in(85);
  const auto align = [&](const auto& heard) {
    return align_pairs(pair_by_id(references, heard).pairs, SameWords(), Costs::kHtk);
  };
  const auto number = [](const FigureRow& row, const char* name) {
    return std::get<double>(std::ranges::find(row, name, &Figure::name)->value);
  };
  // 20% ± 1.96 √(0.2 × 0.8 / 400).
  const FigureRow interval = break_down(align(first)).summary;
  BOOST_TEST(std::abs(number(interval, "wer_low") - 16.1) < 0.6);
  BOOST_TEST(std::abs(number(interval, "wer_high") - 23.9) < 0.6);
  // Five utterances differ, all one way: 2 / 2⁵.
  const FigureRow test = compare_systems(align(first), align(second), "second");
  BOOST_TEST(std::abs(number(test, "p_value") - 0.0625) < 0.01);
  BOOST_TEST((number(test, "difference") == -1.25 && number(test, "difference_high") < 0));
  BOOST_TEST(number(compare_systems(align(first), align(first), "same"), "p_value") == 1);
}
