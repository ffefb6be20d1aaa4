#include <boost/test/unit_test.hpp>

#include "base/text.h"
#include "corpus/inputs.h"
#include "corpus/manifest.h"
#include "corpus/mlf.h"
#include "corpus/result_formats.h"
#include "corpus/textgrid.h"
#include "corpus/transcript.h"
#include "corpus/transcript_files.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

std::string spelled(const std::vector<TranscriptWord>& words) {
  std::string text;
  for (const auto& [spelling, language, seconds] : words)
    text.append(text.empty() ? "" : " ")
        .append(spelling)
        .append(language.empty() ? "" : "/")
        .append(language);
  return text;
}

std::string ids_of(const std::vector<Utterance>& utterances) {
  std::string text;
  for (const Utterance& utterance : utterances) text.append(text.empty() ? "" : " ").append(utterance.id);
  return text;
}

// Word i lasts from second i to second i + 1, after `start`.
Result heard(const std::string& id, std::string_view words, double start = 0) {
  Result result{.id = id, .audio = id + ".wav", .end_seconds = start};
  for (const std::string_view word : split_words(words))
    result.best.words.push_back({std::string(word), "nso", result.end_seconds++, result.end_seconds});
  return result;
}

Result aligned() {
  Result result = heard("a", "GO");
  result.best.words[0].phones = {{"x", 0, 0.25}, {"9", 0.25, 1}};
  return result;
}

Result refused() {
  return {.id = "r",
          .audio = "r\xE9.wav",
          .status = Status::kNoMatch,
          .reason = "too\nfaint (0.2)",
          .alternatives = {heard("", "EE").best}};
}

}  // namespace

BOOST_AUTO_TEST_CASE(punctuation_around_a_word_is_not_part_of_it) {
  BOOST_TEST(spelled(parse_transcript("“Hello, world.” - (Yes?!) 'good day', TEE@NSO.")) ==
             "Hello world Yes good day TEE/nso");
  for (const char* text : {"'n O'Neil X-RAY U.S. TWIGS' 3.5", "[noise] <s> a@b.com 7 1,000 <a,b> !SIL"})
    BOOST_TEST(spelled(parse_transcript(text)) == text);
  BOOST_TEST(spelled(parse_transcript("yes,no 'eya;aowa,' tee@nso,two...ok?'n—**bye**")) ==
             "yes no eya aowa tee/nso two ok 'n bye");
}

BOOST_AUTO_TEST_CASE(a_manifest_gives_paths_times_and_languages) {
  const auto utterances = parse_manifest(
      "Calls\n\nAudio;Text;Languages;Start;End;Speaker\n"
      "wav\\a.wav;Dial, TEE@nso;ENG;0,5;2,25;s1\n/b.wav;ke a leboga sir;nso nso nso eng\nc.wav\n",
      "corpus/m.csv");
  BOOST_REQUIRE(ids_of(utterances) == "a b c");
  BOOST_TEST(utterances[0].audio == "corpus/wav/a.wav");
  BOOST_TEST((utterances[0].start_seconds == 0.5 && utterances[0].end_seconds == 2.25));
  BOOST_TEST(utterances[0].speaker == "s1");
  BOOST_TEST(spelled(*utterances[0].transcript) == "Dial/eng TEE/nso");
  BOOST_TEST(utterances[1].audio == "/b.wav");
  BOOST_TEST(spelled(*utterances[1].transcript) == "ke/nso a/nso leboga/nso sir/eng");
  BOOST_TEST((utterances[2].transcript.value().empty() && utterances[2].place.line == 6));
  BOOST_TEST(!parse_manifest("audio\na.wav", "m")[0].transcript);
}

