// HResults, HCopy, HParse and HSGen, against what HTK gave for the same command lines.
#include <fmt/core.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <set>

#include "audio/audio.h"
#include "base/text.h"
#include "features/htk_features.h"
#include "grammar/load.h"
#include "support/support.h"
#include "support/wav.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

namespace fs = std::filesystem;

Outcome run_linked(const std::string& command, const Path& folder) {
  return run("PATH=$(dirname \"$(command -v tsebe)\")/htk:$PATH; " + command, folder);
}

// Runs each `cmd` of a group in a copy that lacks what HTK wrote, and counts them.
int for_each_case(const Path& group, const auto& check) {
  const Path recorded = shared_path("htk-reference" / group);
  const Scratch scratch;
  run(fmt::format("cp -r {}/. . && chmod -R u+w . && rm */expected*", shell_word(recorded)), scratch.path());
  int count = 0;
  for (const Path& folder : fs::directory_iterator(recorded)) {
    if (!exists(folder / "cmd")) continue;
    const Path copy = scratch / folder.filename();
    BOOST_TEST_CONTEXT(folder) { check(folder, copy, run_linked("sh cmd", copy)); }
    ++count;
  }
  return count;
}

std::string without_date(std::string report) {
  for (const std::string_view before : {"  Date: ", "Analysis at "})
    if (const auto at = report.find(before); at != std::string::npos) report.erase(at + before.size(), 24);
  return report;
}

// The largest difference, in units of what a column allows: 1e-3, plus its step if it was compressed.
double distance(const Matrix& ours, const Matrix& theirs, bool compressed = false) {
  if (ours.rows() != theirs.rows() || ours.columns() != theirs.columns()) return INFINITY;
  double worst = 0;
  for (int c = 0; c < ours.columns(); ++c) {
    std::set<float> values;
    for (int t = 0; t < ours.rows(); ++t) values.insert(theirs[t][c]);
    const double allowed = compressed ? (*values.rbegin() - *values.begin()) / 65534 + 2e-4 : 1e-3;
    for (int t = 0; t < ours.rows(); ++t)
      worst = std::max(worst, std::abs(ours[t][c] - theirs[t][c]) / allowed);
  }
  return worst;
}

using Sentences = std::map<std::string, long>;

// Every sentence of up to `length` words, as written, with its best log probability in hundredths.
Sentences sentences_of(const Path& network, int length) {
  const WordNetwork graph = parse_draft(read_text(network), network).graph;
  std::multimap<int, WordNetwork::Arc> leaving;
  for (const WordNetwork::Arc& arc : graph.arcs) leaving.emplace(arc.from, arc);
  Sentences found;
  const auto walk = [&](const auto& self, int node, const std::string& words, int left, long weight) -> void {
    if (node == graph.end) found[words] = std::max(found.try_emplace(words, weight).first->second, weight);
    for (auto [next, end] = leaving.equal_range(node); next != end; ++next) {
      const auto& [from, to, word, log_weight] = next->second;
      const bool spoken = word != WordNetwork::kNoWord;
      if (left >= spoken)
        self(self, to, spoken ? words + graph.words[word].spelling + ' ' : words, left - spoken,
             weight + std::lround(100 * log_weight));
    }
  };
  walk(walk, graph.start, "", length, 0);
  return found;
}

// HTK's network with the weights of -l: the links that leave a node are equally likely.
std::string with_equal_weights(const std::string& network) {
  std::map<std::string_view, int> links_from;
  for (const std::string_view line : split_lines(network))
    if (line.starts_with("J=")) ++links_from[split_words(line)[1]];
  std::string text;
  for (const std::string_view line : split_lines(network)) {
    text += line;
    if (line.starts_with("J=") && !contains(line, "l="))
      text += fmt::format(" l={:.2f}", -std::log(links_from[split_words(line)[1]]));
    text += '\n';
  }
  return text;
}

Path recorded_features(const Path& name) {
  return shared_path("htk-reference/features" / name / "expected-a-8k.htk");
}

HtkConfig config_of(const Scratch& scratch, const std::string& text) {
  HtkConfig config;
  config.read(scratch.write("config", text));
  return config;
}

}  // namespace

