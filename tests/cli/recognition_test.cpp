// train, decode and align as a user runs them, on real speech.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "base/text.h"
#include "cli/must.h"

using namespace tsebe;
using namespace tsebe::test;
using Json = nlohmann::json;

namespace {

const std::vector<std::string> kModels{"model", "builtin"};
const std::string kDelete = "PRESS SEVEN TO DELETE THIS MESSAGE";
const std::string kNext = "PRESS SIX TO PLAY THE NEXT MESSAGE";

// A folder with `model`, trained on Debian's digits and voicemail prompts, and two prompts that were held out
// of it: delete.wav and next.wav, listed in test.tsv. All the prompts are under sounds/.
class Prompts : public Scratch {
 public:
  std::string model_used = "model";  // by `results`

  Prompts() {
    must(fmt::format(R"(ln -s /usr/share/asterisk/sounds/en_US_f_Allison sounds
      cp sounds/vm-delete.wav delete.wav; cp sounds/vm-next.wav next.wav; cp {0}/voicemail.gram gram
      {0}/prompts.sh | grep -E '^(id\s|digits/|vm-)' | grep -Ev '^vm-(delete|next)\s' >train.tsv
      tsebe train train.tsv -j 1 -o model)",
                     shell_word(source_path("tests/demo"))));
    write("test.tsv", fmt::format("audio,text\ndelete.wav,{}\nnext.wav,{}\n", kDelete, kNext));
  }

  Outcome attempt(const std::string& command) const { return run(command, path()); }

  std::string must(const std::string& commands) const { return must_run(commands, path()).out; }

  std::vector<Json> results(const std::string& command, int status = 0) const {
    const Outcome outcome = attempt(command + " --format json -m " + model_used);
    BOOST_TEST_REQUIRE(outcome.status == status, command << '\n' << outcome.err);
    std::vector<Json> objects;
    for (const std::string_view line : split_lines(outcome.out)) objects.push_back(Json::parse(line));
    return objects;
  }

  std::string heard(const std::string& grammar, const std::string& arguments) const {
    write("own.gram", grammar);
    return results("tsebe decode -g own.gram " + arguments).at(0).at("text");
  }

  double seconds(const std::string& audio) const { return std::stod(must("soxi -D " + audio)); }

  // The command must stop as a wrong usage does, and its message must hold every part.
  void check_refused(const std::string& command, const std::vector<std::string>& parts) const {
    const Outcome outcome = attempt(command);
    BOOST_TEST((outcome.status == 2 && outcome.out.empty()), command << " gave " << outcome.status);
    for (const std::string& part : parts)
      BOOST_TEST(contains(outcome.err, part), part << " in " << outcome.err);
  }
};

void check_shifted(const Json& words, const Json& original, double seconds) {
  BOOST_TEST_REQUIRE((!original.empty() && words.size() == original.size()));
  for (std::size_t i = 0; i < words.size(); ++i)
    for (const char* edge : {"start", "end"})
      BOOST_TEST(
          std::abs(words[i].at(edge).get<double>() - original[i].at(edge).get<double>() - seconds) < 0.025,
          words[i] << " against " << original[i]);
}

}  // namespace

BOOST_FIXTURE_TEST_CASE(threads_change_neither_the_model_nor_the_results, Prompts) {
  must("tsebe train train.tsv -j 2 -o again && cmp model again");
  for (const std::string command : {"tsebe decode -g gram", "tsebe align"}) {
    const std::string line = command + " -m model train.tsv --format json -j ";
    const std::string one = attempt(line + "1").out;
    BOOST_TEST(split_lines(one).size() == split_lines(read_file(*this / "train.tsv")).size() - 1);
    BOOST_TEST((attempt(line + "2").out == one), command);
  }
}