BOOST_AUTO_TEST_CASE(a_call_list_keeps_its_own_headings) {
  std::string said;
  const auto utterances = parse_manifest(
      "Call report;;;\r\nFile Name;Start Time;Language;Channel;Transcript;Gender\r\n"
      "a.wav;10:15;en-ZA;2.0;yes,no;F\r\nTotal;;;1\r\n",
      "m", "languages", [&](const std::string& note) { said += note + '\n'; });
  BOOST_REQUIRE(ids_of(utterances) == "a");
  BOOST_TEST(spelled(*utterances[0].transcript) == "yes/eng no/eng");
  BOOST_TEST((utterances[0].channel == 2 && utterances[0].start_seconds == 0));
  BOOST_TEST(split_lines(said).size() == 2);
  BOOST_TEST(contains(said, "m:2: the column \"start time\" is ignored; name it \"start\""));
  BOOST_TEST(contains(said, "m:4: this row is taken for a total"));
}

BOOST_AUTO_TEST_CASE(words_keep_their_times_however_they_are_punctuated) {
  const auto words = *parse_transcripts("u 1 0 2 yes,no\nu 1 2 1 -\nu 1 3 3 [door\nu 1 6 4 slams]\n", "f",
                                        Detail::kLanguagesAndTimes)[0]
                          .transcript;
  BOOST_REQUIRE(spelled(words) == "yes no [door] [slams]");
  BOOST_TEST(
      (words[0].seconds == 1 && words[1].seconds == 1 && words[2].seconds == 3 && words[3].seconds == 4));
  BOOST_TEST(ids_of(parse_transcripts("{\"id\":7,\"text\":\"a\"}\n{\"id\":8,\"text\":\"\"}", "f")) == "7 8");
}

BOOST_AUTO_TEST_CASE(all_the_faults_of_a_manifest_come_at_once) {
  const std::string message = error_of([] {
    parse_manifest(
        "id,text,languages,start,end\na,x,Sepedi\nb,x y z,eng nso\nc,x,,nan\nd,x,,2,1\na,x\n,x\ne,,,,,x\n",
        "m");
  });
  for (const char* fault :
       {"m:2: \"Sepedi\" is no language code", "m:3: 2 languages for 3 words", "m:4: the start \"nan\"",
        "m:5: the end, 1,", "m:6: the id \"a\" is also on line 2", "m:7: the row names no", "m:8: 6 cells"})
    BOOST_TEST(contains(message, fault), fault);
  BOOST_TEST(contains(error_of([] { parse_manifest("clip,words\na,b\n", "m"); }), "needs a header"));
}

BOOST_AUTO_TEST_CASE(default_ids_that_collide_grow_until_they_differ) {
  const auto utterances = parse_manifest(
      "audio,start,id\nw/a/1.wav\nw/b/"
      "1.wav\nc.wav,0\nc.wav,2.5\nd.wav\nd.flac\ne.wav\ne.wav\nf.wav\ng.wav,,f\n",
      "m");
  BOOST_TEST(ids_of(utterances) == "a/1 b/1 c@0 c@2.5 d.wav d.flac e e~2 f~2 f");
}

BOOST_AUTO_TEST_CASE(inputs_are_files_folders_and_manifests) {
  const Scratch scratch;
  std::filesystem::create_directories(scratch / "in/deep");
  for (const char* name : {"in/b.WAV", "in/a.flac", "in/deep/a.flac", "in/notes.txt", "in/._b.wav"})
    scratch.write(name, "");
  const std::vector inputs{scratch / "gone.wav", scratch / "in", scratch.write("list", "audio\nm.wav\n")};
  BOOST_TEST(ids_of(read_inputs(inputs)) == "gone a b deep/a m");

  std::filesystem::create_directory(scratch / "empty");
  const std::vector unusable{scratch / "empty", scratch.write("text.tsv", "id\ttext\na\tb\n")};
  const std::string message = error_of([&] { read_inputs(unusable); });
  BOOST_TEST((contains(message, "empty: no audio files") &&
              contains(message, "text.tsv: the manifest names no audio")));
}