BOOST_AUTO_TEST_CASE(hresults_prints_the_recorded_reports) {
  const std::map<std::string, std::string> differences{
      {"17-word-spotting-u", "-w is not supported"},
      {"29-error-bare-number", "[H=2, D=0, S=0, I=0, N=2]"},
      {"33-error-empty-reference", "[H=1, D=0, S=0, I=1, N=1]"},
      {"36-no-final-newline", "[H=3, D=0, S=0, I=0, N=3]"}};
  const int cases = for_each_case("score", [&](const Path& recorded, const Path&, const Outcome& outcome) {
    if (const auto different = differences.find(recorded.filename()); different != differences.end()) {
      BOOST_TEST(contains(outcome.out + outcome.err, different->second));
      return;
    }
    BOOST_TEST(without_date(outcome.out) == without_date(read_file(recorded / "expected.txt")));
    BOOST_TEST(outcome.status == (exists(recorded / "expected.rc") ? 2 : 0));
  });
  BOOST_TEST(cases >= 36);
}

BOOST_AUTO_TEST_CASE(hresults_scores_other_projects_files_as_htk_did) {
  const Path folder = shared_path("wild/mlf-pairs");
  const std::string table = read_text(folder / "hresults-expected.tsv");
  for (const std::string_view pair : {"ar", "de", "digits", "pizza", "zh"}) {
    for (const std::string_view flags : {"", "-e ??? SENT-START -e ??? SENT-END"}) {
      const std::string report =
          run(fmt::format("set -f; tsebe HResults {0} -I {1}.ref.mlf /dev/null {1}.rec.mlf", flags, pair),
              folder)
              .out;
      const auto lines = split_lines(report);
      BOOST_TEST(contains(
          table, fmt::format("{}\t{}\t{}\t{}", pair, flags.empty() ? "-" : flags, lines.at(5), lines.at(6))));
    }
  }
  for (const Path& file : fs::directory_iterator(shared_path("wild/mlf")))
    BOOST_TEST(contains(run(fmt::format("tsebe HResults -L '*' -X {1} -I {0} /dev/null {0}", shell_word(file),
                                        contains(read_file(file), ".rec\"") ? "rec" : "lab"),
                            folder)
                            .out,
                        "Acc=100.00"),
               file);
}

BOOST_AUTO_TEST_CASE(hresults_finds_references_anywhere_and_names_what_it_leaves_out) {
  const Scratch scratch;
  scratch.write(
      "one.mlf",
      "\uFEFF#!MLF!#\r\n\"*/a.*\"\r\nYES\r\n.\r\n\"*/unheard.ref\"\r\nNO\r\n.\r\n\"*/e.ref\"\r\nNO\r\n.");
  scratch.write("two.mlf", "#!MLF!#\n\"*/s1/b.ref\"\nYES\nsil\nNO\n.\n\"*/b.ref\"\nNO\n.\n");
  scratch.write("rec.mlf", "#!MLF!#\n\"*/a.rec\"\nYES\n.\n\"*/s1/b.rec\"\nYES\n.\n\"*/e.rec\"\n.\n");
  scratch.write("c.ref", "NO\n");
  scratch.write("c.rec", "0 100 NO -1.5\n");
  scratch.write("files", "rec.mlf\r\n\r\n\"c.rec\"");
  const std::string command =
      "tsebe HResults -a CALL -b DIGIT -z none -e none sil -X ref -I one.mlf -I two.mlf";
  const Outcome outcome = run(command + " -S files /dev/null", scratch.path());
  BOOST_TEST(outcome.status == 0);
  BOOST_TEST(contains(outcome.out,
                      "CALL: %Correct=66.67 [H=2, S=1, N=3]\n"
                      "DIGIT: %Corr=75.00, Acc=75.00 [H=3, D=1, S=0, I=0, N=4]\n"));
  BOOST_TEST(contains(outcome.err, "e.rec: the hypothesis is empty"));
  BOOST_TEST(contains(outcome.err, "*/unheard.ref: no hypothesis"));
  BOOST_TEST(contains(run(command + " -p /dev/null rec.mlf", scratch.path()).err, "label list: YES NO"));
}