BOOST_FIXTURE_TEST_CASE(reported_any_rate_encoding_or_level_gives_the_same_words, Prompts) {
  must(R"(mkdir all; cd all; cp ../delete.wav plain.wav
    make() { sox -R -V1 plain.wav "$@"; }
    make -r 16k 16k.wav; make -r 44.1k -c 2 stereo.wav; make -b 24 24-bit.wav; make -e float float.wav
    make -e mu-law mu-law.wav; make -e a-law a-law.wav; make -e gsm gsm.wav; make lossless.flac
    make -D zeros.wav pad 0.5 0.5; make quiet.wav gain -30; make clipped.wav gain 15
    make -D long.wav pad 0 9; head -c $(wc -c <plain.wav) long.wav >overstated.wav; rm long.wav)");
  for (const std::string& each : kModels) {
    model_used = each;
    const std::vector<Json> all = results("tsebe decode -g gram all");
    BOOST_TEST(all.size() == 13);
    for (const Json& result : all)
      BOOST_TEST((result["text"] == kDelete && result["value"] == "7"), each << result);
  }
}

BOOST_FIXTURE_TEST_CASE(reported_silence_is_no_input_and_a_scrap_of_speech_says_why_it_is_no_match, Prompts) {
  must(R"(sox -D -n -r 8k -b 16 zeros.wav trim 0 2; sox -R -n -r 8k -b 16 hiss.wav synth 2 whitenoise gain -60
    sox delete.wav scrap.wav trim 0.1 0.1)");
  write("ten.gram", "( ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN )");
  for (const std::string& each : kModels) {
    model_used = each;
    const std::vector<Json> all = results("tsebe decode -g ten.gram zeros.wav hiss.wav scrap.wav");
    BOOST_TEST_REQUIRE(all.size() == 3);
    BOOST_TEST((all[0]["status"] == "no-input" && all[1]["status"] == "no-input"), all[0] << all[1]);
    BOOST_TEST((all[2]["status"] == "no-match" && all[2]["text"].get<std::string>().empty()), all[2]);
    BOOST_TEST(contains(all[2].value("reason", ""), "0.10 s"), all[2]);
  }
}

BOOST_FIXTURE_TEST_CASE(reported_noise_music_and_other_words_are_refused_unless_the_threshold_is_zero,
                        Prompts) {
  must(R"(mkdir odd; cp sounds/vm-goodbye.wav sounds/vm-password.wav odd; cd odd
    make() { sox -R -n -r 8k -b 16 "$@" gain -10 pad 0.4 0.4 dither -p 10; }
    make burst.wav synth 0.3 whitenoise; make music.wav synth 0.4 pluck C4 pluck E4 pluck G4 remix - repeat 3
    sox -R -n -r 8k -b 16 hiss.wav synth 2 whitenoise gain -60)");
  const std::string decode = "tsebe decode odd -g " + shell_word(source_path("grammars/digits.gram"));
  for (const std::string& each : kModels) {
    model_used = each;
    const std::vector<Json> refused = results(decode);
    const std::vector<Json> taken = results(decode + " --reject 0");
    BOOST_TEST_REQUIRE((refused.size() == 5 && taken.size() == 5));
    for (std::size_t i = 0; i < taken.size(); ++i) BOOST_TEST_CONTEXT(each << refused[i] << taken[i]) {
        BOOST_TEST((refused[i]["status"] == "no-match" || refused[i]["status"] == "no-input"));
        BOOST_TEST((refused[i]["text"].get<std::string>().empty() && refused[i]["words"].empty()));
        BOOST_TEST((taken[i]["status"] == "match" && taken[i]["confidence"] < 0.5));
        if (refused[i]["status"] == "no-match")
          BOOST_TEST(refused[i]["alternatives"].at(0)["text"] == taken[i]["text"]);
      }
  }
}

// Each has a pitch, and is about as long as "ee".
BOOST_FIXTURE_TEST_CASE(reported_a_beep_or_a_note_is_no_answer, Prompts) {
  must(R"(mkdir tones; cd tones
    make() { sox -R -V1 -n -r 8k -b 16 "$@" gain -10 pad 0.3 0.3 dither -p 10; }
    for hz in 220 330 425 494 1000 2100; do
      make beep$hz.wav synth 0.4 sine $hz
      for voice in sine square sawtooth; do make $voice$hz.wav synth 0.5 $voice $hz fade 0.02 0.5 0.3; done
    done)");
  for (const std::string& each : kModels) {
    model_used = each;
    const std::vector<Json> all = results("tsebe decode -g builtin:boolean tones");
    BOOST_TEST(all.size() == 24);
    for (const Json& result : all) BOOST_TEST(result["status"] != "match", each << result);
  }
}