BOOST_AUTO_TEST_CASE(label_files_from_hvite_are_written_back_unchanged) {
  for (const char* name : {"01-mono1-all", "06-mono8-align", "09-mono1-align-states"}) {
    const std::string text = read_text(shared_path("htk-reference/decode") / name / "expected.mlf");
    std::string written = format_header(ResultFormat::kMlf);
    for (const MlfEntry& entry : parse_mlf(text, name)) written += format_mlf_entry(entry);
    BOOST_TEST((written == text), name);
  }
}

BOOST_AUTO_TEST_CASE(a_number_is_a_word_where_a_word_must_be) {
  const auto entries =
      parse_mlf("#!MLF!#\r\n\"*/a.lab\"\r\n7\r\n7 -3.5\r\n0 10 7\r\n0 10 7 -3.5\r\n'n\r\n.", "m");
  BOOST_TEST(format_mlf_entry(entries.at(0)) ==
             "\"*/a.lab\"\n\"7\"\n\"7\" -3.500000\n0 10 \"7\"\n0 10 \"7\" -3.500000\n\\'n\n.\n");
}

BOOST_AUTO_TEST_CASE(each_format_shows_a_match_a_refusal_and_an_alignment) {
  Result match = heard("m", "PEDI");
  match.best.value = "2";
  match.best.confidence = match.best.words[0].confidence = 0.875;
  const auto all = [&](const char* name) {
    std::string text = format_header(parse_result_format(name));
    for (const Result& result : {match, refused(), aligned()})
      text += format_result(parse_result_format(name), result);
    return text;
  };
  BOOST_TEST(all("text") ==
             "m\tPEDI\t= 2\nr\t\tno-match: too\\012faint (0.2)\n\tperhaps: EE\n"
             "a\tGO\n\t0.00\t1.00\tGO\n\t0.00\t0.25\t\tx\n\t0.25\t1.00\t\t9\n");
  BOOST_TEST(all("trn") == "PEDI (m)\n(r)\nGO (a)\n");
  BOOST_TEST(all("ctm") == "m 1 0.000 1.000 PEDI 0.8750\n;; r no-match\na 1 0.000 1.000 GO\n");
  BOOST_TEST(all("mlf") ==
             "#!MLF!#\n\"*/m.rec\"\n0 10000000 PEDI\n.\n\"*/r.rec\"\n.\n"
             "\"*/a.rec\"\n0 2500000 x GO\n2500000 10000000 \"9\"\n.\n");
  const std::string json = all("json");
  BOOST_TEST(json.starts_with(
      R"({"id":"m","audio":"m.wav","status":"match","text":"PEDI","value":"2","confidence":0.875,"words":)"
      R"([{"word":"PEDI","language":"nso","start":0.0,"end":1.0,"confidence":0.875}],"alternatives":[],)"
      R"("language":"nso","stretches":[{"language":"nso","start":0.0,"end":1.0}]})"
      "\n"
      R"j({"id":"r","audio":"r�.wav","status":"no-match","reason":"too\nfaint (0.2)","text":"","value":"",)j"
      R"("confidence":null,"words":[],"alternatives":[{"text":"EE",)"));
  BOOST_TEST(contains(json, R"("phones":[{"phone":"x","start":0.0,"end":0.25},)"));
}