BOOST_AUTO_TEST_CASE(hcopy_writes_the_recorded_features) {
  int files = 0;
  for_each_case("features", [&](const Path& recorded, const Path& copy, const Outcome& outcome) {
    if (recorded.filename() == "08-plp-0") {
      BOOST_TEST((outcome.status == 2 && contains(outcome.err, "PLP is not supported")));
      return;
    }
    for (const Path& theirs : fs::directory_iterator(recorded)) {
      if (theirs.extension() != ".htk") continue;
      const Path ours = copy / theirs.filename();
      BOOST_TEST(read_file(ours).substr(0, 12) == read_file(theirs).substr(0, 12));
      BOOST_TEST(distance(read_parameter_file(ours).frames, read_parameter_file(theirs).frames,
                          contains(recorded.filename().string(), "compressed")) <= 1);
      ++files;
    }
  });
  BOOST_TEST(files >= 34);
}

BOOST_AUTO_TEST_CASE(htks_own_floats_compress_to_htks_own_bytes) {
  const Scratch scratch;
  write_parameter_file(scratch / "ours", read_parameter_file(recorded_features("01-mfcc-0-d-a")),
                       {.compressed = true, .checksummed = true});
  BOOST_TEST((read_file(scratch / "ours") == read_file(recorded_features("09-compressed-crc"))));
}

BOOST_AUTO_TEST_CASE(a_filter_bank_takes_the_same_c0_as_cepstra) {
  const Scratch scratch;
  const ParameterFile bank =
      read_features(shared_path("htk-reference/features/wav/a-8k.wav"),
                    config_of(scratch, "TARGETKIND=FBANK_0_E\nTARGETRATE=1e5\nWINDOWSIZE=25e4\nNUMCHANS=26"));
  BOOST_TEST((parameter_kind_name(bank.kind) == "FBANK_E_0" && bank.frames.columns() == 28));
  const Matrix cepstra = read_parameter_file(recorded_features("01-mfcc-0-d-a")).frames;
  for (int t = 0; t < cepstra.rows(); ++t) BOOST_TEST(std::abs(bank.frames[t][26] - cepstra[t][12]) < 1e-3);
}

BOOST_AUTO_TEST_CASE(stored_features_convert_to_what_htk_computes_from_audio) {
  const Scratch scratch;
  const auto converted = [&](const Path& name, const std::string& config) {
    return read_features(recorded_features(name), config_of(scratch, config));
  };
  const ParameterFile statics = converted("10-third", "TARGETKIND = MFCC_0");
  BOOST_TEST(statics.frames.columns() == 13);
  write_parameter_file(scratch / "statics", statics);
  const Matrix centred = read_parameter_file(recorded_features("13-mfcc-0-d-a-z")).frames;
  const std::string target =
      "hparm: TargetKind = \"MFCC_0_D_A_Z\"  # as the models\r\nHNET: TARGETKIND = PLP";
  BOOST_TEST(distance(read_features(scratch / "statics", config_of(scratch, target)).frames, centred) <= 1);
  BOOST_TEST(distance(converted("01-mfcc-0-d-a", target).frames, centred) <= 1);
  BOOST_TEST(distance(converted("01-mfcc-0-d-a", "TARGETKIND = MFCC_D_A_Z").frames,
                      converted("02-mfcc-e-d-a-z", "TARGETKIND = MFCC_D_A_Z").frames) <= 1);
  const Matrix suppressed = converted("13-mfcc-0-d-a-z", "TARGETKIND = MFCC_0_N_D_A_Z").frames;
  BOOST_TEST((suppressed.columns() == 38 && suppressed[5][12] == centred[5][13]));
  BOOST_TEST(
      contains(error_of([&] { converted("01-mfcc-0-d-a", "TARGETKIND = MFCC_E"); }), "cannot convert"));
}

BOOST_AUTO_TEST_CASE(every_source_format_gives_the_same_features) {
  const Scratch scratch;
  const std::string wav = shell_word(shared_path("htk-reference/features/wav/a-8k.wav"));
  BOOST_REQUIRE(
      run(fmt::format("sox {0} a.sph && sox {0} a.htk && sox {0} -L a.raw && sox {0} -B b.raw", wav),
          scratch.path())
          .status == 0);
  const Matrix expected = read_parameter_file(recorded_features("11-defaults")).frames;
  for (const auto& [file, format] :
       std::map<std::string, std::string>{{"a.sph", "NIST"},
                                          {"a.htk", "HTK"},
                                          {"a.raw", "NOHEAD\nSOURCERATE=1250"},
                                          {"b.raw", "NOHEAD\nSOURCERATE=1250\nBYTEORDER=NONVAX"}}) {
    const HtkConfig config = config_of(scratch, "TARGETKIND=MFCC\nTARGETRATE=1e5\nSOURCEFORMAT=" + format);
    BOOST_TEST(distance(read_features(scratch / file, config).frames, expected) <= 1, file);
  }
}