BOOST_FIXTURE_TEST_CASE(a_threshold_applies_to_the_confidence_that_is_shown, Prompts) {
  const std::string decode = "tsebe decode -g gram delete.wav";
  const Json result = results(decode).at(0);
  const double confidence = result.at("confidence");
  BOOST_TEST(confidence > 0.5);
  for (const Json& word : result["words"]) BOOST_TEST(word["confidence"] >= confidence);
  BOOST_TEST(results(fmt::format("{} --reject {}", decode, confidence - 1e-4)).at(0) == result);
  const Json refused = results(fmt::format("{} --reject {}", decode, confidence + 1e-4)).at(0);
  BOOST_TEST((refused["status"] == "no-match" && refused["alternatives"].at(0)["value"] == "7"), refused);
  for (const std::string option : {"--reject 1.5", "--reject -1", "--reject nan", "--nbest 0"})
    check_refused(fmt::format("{} -m model {}", decode, option), {option.substr(0, option.find(' '))});
}

BOOST_FIXTURE_TEST_CASE(alternatives_differ_and_their_confidences_fall_and_sum_to_at_most_one, Prompts) {
  const std::string decode = "tsebe decode -g gram delete.wav --beam 1000";
  Json result = results(decode + " --nbest 5").at(0);
  BOOST_TEST(result["alternatives"].size() == 4);
  std::set<Json> texts{result["text"]};
  double last = result["confidence"];
  double sum = last;
  for (const Json& other : result["alternatives"]) {
    BOOST_TEST((texts.insert(other["text"]).second && other["confidence"] <= last), other);
    sum += last = other["confidence"];
  }
  BOOST_TEST(sum < 1.001);
  result["alternatives"].clear();
  BOOST_TEST(result == results(decode).at(0));
}

BOOST_FIXTURE_TEST_CASE(a_homophone_raises_doubt_only_if_it_changes_the_value, Prompts) {
  const auto confidence = [&](const std::string& grammar) -> double {
    write("own.gram", grammar);
    return results("tsebe decode -g own.gram sounds/digits/8.wav --reject 0").at(0).at("confidence");
  };
  const double alone = confidence("( EIGHT | NINE )");
  BOOST_TEST(alone > 0.8);
  BOOST_TEST(confidence("( EIGHT | ATE | NINE )") == alone / 2, boost::test_tools::tolerance(0.05));
  BOOST_TEST(confidence("( < EIGHT | ATE | NINE > )") > 0.7);
  BOOST_TEST(confidence("( EIGHT%8 | ATE%8 | NINE%9 )") == alone, boost::test_tools::tolerance(0.05));
  BOOST_TEST(confidence("( EIGHT%8 | ATE%food | NINE%9 )") < 0.6);
}

BOOST_FIXTURE_TEST_CASE(namesakes_and_sound_alikes_share_a_match_by_their_weights, Prompts) {
  must("sox sounds/digits/8.wav sounds/digits/4.wav name.wav");
  write("names.gram", "( $names )");
  const auto result = [&](const std::string& list, const std::string& options) {
    write("staff.csv", list);
    return results("tsebe decode -g names.gram --list names=staff.csv name.wav " + options).at(0);
  };
  const std::string list = "name,value,weight\nNine One,1,1\nEight Four,2,1\n";
  const Json alone = result(list, "");
  BOOST_TEST(alone["alternatives"].empty());
  const double whole = alone["confidence"];

  for (const char* options : {"--reject 0.6", "--reject 0.6 --nbest 2"}) {
    const Json shared = result(list + "Eight Four,3,4\nAte Fore,4,2\nEight Fore,5,1\n", options);
    BOOST_TEST((shared["status"] == "match" && shared["value"] == "3"), shared);
    BOOST_TEST(shared["confidence"].get<double>() == whole / 2, boost::test_tools::tolerance(0.05));
    const Json& others = shared["alternatives"];
    BOOST_TEST_REQUIRE(others.size() == 3, shared);
    BOOST_TEST((others[0]["text"] == "Ate Fore" && others[0]["value"] == "4"));
    BOOST_TEST(others[0]["confidence"].get<double>() == whole / 4, boost::test_tools::tolerance(0.05));
    BOOST_TEST(others[2]["confidence"].get<double>() == whole / 8, boost::test_tools::tolerance(0.05));
  }
  BOOST_TEST(result("Eight Four\nNine One\nAte Four\n", "")["alternatives"].size() == 1);
}