BOOST_AUTO_TEST_CASE(awkward_ids_and_words_come_back_from_every_format) {
  const std::vector<Result> results{heard("call (1)", "1 2 3 4"),
                                    heard("a/b.c", "ŠUPA 'n a\"b x\\1 U.S."),
                                    heard(";;\"x\"\t\\305", "{ /// INF"),
                                    heard("audio", ""),
                                    refused(),
                                    aligned()};
  const Scratch scratch;
  for (const char* name : {"text", "json", "mlf", "trn", "ctm"}) {
    // Each alone too, since content tells the format.
    for (std::size_t first = 0; first <= results.size(); ++first) {
      const auto some = first < results.size() ? std::span(results).subspan(first, 1) : std::span(results);
      std::string text = format_header(parse_result_format(name));
      for (const Result& result : some) text += format_result(parse_result_format(name), result);
      const auto utterances = read_transcripts(scratch.write(name, text));
      BOOST_REQUIRE_MESSAGE(utterances.size() == some.size(), text);
      for (std::size_t i = 0; i < some.size(); ++i) {
        BOOST_TEST(utterances[i].id == some[i].id);
        BOOST_TEST(spelled(*utterances[i].transcript) == to_string(some[i].best));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(a_broken_transcript_file_is_refused_with_its_line) {
  const Scratch scratch;
  for (const auto& [text, fault] : std::vector<std::pair<const char*, const char*>>{
           {"a (1)\nb\nc (3)\n", "f:2: a line of a trn"},
           {"a (1)\nb (1)\n", "f:2: the id \"1\" is also on line 1"},
           {"u 1 0 1 a\nu 1 x 1 b\n", "f:2: a line of a ctm"},
           {"{\"id\":\"a\",\"text\":\"\"}\n{\"id\":\"b\",\"te", "f:2: expected a JSON object"},
           {"#!MLF!#\n\"*/a.lab\"\nA\n\"*/b.lab\"\n.\n", "f:4: a line with \".\" must end"},
           {"#!MLF!#\n\"*/a.lab\"\nA\n.\nB\n.\n", "f:5: expected a file name"},
           {"#!MLF!#\n\"*/a.lab\"\nA B\n.\n", "f:2: \"A\" shares its line"},
           {"#!MLF!#\n\"*\" -> \"labels\"\n", "f:2: searching folders"},
           {"audio\tspeaker\na.wav\ts\n", "no \"text\" column"},
           {"just some words\n", "not an MLF"}})
    BOOST_TEST(
        contains(error_of([&, content = text] { read_transcripts(scratch.write("f", content)); }), fault),
        fault);
}

BOOST_AUTO_TEST_CASE(a_textgrid_covers_its_recording_without_gaps) {
  Result result = heard("a", "\"GO\"", 1);
  result.end_seconds = 2.5;
  BOOST_TEST(format_result(ResultFormat::kTextGrid, result) == R"(File type = "ooTextFile"
Object class = "TextGrid"

xmin = 0
xmax = 2.5
tiers? <exists>
size = 1
item []:
    item [1]:
        class = "IntervalTier"
        name = "words"
        xmin = 0
        xmax = 2.5
        intervals: size = 3
        intervals [1]:
            xmin = 0
            xmax = 1
            text = ""
        intervals [2]:
            xmin = 1
            xmax = 2
            text = """GO"""
        intervals [3]:
            xmin = 2
            xmax = 2.5
            text = ""
)");
}

BOOST_AUTO_TEST_CASE(each_recording_gets_one_textgrid) {
  const std::vector results{heard("a", "LATE", 5), aligned(), heard("a", "OVERLAP", 0.5), heard("x/1", "X"),
                            heard("y/1", "Y")};
  BOOST_TEST(contains(error_of([&] { format_textgrid(results); }), "one recording"));
  const Scratch scratch;
  std::vector<Utterance> utterances(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) utterances[i].audio = results[i].audio;
  TextGridFolder folder(scratch / "grids", utterances);
  for (const Result& result : results) folder.add(result);
  const std::string grid = read_text(scratch / "grids/a.TextGrid");
  std::size_t at = 0;
  for (const char* part : {"\"words\"", "GO", "LATE", "\"phones\"", "\"9\"", "\"words 2\"", "OVERLAP"})
    BOOST_TEST((at = grid.find(part, at)) != std::string::npos, part);
  BOOST_TEST(contains(read_text(scratch / "grids/x/1.TextGrid"), "\"X\""));
  BOOST_TEST(contains(read_text(scratch / "grids/y/1.TextGrid"), "\"Y\""));
}