BOOST_AUTO_TEST_CASE(configurations_load_survive_writing_or_are_refused_by_name) {
  const Scratch scratch;
  for (const Path& file : fs::directory_iterator(shared_path("wild/config"))) {
    HtkConfig config;
    config.read(file);
    check_feature_settings(config);
    if (base_kind_name(*target_kind(config)) == "PLP") continue;
    FeatureOptions options = feature_options(config);
    options.mfcc.sample_rate = 22050;
    options.mfcc.low_hz = 300;
    BOOST_TEST((feature_options(config_of(scratch, format_htk_config(options))) == options), file);
  }
  for (const std::string line : {"ADDDITHER = 1", "WARPFREQ = 1.1", "SIMPLEDIFFS = T", "CMEANDIR = cmn",
                                 "SOURCEFORMAT = ALIEN", "NUMCHANS = many", "TARGETFORMAT = ESIG"}) {
    scratch.write("config", "SOURCEFORMAT=WAV\nTARGETKIND=MFCC_D\nTARGETRATE=1e5\nDOUBLEFFT=F\n" + line);
    const Outcome outcome = run("tsebe HCopy -C config a.wav a.mfc", scratch.path());
    BOOST_TEST((outcome.status == 2 && contains(outcome.err, "config:5: " + line)), outcome.err);
  }
}

BOOST_AUTO_TEST_CASE(hcopy_carries_on_past_a_bad_file_and_replaces_no_recording) {
  const Scratch scratch;
  fs::copy(shared_path("htk-reference/features/wav/a-8k.wav"), scratch / "a.wav");
  scratch.write("config", "SOURCEFORMAT=WAV\nTARGETKIND=MFCC\nTARGETRATE=1e5");
  scratch.write("bad.wav", "not a recording");
  scratch.write("bad.mfc", "old");
  write_wav(scratch / "b.wav", {std::vector<float>(800), 8000});
  fs::copy(scratch / "b.wav", scratch / "b.sig");
  const Outcome outcome =
      run("tsebe HCopy -C config bad.wav bad.mfc a.wav b.wav b.sig b.sig a.wav a.mfc a.mfc copy.mfc",
          scratch.path());
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST(outcome.err.starts_with("bad.wav: "));
  BOOST_TEST(read_file(scratch / "bad.mfc") == "old");
  for (const char* recording : {"b.wav", "b.sig"})
    BOOST_TEST(read_audio(scratch / recording).samples.size() == 800);
  BOOST_TEST((read_file(scratch / "copy.mfc") == read_file(scratch / "a.mfc")));
  BOOST_TEST(contains(run("tsebe HCopy -C config a.wav config", scratch.path()).err, "replace this input"));
}

BOOST_AUTO_TEST_CASE(reported_case_parts_two_words_for_hresults_but_not_for_score) {
  const Scratch scratch;
  scratch.write("ref.mlf", "#!MLF!#\n\"*/a.lab\"\nšupa\nšupa\n.\n");
  scratch.write("hyp.mlf", "#!MLF!#\n\"*/a.rec\"\n\\305\\241upa\nŠUPA\n.\n");
  BOOST_TEST(
      contains(run("tsebe HResults -I ref.mlf /dev/null hyp.mlf", scratch.path()).out, "[H=1, D=0, S=1"));
  BOOST_TEST(contains(run("tsebe score ref.mlf hyp.mlf", scratch.path()).out, "[H=2, D=0, S=0"));
}

BOOST_AUTO_TEST_CASE(hparse_networks_hold_the_recorded_sentences) {
  const std::map<std::string, std::string> refusals{{"10-external-names-compat", "-c is not supported"},
                                                    {"11-context-loop", "<< >>, are not supported"},
                                                    {"18-error-undefined", "gram:1:6: $b"},
                                                    {"19-error-unbalanced", "gram:1:9: this ["}};
  const int cases =
      for_each_case("grammar", [&](const Path& recorded, const Path& copy, const Outcome& outcome) {
        if (const auto refusal = refusals.find(recorded.filename()); refusal != refusals.end()) {
          BOOST_TEST((outcome.status == 2 && contains(outcome.err, refusal->second)), outcome.err);
          BOOST_TEST(!exists(copy / "expected.slf"));
          return;
        }
        const int length = recorded.filename() == "12-paper-figure5"         ? 5
                           : recorded.filename() == "13-paper-figure5-small" ? 10
                                                                             : 7;
        const Sentences expected = sentences_of(recorded / "expected.slf", length);
        BOOST_TEST((!expected.empty() && sentences_of(copy / "expected.slf", length) == expected));
      });
  BOOST_TEST(cases >= 20);
}