BOOST_FIXTURE_TEST_CASE(reported_the_search_keeps_to_the_grammar_and_reaches_its_end, Prompts) {
  must("sox sounds/digits/1.wav sounds/digits/4.wav mixed.wav");
  BOOST_TEST(heard("( ( ONE | THREE ) ( TWO | FOUR ) )", "mixed.wav") == "ONE FOUR");
  const std::string forced = heard("( ONE TWO | THREE FOUR )", "mixed.wav");
  BOOST_TEST((forced == "ONE TWO" || forced == "THREE FOUR" || forced.empty()), forced);

  BOOST_TEST(heard("( " + kDelete + " )", "delete.wav --beam 8") == kDelete);  // only a retry gets there
  const std::vector<Json> narrow = results("tsebe decode -g gram test.tsv --beam 1");
  BOOST_TEST(narrow.size() == 2);
  for (const Json& result : narrow)
    BOOST_TEST((result["status"] == "match" || contains(result.value("reason", ""), "beam")), result);
}

BOOST_FIXTURE_TEST_CASE(reported_words_with_unseen_triphones_are_recognised_and_digits_have_values, Prompts) {
  BOOST_TEST(attempt("cut -f 4 train.tsv | grep -E 'zulu|foxtrot|whiskey|quebec'").status == 1);
  for (const std::string word : {"zulu", "foxtrot", "whiskey", "quebec"})
    BOOST_TEST(heard("( zulu | foxtrot | whiskey | quebec | seven | message )",
                     fmt::format("sounds/phonetic/{}_p.wav", word[0])) == word);

  must("sox sounds/digits/0.wav sounds/digits/8.wav sounds/digits/2.wav sounds/digits/2.wav code.wav");
  const std::string digits = shell_word(source_path("grammars/digits.gram"));
  BOOST_TEST(results("tsebe decode code.wav -g " + digits).at(0)["value"] == "0822");
}

BOOST_FIXTURE_TEST_CASE(reported_a_users_dictionary_is_read_as_meant, Prompts) {
  // The spellings give no hint of the sounds, which are those of "third" and "seven".
  write("english.dict", "zzz T 3: d\n'n s E v @ n\naaa m E s I dZ\n");
  const std::string grammar = "( aaa | 'n | zzz )";
  BOOST_TEST(heard(grammar, "-l eng=english.dict sounds/digits/h-3.wav") == "zzz");
  BOOST_TEST(heard(grammar, "-l eng=english.dict sounds/digits/7.wav") == "'n");

  write("own.dict", "two 2 9\n'n 3: 9 2\n");
  write("own.tsv", "audio,text\nsounds/digits/2.wav,two\nsounds/digits/7.wav,'n\n");
  must("tsebe train own.tsv -l own.dict -o model");
  const Json word = results("tsebe align own.tsv").at(1).at("words").at(0);
  std::string phones;
  for (const Json& phone : word.at("phones")) phones += " " + phone.at("phone").get<std::string>();
  BOOST_TEST(word.at("word").get<std::string>() + phones == "'n 3: 9 2");
}

