// Long recordings, shards, failed writes and the installed library, as a user meets them.
#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <csignal>
#include <set>

#include "audio/audio.h"
#include "base/text.h"
#include "cli/must.h"
#include "corpus/manifest.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

const std::string kFunctions = R"(set -e
  say() {
    out=$1; shift
    for digit; do sox /usr/share/asterisk/sounds/en_US_f_Allison/digits/$digit.wav -t s16 - pad 0 ${pause:-1}; done |
      sox -t s16 -r 8k -c 1 - $out
  }
  values() { tsebe decode -j 1 -g digits.gram --reject 0 "$@" | sed 's/.*= //' | xargs; }
  )";

// A folder with digits.gram, and `say FILE DIGIT...`, which follows each digit by $pause seconds of silence.
struct Calls : Scratch {
  Calls() { write("digits.gram", "( < ONE%1 | TWO%2 | THREE%3 | FOUR%4 | FIVE%5 | SIX%6 | SEVEN%7 > )"); }

  Outcome attempt(const std::string& commands) const { return run(kFunctions + commands, path()); }

  std::string must(const std::string& commands) const {
    return std::string(trim(must_run(kFunctions + commands, path()).out));
  }
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(segment_keeps_the_sides_of_a_call_apart_for_decode_and_train, Calls) {
  must(R"(say agent.wav 1 2 3; say caller.wav 4 5 6; sox caller.wav late.wav pad 0.3; mkdir out
    sox -M agent.wav late.wav 'a call.wav'; tsebe segment 'a call.wav' -o out/chunks.tsv)");
  BOOST_TEST(must("cd out; cp ../digits.gram .; values chunks.tsv") == "1 4 2 5 3 6");
  const std::vector<Utterance> chunks = read_manifest(*this / "out/chunks.tsv");
  BOOST_TEST(chunks.at(3).id == "a call-2-0002");
  BOOST_TEST(chunks[3].channel == 2);
  must(R"(printf '%s\n' text ONE FOUR TWO FIVE THREE SIX | paste out/chunks.tsv - >out/said.tsv
    tsebe train -j 1 out/said.tsv --acoustic gmm --language eng -o model)");
  BOOST_TEST(must("values -m model out/chunks.tsv") == "1 4 2 5 3 6");
}

BOOST_FIXTURE_TEST_CASE(segment_hears_the_same_in_any_format_and_once_in_a_doubled_channel, Calls) {
  must("say call.wav 7 2 6");
  for (const std::string copy :
       {"-r 44100 -c 2 x.flac", "-e float x.wav", "x.gsm", "-e gsm gsm.wav", "quiet.wav gain -30"})
    BOOST_TEST(must(fmt::format("mkdir -p in; cd in; rm -f *; sox ../call.wav {}; cd ..; tsebe segment in/* "
                                ">chunks.tsv; values chunks.tsv",
                                copy)) == "7 2 6",
               copy);
  BOOST_TEST(must("printf 'audio,start\\ncall.wav,1.5' >part.csv; tsebe segment part.csv >chunks.tsv; values "
                  "chunks.tsv") == "2 6");
}

BOOST_FIXTURE_TEST_CASE(segment_bounds_a_chunk_that_has_no_long_pause_and_cuts_no_word, Calls) {
  must(
      "pause=0 say call.wav 1 2 3 4 5 6 7 1 2 3 4 5 6 7; tsebe segment call.wav --pause 5 --max-seconds 2.5 "
      ">chunks.tsv");
  double end = 0;
  for (const Utterance& chunk : read_manifest(*this / "chunks.tsv")) {
    BOOST_TEST(chunk.start_seconds >= end);
    end = *chunk.end_seconds;
    BOOST_TEST(end - chunk.start_seconds <= 2.5);
  }
  BOOST_TEST(must("values chunks.tsv | tr -d ' '") == "12345671234567");
}

BOOST_FIXTURE_TEST_CASE(segment_names_a_bad_or_silent_recording_and_goes_on, Calls) {
  must(
      "say good.wav 1; sox -n -r 8k hiss.wav synth 2 whitenoise pad 1 1; echo 'audio,channel\ngood.wav,left' "
      ">bad.csv");
  const Outcome outcome = attempt("tsebe segment missing.wav hiss.wav good.wav -o chunks.tsv");
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST(contains(outcome.err, "missing.wav: "));
  BOOST_TEST(contains(outcome.err, "hiss.wav: holds no speech"));
  BOOST_TEST(attempt("tsebe segment missing.wav -o chunks.tsv").status == 1);
  BOOST_TEST(must("values chunks.tsv") == "1");
  BOOST_TEST(contains(attempt("tsebe segment bad.csv").err, "bad.csv:2: the channel \"left\""));
}

BOOST_FIXTURE_TEST_CASE(a_late_span_of_gsm_sounds_as_it_does_in_the_whole, Calls) {
  must("pause=0.2 say call.wav 1 2 3 4 5 6 7; sox call.wav x.gsm; sox call.wav -e gsm x.wav");
  for (const std::string name : {"x.gsm", "x.wav"}) {
    const std::vector<float> whole = read_audio(*this / name).samples;
    const std::vector<float> late = read_audio(*this / name, {.start_seconds = 4.3}).samples;
    BOOST_TEST_REQUIRE(late.size() == whole.size() - 34400);
    double signal = 0, noise = 0;
    for (std::size_t i = 0; i < late.size(); ++i) {
      signal += late[i] * late[i];
      noise += (late[i] - whole[34400 + i]) * (late[i] - whole[34400 + i]);
    }
    BOOST_TEST(noise < 1e-3 * signal, name);
  }
}

BOOST_FIXTURE_TEST_CASE(shards_join_up_to_the_whole_job, Calls) {
  must(R"(say a.wav 1 2; say b.wav 3; tsebe segment a.wav b.wav >chunks.tsv
    printf '%s\n' text ONE TWO THREE | paste chunks.tsv - >said.tsv
    for job in 'decode -g digits.gram chunks.tsv' 'align said.tsv'; do
      tsebe $job -j 1 >whole; test -s whole
      for k in 1 2 3 4; do echo old >part; tsebe $job -j 1 --shard $k/4 -o part; cat part; done | cmp - whole
    done
    tsebe align said.tsv --format textgrid -o grids
    for k in 1 2; do tsebe align said.tsv --format textgrid -o parts --shard $k/2; done; diff -r grids parts)");
  BOOST_TEST(must("tsebe segment a.wav b.wav --shard 2/2 >second.tsv; values second.tsv") == "3");
  for (const std::string bad : {"0/2", "3/2", "1", "1/x"})
    BOOST_TEST(contains(attempt("tsebe segment a.wav --shard " + bad).err, "K from 1 to N"), bad);
}

BOOST_FIXTURE_TEST_CASE(the_manifests_of_shards_join_up_whatever_each_holds, Calls) {
  must(R"(say a.wav 1; say b.wav 2; say c.wav 3; sox c.wav late.wav pad 0.5; sox -M b.wav late.wav both.wav
    for k in 1 2 3; do tsebe segment a.wav both.wav --shard $k/3; done >chunks.tsv
    for k in 1 2 3 4; do tsebe decode -j 1 -g digits.gram --reject 0 chunks.tsv --format manifest --shard $k/4; done >kept.tsv)");
  BOOST_TEST(must("values kept.tsv").starts_with("1 2 3 -"));
}

BOOST_FIXTURE_TEST_CASE(a_pseudo_label_has_the_words_that_results_leave_out, Calls) {
  write("carrier.gram", "( ONE%% ( TWO | THREE ) )");
  must(
      "pause=0 say a.wav 1 2; tsebe decode -j 1 -g carrier.gram --reject 0 a.wav --format manifest -o "
      "kept.tsv");
  BOOST_TEST(must("cut -f 8 kept.tsv") == "text\nONE TWO");
}

BOOST_FIXTURE_TEST_CASE(reported_text_files_give_the_same_however_they_are_saved, Calls) {
  must("say a.wav 1 2; say b.wav 7");
  const std::vector<std::pair<std::string, std::string>> files{
      {"g.gram", "$d = ONE | TWO;\n( < $d > | $names )"},
      {"g.jsgf", "#JSGF V1.0;\npublic <a> = (one | two)+;"},
      {"g.slf", "N=2 L=1\nI=0\nI=1\nJ=0 S=0 E=1 W=SEVEN"},
      {"g.arpa", "\\data\\\nngram 1=3\n\\1-grams:\n-1 <s>\n-1 ONE\n-1 </s>\n\\end\\"},
      {"names.csv", "name,value\nZzz,7"},
      {"my.dict", "zzz s eh v ah n\none w ah n"},
      {"m.csv", "audio,text\na.wav,one two\nb.wav,zzz"},
      {"m.mlf", "#!MLF!#\n\"*/a.lab\"\nONE\nTWO\n.\n\"*/b.lab\"\nZZZ\n."},
      {"m.trn", "one two (a)\nzzz (b)"},
      {"m.ctm", "a 1 0 1 one\nb 1 0 1 zzz"},
      {"config", "SOURCEFORMAT = WAV\nTARGETRATE = 1e5\nTARGETKIND = MFCC"},
      {"pairs.scp", "a.wav a.mfc\nb.wav b.mfc"}};
  const auto output = [&](const std::string& start, const std::string& between, const std::string& end) {
    for (const auto& [name, text] : files)
      write(name, fmt::format("{}{}{}", start, fmt::join(split_lines(text), between), end));
    return must(R"(tsebe decode -j 1 -g g.gram --list names=names.csv -l eng=my.dict m.csv
      for kind in jsgf slf arpa; do tsebe grammar compile g.$kind; done
      tsebe score m.mlf m.trn; tsebe score m.csv m.ctm
      tsebe HCopy -C config -S pairs.scp; cksum a.mfc b.mfc; rm a.mfc b.mfc)");
  };
  const std::string clean = output("", "\n", "\n");
  BOOST_TEST(clean.starts_with("a\tONE TWO\nb\tZzz\t= 7\n"), clean);
  BOOST_TEST(output("\uFEFF", "\r\n", "") == clean);
  BOOST_TEST(output("\n", "\n\n", "\n\n") == clean);
}

// A limit on a file's size stands in for a full disk. Unless its signal is ignored, it kills in mid-write.
BOOST_FIXTURE_TEST_CASE(a_full_disk_or_a_kill_in_mid_write_leaves_the_old_file_and_no_litter, Calls) {
  must(R"(say a.wav 1 2; printf 'audio,languages,text\na.wav,eng,one two\n' >m.csv
    printf 'SOURCEFORMAT=WAV\nTARGETRATE=1e5\nTARGETKIND=MFCC' >config; echo '( ONE TWO )' >g
    tsebe train -j 1 m.csv --plain-mfcc -o model; tsebe convert model -g g -o htk; tsebe HParse g net
    mkdir out; for name in a.TextGrid config dict hmmdefs hmmlist old; do echo old >out/$name; done; cp -r out kept)");
  const bool hides_drafts = close(open(path().c_str(), O_TMPFILE | O_WRONLY, 0600)) == 0;
  for (const std::string command :
       {"train m.csv -o out/old", "train m.csv -o out/new", "decode -m model -g g m.csv -o out/old",
        "align -m model m.csv --format textgrid -o out", "segment a.wav -o out/old",
        "score m.csv m.csv --report out/old", "grammar compile g -o out/old", "convert model -g g -o out",
        "HCopy -C config a.wav out/old", "HParse g out/old",
        "HVite -C htk/config -H htk/hmmdefs -w net -i out/old htk/dict htk/hmmlist a.wav"}) {
    const auto limited = [&](const char* trap) {  // `convert` has room for its first two files
      return must(
          fmt::format("( (ulimit -c 0; ulimit -f {}; {}; exec tsebe {}) || echo status $?) 2>&1 | cat",
                      command.starts_with("convert") ? 2 : 0, trap, command));
    };
    const std::string full = limited("trap '' XFSZ");
    BOOST_TEST((contains(full, "cannot write: File too large") && full.ends_with("status 2")), full);
    BOOST_TEST(attempt("diff -r kept out").status == 0, command);
    BOOST_TEST(limited(":").ends_with("status 153"), command);
    if (!hides_drafts) must("rm out/.tsebe-*.part");
    BOOST_TEST(attempt("diff -r kept out").status == 0, command);
  }
}

// Each signal comes while the program waits for its second recording.
BOOST_FIXTURE_TEST_CASE(a_signal_leaves_the_old_file_and_no_litter, Calls) {
  must(
      R"(say a.wav 1; mkfifo b.wav; printf 'audio,text\na.wav,one\nb.wav,one\n' >m.csv; mkdir out; echo old >out/old)");
  for (const char* command : {"train", "decode -g digits.gram"})
    for (const int signal : {SIGKILL, SIGTERM, SIGINT})
      BOOST_TEST(must(fmt::format(R"(env --default-signal tsebe {} -j 1 m.csv -o out/old &
                                     timeout 100 sh -c "exec 3>b.wav; kill -{} $!"
                                     wait $! || echo $?; ls -A out; cat out/old)",
                                  command, signal)) == fmt::format("{}\nold\nold", 128 + signal));
}