BOOST_AUTO_TEST_CASE(hparse_gives_each_sentence_the_probability_that_htk_does) {
  std::vector<std::tuple<Path, Path, int>> cases{
      {"htk-reference/decode/common/gram", "htk-reference/decode/common/wdnet.lm", 3}};
  for (const std::string name : {"ar", "de-dial", "digits", "pizza", "zh-milk"})
    cases.emplace_back("wild/hparse/" + name + ".gram", "wild/slf/" + name + ".slf",
                       name == "zh-milk" ? 9 : 5);
  for (const std::string name : {"02-optional", "07-nesting", "13-paper-figure5-small", "14-optional-ends",
                                 "15-ambiguous", "17-nullable-loop"})
    cases.emplace_back("htk-reference/grammar/" + name + "/gram",
                       "htk-reference/grammar/" + name + "/expected.slf", 7);
  const Scratch scratch;
  for (const auto& [grammar, network, length] : cases) {
    run(fmt::format("tsebe HParse -l {} ours", shell_word(shared_path(grammar))), scratch.path());
    const Sentences expected =
        sentences_of(scratch.write("theirs", with_equal_weights(read_text(shared_path(network)))), length);
    BOOST_TEST((!expected.empty() && sentences_of(scratch / "ours", length) == expected), grammar);
  }
}

BOOST_AUTO_TEST_CASE(hparse_takes_slips_as_words_and_hsgen_prints_them) {
  const Scratch scratch;
  scratch.write("gram", "\uFEFF( SENT-START [A-Z] ... TEE@nso%1 a@za )");
  scratch.write("dict", "SENT-START [] sil\nA-Z a\n... a\nTEE@nso [1] t e\na@za a\n");
  const Outcome outcome = run_linked("HParse gram net && HSGen net dict | sort -u", scratch.path());
  BOOST_TEST(outcome.out == "... 1 a@za \nA-Z ... 1 a@za \n");
  BOOST_TEST(contains(run_linked("HSGen -l -n 2 net dict", scratch.path()).out, " \n2. "));
  BOOST_TEST(contains(run_linked("HSGen net /dev/null", scratch.path()).err, "A-Z is not in /dev/null"));
}

BOOST_AUTO_TEST_CASE(hsgen_measures_entropy_in_bits_a_word) {
  const Scratch scratch;
  scratch.write("gram", "( ( A | B ) ( A | B | C | D ) )");
  scratch.write("dict", "A a\nA e\nB b\nC c\nD d\nE e\n");
  BOOST_TEST(run_linked("HParse gram net && HSGen -s -q -n 50 net dict", scratch.path()).out ==
             "Number of Nodes = 10 [4 null], Vocab Size = 5\n"
             "Entropy = 1.500000,  Perplexity = 2.828427\n"
             "50 Sentences: average len = 2.0, min=2, max=2\n");
}

BOOST_AUTO_TEST_CASE(every_tool_takes_the_standard_flags_and_refuses_others) {
  const Scratch scratch;
  scratch.write("config", "HNET: TRACE = 1\n");
  for (const std::string tool : {"HCopy", "HParse", "HResults", "HSGen", "HVite"}) {
    const std::string command = tool + " -A -D -V -T 1 -C config -S /dev/null";
    const Outcome outcome = run_linked(command, scratch.path());
    BOOST_TEST((outcome.status == 0 && contains(outcome.out, command) && contains(outcome.out, "HNET")));
    BOOST_TEST(run_linked(tool + " -Y a b", scratch.path()).err.starts_with(tool + ": -Y is not supported"));
    BOOST_TEST(run_linked(tool + " a", scratch.path()).status == 2);
    BOOST_TEST(contains(run("tsebe --help", scratch.path()).out, tool));
  }
}