BOOST_FIXTURE_TEST_CASE(reported_one_error_lists_every_word_that_cannot_be_pronounced, Prompts) {
  write("odd.gram", "( ONE |\n41 |\n42 |\n43 |\n44 |\n45 )");
  write("odd.tsv", "audio,text\ndelete.wav,41\nnext.wav,42\ndelete.wav,43\nnext.wav,44\nnext.wav,one 45\n");
  for (const auto& [command, file] : {std::pair("tsebe decode -m model delete.wav -g odd.gram", "odd.gram"),
                                      std::pair("tsebe train odd.tsv -o odd.model", "odd.tsv")}) {
    std::vector<std::string> parts;
    for (int line = 2; line <= 6; ++line)
      parts.insert(parts.end(), {fmt::format("{}:{}:", file, line), std::to_string(39 + line)});
    check_refused(command, parts);
  }
}

BOOST_FIXTURE_TEST_CASE(reported_training_ends_and_names_the_utterances_that_it_could_not_use, Prompts) {
  write("junk.wav", "not audio");
  write("bad.tsv",
        "id,audio,languages,text\nunreadable,junk.wav,eng,one\nabsent,nowhere.wav,eng,two\n"
        "mistaken,sounds/conf-getpin.wav,eng,friends and family goodbye\n");
  const Outcome outcome = attempt("rm model; tsebe train train.tsv bad.tsv -o model");
  BOOST_TEST(outcome.status == 1);
  for (const char* part : {"bad.tsv:2: unreadable", "bad.tsv:3: absent", "bad.tsv:4: mistaken"})
    BOOST_TEST(contains(outcome.err, part), part << " in " << outcome.err);
  BOOST_TEST(results("tsebe decode -g gram delete.wav").at(0)["text"] == kDelete);
}

BOOST_FIXTURE_TEST_CASE(training_names_repeats_and_unpronounceable_words_and_goes_on_without_them, Prompts) {
  write("bad.tsv",
        "id,audio,languages,text\nyear,delete.wav,eng,since 2010\nagain,next.wav,eng,2010 or 7 or 2010\n");
  const Outcome outcome =
      attempt("head -n 2 train.tsv >part.tsv; tsebe train bad.tsv train.tsv part.tsv -o other");
  BOOST_TEST(outcome.status == 1);
  for (const char* part : {"bad.tsv:2: year was not used: nothing can pronounce 2010",
                           "bad.tsv:3: again was not used: nothing can pronounce 2010",
                           "nothing can pronounce 7", "part.tsv:2: ", "it repeats train.tsv:2"})
    BOOST_TEST(outcome.err.find(part) < outcome.err.find("reading"), part << " in " << outcome.err);
  must("cmp model other");
  check_refused("tsebe train train.tsv ./train.tsv -o other", {"./train.tsv: it is given twice"});
}

BOOST_FIXTURE_TEST_CASE(a_bad_recording_stops_no_batch_and_is_counted, Prompts) {
  write("junk.wav", "not audio");
  write("some.tsv", fmt::format("audio,text\njunk.wav,press one\ndelete.wav,{}\nnowhere.wav,two\n", kDelete));
  const Outcome outcome = attempt("tsebe decode -m model -g gram some.tsv");
  BOOST_TEST(
      (outcome.status == 1 && contains(outcome.err, "junk.wav") && contains(outcome.err, "nowhere.wav")));
  BOOST_TEST(contains(outcome.out, "[H=1, S=2, N=3]"), outcome.out);
  BOOST_TEST(contains(outcome.out, "[H=6, D=3, S=0, I=0, N=9]"), outcome.out);
  for (const std::string command : {"tsebe decode -g gram", "tsebe align"}) {
    std::string statuses;
    for (const Json& result : results(command + " some.tsv", 1))
      statuses += result["status"].get<std::string>() + ' ';
    BOOST_TEST(statuses == "error match error ");
  }
}