BOOST_FIXTURE_TEST_CASE(output_goes_to_a_descriptor_in_place_and_fails_if_it_is_full, Calls) {
  must("say a.wav 1; echo 'one (a)' >a.trn; echo '( ONE )' >g");
  BOOST_TEST(must(R"(echo first >log; tsebe grammar list g -o /dev/stdout >>log
    tsebe grammar list g -o /dev/fd/3 3>>log; cat log)") == "first\nONE\nONE");
  for (const std::string command : {"decode -g g a.wav", "score a.trn a.trn", "HParse g -", "--help"}) {
    const Outcome outcome = attempt("tsebe " + command + " >/dev/full");
    BOOST_TEST((outcome.status == 2 && contains(outcome.err, "standard output: ")), command);
  }
}

BOOST_FIXTURE_TEST_CASE(each_output_holds_only_its_own_and_goes_where_it_was_asked, Calls) {
  must(R"(say a.wav 1; printf 'audio,text\na.wav,one\nnone.wav,one\n' >m.csv; echo old >old)");
  const std::string decode = "tsebe decode -j 1 -g digits.gram ";
  BOOST_TEST(must(decode + "--reject 0 m.csv -o new --review - >review || cut -f 1 review") == "id\nnone");
  BOOST_TEST(must(decode + "a.wav --format textgrid -o grids/; ls grids") == "a.TextGrid");
  BOOST_TEST(attempt(decode + "m.csv -o old --review /dev/full").status == 2);
  BOOST_TEST(must("cat old") == "old");
  must(
      "head -n 2 m.csv >a.csv; tsebe train -j 1 a.csv -o - >model; test ! -e ./-; tsebe align -m model "
      "a.csv");
}

BOOST_FIXTURE_TEST_CASE(choices_above_one_that_looks_like_a_header_do_not_vanish_unseen, Calls) {
  write("g", "( $menu )");
  const auto listing = [&](const std::string& list) {
    write("menu", list);
    return must("tsebe grammar list g --list menu=menu 2>&1");
  };
  BOOST_TEST(contains(listing("balance\nsurname\ntitle"), "menu:2: this line is taken for a header"));
  BOOST_TEST(listing("\nname\nbalance\nsurname") == "balance\nsurname");
}

BOOST_FIXTURE_TEST_CASE(any_file_name_comes_back_from_a_manifest_and_is_no_formula_or_terminal_code, Calls) {
  must("say a.wav 1; mkdir odd");
  const std::set<std::string> names{"=1+1.wav", "-x.wav",      "@y.wav",     "a\tb\nc.wav", "\"q\".wav",
                                    "b\\s.wav", "caf\xE9.wav", " space.wav", "\033[2J.wav"};
  for (const std::string& name : names) copy(*this / "a.wav", *this / "odd" / name);
  for (const std::string command : {"segment", "decode -g digits.gram --format manifest"}) {
    must("tsebe " + command + " -j 1 odd -o odd/m.tsv");
    BOOST_TEST(attempt(R"(tr '\t' '\n' <odd/m.tsv | grep -E '^"?[-=+@]')").out == "");
    std::set<std::string> found;
    for (const Utterance& each : read_manifest(*this / "odd/m.tsv")) found.insert(each.audio.filename());
    BOOST_TEST(found == names, boost::test_tools::per_element());
  }
  must("tsebe decode -g digits.gram -j 1 odd --format json -o heard; tsebe score odd/m.tsv heard");
  for (const std::string argument : {"'no\033[2J\u009Bne.wav'", "'--no\033[2J\u009Bne'"})
    BOOST_TEST(contains(attempt("tsebe segment a.wav " + argument).err, R"(no\033[2J\302\233ne)"));
}

BOOST_FIXTURE_TEST_CASE(the_manuals_program_builds_against_a_moved_installation, Calls) {
  const std::string manual = read_text(source_path("docs/library.md"));
  const auto block = [&](const std::string& language) {
    const std::size_t start = manual.find('\n', manual.find("```" + language));
    return manual.substr(start, manual.find("```", start) - start);
  };
  write("program/CMakeLists.txt", block("cmake"));
  write("program/listen.cpp", block("cpp"));
  must(R"sh(cmake --install "$(dirname "$(command -v tsebe)")" --prefix "$PWD/staged"; mv staged 'the prefix'
    if grep -r -E '#include <(boost|Eigen|fmt)' 'the prefix/include'; then exit 1; fi
    cmake -S program -B built -G Ninja -DCMAKE_PREFIX_PATH="$PWD/the prefix"; cmake --build built)sh");
  BOOST_TEST(must("pause=0 say call.wav 4 2; sox call.wav -t s16 - pad 0 2 | built/listen") ==
             "FOUR TWO = 42");
}