BOOST_FIXTURE_TEST_CASE(a_failed_run_names_the_cause_and_leaves_the_old_output_whole, Prompts) {
  const std::string model = read_file(*this / "model");
  std::string damaged = model;
  damaged[damaged.size() / 2] ^= 1;
  write("damaged", damaged);
  write("cut", model.substr(0, model.size() - 1));
  write("newer", std::string(model).replace(8, 1, "c"));
  write("empty", "");
  write("old", "yesterday's results");
  write("broken.gram", "( ONE | ");
  write("lost.tsv", "audio,text\nnowhere.wav,one\n");
  for (const auto& [file, cause] :
       {std::pair("damaged", "checksum"), std::pair("cut", "cut short"), std::pair("newer", "version 99"),
        std::pair("empty", "not a Tsebe model"), std::pair("next.wav", "not a Tsebe model"),
        std::pair("none", "No such file")})
    for (const char* command : {"decode -g gram", "align"})
      check_refused(fmt::format("tsebe {} test.tsv -o old -m {}", command, file),
                    {file + std::string(": "), cause});
  check_refused("tsebe decode -m model -g broken.gram test.tsv -o old", {"broken.gram:1:"});
  check_refused("tsebe decode -m model test.tsv -o old", {"--grammar"});
  check_refused("tsebe decode -m model -g gram test.tsv -o old --format pdf", {"pdf"});
  BOOST_TEST(read_file(*this / "old") == "yesterday's results");

  check_refused("tsebe train lost.tsv -o model", {"lost.tsv:2:", "nowhere.wav"});
  BOOST_TEST((read_file(*this / "model") == model));
}

BOOST_FIXTURE_TEST_CASE(no_output_replaces_an_input, Prompts) {
  write("my.dict", "press p r eh s\n");
  must("mkdir kept; cp model gram my.dict delete.wav test.tsv kept");
  for (const std::string command : {"tsebe decode -m model -g gram", "tsebe align -m model", "tsebe train"})
    for (const std::string input : {"test.tsv", "delete.wav", "my.dict", "model", "gram"}) {
      if ((input == "model" || input == "gram") && !contains(command, input)) continue;
      const std::string line = fmt::format("{} -l eng=my.dict test.tsv -o {}", command, input);
      BOOST_TEST(attempt(line).status == 2, line);
      BOOST_TEST(attempt(fmt::format("cmp kept/{0} {0} || ! cp kept/{0} .", input)).status == 0, line);
    }
}

BOOST_FIXTURE_TEST_CASE(aligned_words_lie_where_they_were_spoken_and_phones_tile_them, Prompts) {
  must(R"(for key in 3 8 5; do sox -D sounds/digits/$key.wav $key.wav silence 1 0.01 1% reverse \
      silence 1 0.01 1% reverse; done
    sox -R -n -r 8k -b 16 gap.wav synth 0.4 whitenoise gain -70
    sox gap.wav 3.wav gap.wav 8.wav gap.wav 5.wav gap.wav keys.wav; sox -D keys.wav late.wav pad 0.5)");
  write("keys.tsv", "audio,text\nkeys.wav,three eight five\nlate.wav,three eight five\n");
  const std::vector<Json> all = results("tsebe align keys.tsv");
  double spoken = 0;
  for (int i = 0; const char* part : {"3.wav", "8.wav", "5.wav"}) {
    const Json& word = all.at(0).at("words").at(i++);
    BOOST_TEST(std::abs(word["start"].get<double>() - (spoken += 0.4)) < 0.1, word << " at " << spoken);
    BOOST_TEST(std::abs(word["end"].get<double>() - (spoken += seconds(part))) < 0.1,
               word << " to " << spoken);
    Json time = word["start"];
    for (const Json& phone : word.at("phones")) {
      BOOST_TEST((phone["start"] == time && phone["end"] > time), word);
      time = phone["end"];
    }
    BOOST_TEST(time == word["end"]);
  }
  check_shifted(all.at(1)["words"], all[0]["words"], 0.5);

  write("long.tsv", fmt::format("audio,text\n8.wav,{} {}", kDelete, kNext));
  BOOST_TEST(results("tsebe align long.tsv", 1).at(0)["status"] == "no-match");
}

BOOST_FIXTURE_TEST_CASE(a_segment_is_heard_alone_and_timed_from_the_start_of_its_file, Prompts) {
  must("sox delete.wav next.wav both.wav");
  const double join = seconds("delete.wav");
  write("parts.tsv",
        fmt::format("audio,start,end,text\nboth.wav,0,{0},{1}\nboth.wav,{0},,{2}\n", join, kDelete, kNext));
  for (const std::string command : {"tsebe decode -g gram", "tsebe align"}) {
    const std::vector<Json> parts = results(command + " parts.tsv");
    const std::vector<Json> files = results(command + " test.tsv");
    BOOST_TEST((parts.at(0)["text"] == kDelete && parts.at(1)["text"] == kNext), parts[0] << parts[1]);
    check_shifted(parts[0]["words"], files.at(0)["words"], 0);
    check_shifted(parts[1]["words"], files.at(1)["words"], join);
  }
}

BOOST_FIXTURE_TEST_CASE(every_format_holds_the_words_and_only_text_is_mixed_with_the_report, Prompts) {
  const std::string report = "[H=13, D=0, S=0, I=0, N=13]";
  const std::string decode = "tsebe decode -m model -g gram test.tsv";
  BOOST_TEST(must(decode).starts_with(fmt::format("delete\t{}\t= 7\nnext\t{}\t= 6\n---", kDelete, kNext)));
  for (const std::string format : {"text", "json", "mlf", "trn", "ctm"}) {
    const std::string option = " --format " + format;
    BOOST_TEST(contains(must(decode + option), report) == (format == "text"), format);
    BOOST_TEST(contains(must(decode + option + " -o heard"), report), format);
    must("tsebe align -m model test.tsv -o aligned" + option);
    for (const std::string file : {"heard", "aligned"})
      BOOST_TEST(contains(must("tsebe score test.tsv " + file), report), format << ' ' << file);
  }

  check_refused(decode + " --format textgrid", {"-o"});
  must("tsebe align -m model test.tsv --format textgrid -o grids");
  const std::string grid = read_file(*this / "grids/next.TextGrid");
  for (const char* part : {R"(name = "words")", R"(text = "PLAY")", R"(name = "phones")", R"(text = "ey")"})
    BOOST_TEST(contains(grid, part), part);
  BOOST_TEST(
      contains(must("tsebe decode -m model -g gram delete.wav --format textgrid"), R"(text = "DELETE")"));
}

BOOST_FIXTURE_TEST_CASE(pseudo_labels_can_be_trained_on_and_the_doubtful_are_set_apart, Prompts) {
  must("mkdir out; sox -n -r 8000 quiet.wav trim 0 1");
  const Outcome outcome = attempt(
      "tsebe decode -m model -g gram delete.wav quiet.wav next.wav lost.wav --format manifest -o "
      "out/kept.tsv "
      "--review doubtful.tsv");
  BOOST_TEST((outcome.status == 1 && contains(outcome.err, "Labelled 2 of 4")), outcome.err);
  BOOST_TEST(
      must("cut -f 1,2,8 out/kept.tsv") ==
      fmt::format("id\taudio\ttext\ndelete\t../delete.wav\t{}\nnext\t../next.wav\t{}\n", kDelete, kNext));
  BOOST_TEST(must("cut -f 2,11 doubtful.tsv") == "audio\tstatus\nquiet.wav\tno-input\nlost.wav\terror\n");
  BOOST_TEST(
      contains(attempt("tsebe train out/kept.tsv --from model -j 1 -o adapted").err, "Trained on 2 of 2"));
}

BOOST_AUTO_TEST_CASE(word_error_on_an4_is_at_most_11_per_cent) {
  const std::string corpus = shell_word(shared_path("corpora/an4"));
  const Scratch scratch;
  const Outcome outcome =
      run(fmt::format("tsebe train {0}/train.tsv -o model && tsebe decode -m model -g {1} {0}/test.tsv "
                      "--format trn | tsebe score {0}/test.tsv /dev/stdin --same O=OH --format json",
                      corpus, shell_word(shared_path("htk-reference/decode/common/gram"))),
          scratch.path());
  BOOST_TEST_REQUIRE(outcome.status == 0, outcome.err);
  const Json score = Json::parse(outcome.out);
  BOOST_TEST(score.at("words") == 773);
  BOOST_TEST(score.at("wer").get<double>() <= 11.0);
}
