// Live calls, made of Debian's telephone prompts on a slightly noisy line.
#include "recognizer/session.h"

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <numbers>
#include <random>

#include "audio/audio.h"
#include "corpus/result_formats.h"
#include "grammar/load.h"
#include "model/model_file.h"
#include "recognizer/recordings.h"
#include "recognizer/search_plan.h"
#include "support/support.h"
#include "support/targets.h"
#include "support/wav.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using Kind = TurnEvent::Kind;
using Events = std::vector<TurnEvent>;

constexpr std::string_view kFour = "$d $d $d $d";
constexpr std::string_view kLoop = "< $d >";

std::string with_digits(std::string_view sentence) {
  return fmt::format("$d = ONE%1 | TWO%2 | THREE%3 | FOUR%4 | FIVE%5 | SIX%6 | SEVEN%7 | NINE%9; ( {} )",
                     sentence);
}

std::shared_ptr<const Interpreter> interpreter(std::string_view sentence) {
  static const auto engine = load_engine();
  if (sentence.starts_with("builtin:")) return std::make_shared<Interpreter>(engine, load_grammar(sentence));
  return std::make_shared<Interpreter>(engine, parse_grammar(with_digits(sentence), "grammar"));
}

Recognizer grammar(std::string_view sentence) { return Recognizer(interpreter(sentence)); }

struct Line {
  int rate = 8000;
  float hiss = 10;  // its standard deviation
  float hum = 0;
  std::vector<float> sound;

  double seconds() const { return 1.0 * sound.size() / rate; }

  Line& pause(double seconds) {
    sound.resize(sound.size() + std::lround(seconds * rate));
    return *this;
  }

  // Without the prompt's own silences.
  Line& word(const std::string& name) {
    const auto said =
        read_audio("/usr/share/asterisk/sounds/en_US_f_Allison/" + name + ".wav", {rate}).samples;
    const auto is_loud = [](float sample) { return std::abs(sample) > 200; };
    sound.insert(sound.end(), std::ranges::find_if(said, is_loud),
                 std::find_if(said.rbegin(), said.rend(), is_loud).base());
    return *this;
  }

  // A space is a pause between groups.
  Line& say(std::string_view digits) {
    for (const char digit : digits)
      digit == ' ' ? pause(0.9) : pause(0.05).word(std::string("digits/") + digit);
    return *this;
  }

  Line& add(double seconds, const std::function<float(double turn)>& wave) {
    for (int i = 0; i < seconds * rate; ++i) sound.push_back(wave(2 * std::numbers::pi * i / rate));
    return *this;
  }

  std::vector<std::int16_t> samples() const {
    std::mt19937 random(1);
    std::normal_distribution<float> noise;
    std::vector<std::int16_t> samples(sound.size());
    for (std::size_t i = 0; i < sound.size(); ++i) {
      const double turn = 2 * std::numbers::pi * i / rate;
      const double mains = hum * (std::sin(50 * turn) + std::sin(150 * turn) / 3);
      samples[i] = std::clamp(sound[i] + hiss * noise(random) + mains, -32768.0, 32767.0);
    }
    return samples;
  }
};

Events only(Kind kind, Events events) {
  std::erase_if(events, [&](const TurnEvent& event) { return event.kind != kind; });
  return events;
}

TurnEvent first_end(const Events& events) {
  const Events ends = only(Kind::kEnd, events);
  BOOST_TEST_REQUIRE(!ends.empty());
  return ends[0];
}

TurnEvent first_turn(std::string_view sentence, const Line& line, const TurnOptions& options = {}) {
  return first_end(Session(grammar(sentence), line.rate, options).push(line.samples()));
}

std::string outcome(const TurnEvent& end) {
  return fmt::format("{} {}", to_string(end.cause), end.result.best.value);
}

std::string json(Result result) {
  result.id.clear();
  result.audio.clear();
  return format_result(ResultFormat::kJson, result);
}

Events press(Session& session, std::string_view keys) {
  Events events;
  for (const char key : keys) std::ranges::move(session.press(key), std::back_inserter(events));
  return events;
}

}  // namespace

BOOST_AUTO_TEST_CASE(reported_six_seconds_of_silence_are_no_input_once_the_timers_start) {
  for (const float hiss : {0, 10, 1000}) {
    const Events events = Session(grammar(kLoop), 8000).push(Line{.hiss = hiss}.pause(6).samples());
    BOOST_TEST_REQUIRE(events.size() == 1);
    BOOST_TEST(outcome(events[0]) == "no-input-timeout ");
    BOOST_TEST(to_string(events[0].result.status) == "no-input");
    BOOST_TEST(std::abs(events[0].seconds - 5) < 0.03);
  }
  Session session(grammar(kLoop), 8000, {.start_timers = false});
  BOOST_TEST(session.push(Line().pause(6).samples()).empty());
  session.start_timers();
  BOOST_TEST(std::abs(first_end(session.push(Line().pause(6).samples())).seconds - 11) < 0.03);
}

BOOST_AUTO_TEST_CASE(reported_speech_that_starts_just_before_the_no_input_timer_ends_is_heard_whole) {
  const Line line = Line().pause(4.9).say("6215").pause(2);
  const Events events = Session(grammar(kFour), 8000).push(line.samples());
  BOOST_TEST((events.at(0).kind == Kind::kStart));
  BOOST_TEST(std::abs(events[0].seconds - 5.15) < 0.2);
  BOOST_TEST(outcome(first_end(events)) == "success 6215");
  BOOST_TEST(first_end(events).start_seconds < 4.95);
}

BOOST_AUTO_TEST_CASE(pauses_between_groups_end_no_turn_and_a_closed_sentence_ends_it_sooner) {
  for (const bool partials : {false, true}) {
    for (const auto& [sentence, timer] : {std::pair(kFour, 0.5), {kLoop, 1.5}, {"$d $d $d $d [ $d ]", 1.5}}) {
      Line line = Line().pause(1).say("41 7 2");
      const double spoken = line.seconds();
      const Events events =
          Session(grammar(sentence), 8000, {.partials = partials}).push(line.pause(2).samples());
      BOOST_TEST(outcome(first_end(events)) == "success 4172");
      BOOST_TEST(std::abs(first_end(events).seconds - spoken - timer) < 0.25);
      BOOST_TEST(only(Kind::kStart, events).size() == 1);
      BOOST_TEST_REQUIRE(only(Kind::kPartial, events).empty() == !partials);
      if (partials) BOOST_TEST(to_string(events[1].result.best) == "FOUR ONE");
    }
  }
}

BOOST_AUTO_TEST_CASE(no_turn_waits_for_an_afterthought) {
  for (const auto& [sentence, timer] : {std::pair("builtin:boolean", 0.5),
                                        {"NO%n [ !WEIGHT%0.2 THANKS ]", 0.5},
                                        {"NO%n [ THANKS ]", 1.5},
                                        {"NO%n [ !WEIGHT%0.2 DIAL $d ]", 1.5},
                                        {"NO [ !WEIGHT%0.2 THANKS ] | $d", 1.5}}) {
    Line line = Line().pause(1).word("vm-no");
    const double spoken = line.seconds();
    const TurnEvent end = first_turn(sentence, line.pause(2), {.partials = false});
    BOOST_TEST(to_string(end.result.best) == "NO", sentence);
    BOOST_TEST(std::abs(end.seconds - spoken - timer) < 0.3, sentence);
  }
}

BOOST_AUTO_TEST_CASE(a_display_gets_words_while_they_are_spoken) {
  const Events partials = only(
      Kind::kPartial,
      Session(grammar(kLoop), 8000, {.partial_seconds = 0.3}).push(Line().say("41725").pause(1).samples()));
  BOOST_TEST_REQUIRE(partials.size() >= 4);
  BOOST_TEST(to_string(partials.back().result.best) == "FOUR ONE SEVEN TWO FIVE");
}

BOOST_AUTO_TEST_CASE(reported_a_caller_who_stops_a_word_short_gets_no_match_with_the_words_so_far) {
  const TurnEvent end = first_turn(kFour, Line().pause(1).say("415").pause(2));
  BOOST_TEST(outcome(end) == "partial-match ");
  BOOST_TEST(to_string(end.result.status) == "no-match");
  BOOST_TEST(to_string(end.result.alternatives.at(0)) == "FOUR ONE FIVE");
}

BOOST_AUTO_TEST_CASE(no_sentence_is_forced_on_a_caller_who_stops_far_short) {
  const TurnEvent end = first_turn("builtin:digits?length=13", Line().pause(1).say("415").pause(2));
  BOOST_TEST(outcome(end) == "partial-match ");
  BOOST_TEST(end.result.alternatives.size() == 1);
}

BOOST_AUTO_TEST_CASE(a_turn_ends_at_its_maximum_length) {
  Line line = Line().say("41");
  const TurnOptions options{.max_seconds = line.seconds() + 0.3};
  line.say(" 72");
  BOOST_TEST(outcome(first_turn(kLoop, line, options)) == "success-maxtime 41");
  BOOST_TEST(outcome(first_turn(kFour, line, options)) == "partial-match-maxtime ");
  BOOST_TEST(outcome(first_turn(kLoop, line, {.answering = {1}, .max_seconds = options.max_seconds})) ==
             "no-match-maxtime ");
}

BOOST_AUTO_TEST_CASE(reported_a_new_prompt_has_its_own_grammar) {
  Session session(grammar(kFour), 8000);
  BOOST_TEST(outcome(first_end(session.push(Line().say("1234").pause(1).samples()))) == "success 1234");
  session.listen(grammar("YES%y | NO%n"));
  BOOST_TEST(outcome(first_end(session.push(Line().pause(1).word("vm-no").pause(1).samples()))) ==
             "success n");
  BOOST_TEST(outcome(first_end(session.push(Line().say("35").pause(2).samples()))) == "no-match ");
}

BOOST_AUTO_TEST_CASE(noise_starts_no_turn_and_holds_none_open) {
  std::mt19937 random(2);
  const auto burst = [&](double) { return std::normal_distribution<float>(0, 3000)(random); };
  Line line{.hiss = 150, .hum = 1500};
  line.pause(0.5).add(0.7, burst).pause(0.5).add(0.005, burst).pause(0.5);
  for (int i = 0; i < 7; ++i) {  // each meets the detector's frames in another way
    line.add(0.3, [](double turn) { return 6000 * std::sin(425 * turn); }).pause(0.503);
    line.add(0.2, [](double turn) { return 4000 * (std::sin(770 * turn) + std::sin(1336 * turn)); })
        .pause(0.5);
  }
  const double start = line.seconds();
  const double spoken = line.say("9135").seconds();
  const Events events = Session(grammar(kLoop), 8000, {.answering = {0}, .start_timers = false})
                            .push(line.pause(0.6).add(3, burst).samples());
  BOOST_TEST(events.at(0).seconds > start);
  BOOST_TEST(outcome(first_end(events)) == "success 9135");
  BOOST_TEST(first_end(events).seconds < spoken + 2);
}

BOOST_AUTO_TEST_CASE(a_call_may_open_on_a_word_or_on_a_drone) {
  Line line = Line().word("digits/9");
  line.sound.erase(line.sound.begin(), line.sound.begin() + 600);
  BOOST_TEST(outcome(first_turn(kLoop, line.pause(2), {.answering = {0}})) == "success 9");
  const auto motor = [](double turn) { return 3000 * (1 + 0.3 * std::sin(5 * turn)) * std::sin(200 * turn); };
  BOOST_TEST(Session(grammar(kLoop), 8000).push(Line().add(3, motor).samples()).empty());
}

BOOST_AUTO_TEST_CASE(chunk_size_changes_no_event_and_each_result_is_that_of_a_recording) {
  const Scratch scratch;
  const auto digits = interpreter(kFour);
  std::mt19937 random(3);
  for (const int rate : {8000, 44100}) {
    const auto samples = Line{rate}.pause(0.7).say("12 34").pause(1).say("5679").pause(0.1).samples();
    write_wav(scratch / "call.wav", {{samples.begin(), samples.end()}, rate});
    const auto log = [&](std::size_t most) {
      Session session{Recognizer(digits), rate};
      Events events;
      for (std::span rest(samples); !rest.empty();) {
        const std::size_t size = std::min(most - random() % (most / 2 + 1), rest.size());
        std::ranges::move(session.push(rest.first(size)), std::back_inserter(events));
        rest = rest.subspan(size);
      }
      events.push_back(session.finish());
      BOOST_TEST(only(Kind::kEnd, events).size() == 2);
      BOOST_TEST(outcome(events.back()) == "success 5679");
      std::string text;
      for (const TurnEvent& event : events) {
        text += fmt::format("{} {}", event.seconds, json(event.result));
        const Utterance span{.audio = scratch / "call.wav",
                             .start_seconds = event.start_seconds,
                             .end_seconds = event.result.end_seconds};
        if (event.kind == Kind::kEnd) BOOST_TEST(json(event.result) == json(recognize(*digits, span)));
      }
      return text;
    };
    const std::string whole = log(2 * samples.size());
    for (const std::size_t most : {1, 1600}) BOOST_TEST(log(most) == whole);
  }
}

BOOST_AUTO_TEST_CASE(a_stream_that_ends_gives_what_its_file_does) {
  const Scratch scratch;
  const Recognizer digits = grammar(kLoop);
  const auto samples = Line{16000}.pause(2).say("73").pause(0.8).samples();
  write_wav(scratch / "call.wav", {{samples.begin(), samples.end()}, 16000});
  Session session(digits, 16000);
  BOOST_TEST(only(Kind::kEnd, session.push(samples)).empty());
  BOOST_TEST(json(session.finish().result) == json(digits.recognize_file(scratch / "call.wav")));
  BOOST_TEST(outcome(session.finish()) == "no-input-timeout ");
}

BOOST_AUTO_TEST_CASE(the_silence_after_an_answer_is_no_sentence_even_with_no_threshold) {
  Session session(grammar(kLoop), 8000, {.answering = {0}});
  BOOST_TEST(outcome(first_end(session.push(Line().say("42").pause(3).samples()))) == "success 42");
  BOOST_TEST(outcome(session.finish()) == "no-input-timeout ");
}

BOOST_AUTO_TEST_CASE(keys_answer_a_grammar_by_its_values) {
  const auto keyed = [](std::string_view sentence, std::string_view keys) {
    Session session(grammar(sentence), 8000);
    const Events events = press(session, keys);
    BOOST_TEST((events.at(0).kind == Kind::kStart));
    BOOST_TEST(only(Kind::kEnd, events).size() == 1);
    BOOST_TEST(events.back().keyed);
    return outcome(events.back());
  };
  BOOST_TEST(keyed(kFour, "4172") == "success 4172");
  BOOST_TEST(keyed(kFour, "4172#") == "success 4172");
  BOOST_TEST(keyed(kFour, "417#") == "partial-match ");
  BOOST_TEST(keyed(kFour, "41*") == "no-match ");
  BOOST_TEST(keyed(kFour, "#") == "no-match ");
  BOOST_TEST(keyed("DIAL $d [ $d ] PLEASE", "9#") == "success 9");
  BOOST_TEST(keyed("ONE%1 | TWELVE%12 | HELP%help", "12") == "success 12");
  BOOST_TEST(keyed("builtin:digits", "20500#") == "success 20500");
  BOOST_TEST(keyed("builtin:phone", "0822051100") == "success 0822051100");
  BOOST_TEST(keyed("builtin:za-id", "8001015009087") == "success 8001015009087");
  BOOST_TEST(keyed("builtin:za-id", "8001015009088") == "no-match ");
  BOOST_TEST(keyed("YES | NO", "1") == "no-match ");
  BOOST_TEST(keyed("builtin:boolean", "1") == "success true");
  BOOST_TEST(keyed("builtin:boolean", "2") == "success false");
  BOOST_TEST(keyed("builtin:boolean", "3") == "no-match ");
  BOOST_TEST(keyed("YES%true | $d", "1") == "success 1");
  BOOST_TEST(keyed(kLoop, std::string(256, '1')) == "success " + std::string(256, '1'));

  Session session(grammar(kLoop), 8000, {.key_seconds = 2});
  session.push(Line().say("5").samples());
  BOOST_TEST(only(Kind::kStart, press(session, "12")).empty());
  BOOST_TEST(session.push(Line().say("7").pause(1).samples()).empty());
  BOOST_TEST(outcome(first_end(session.push(Line().pause(1).samples()))) == "success 12");
}

BOOST_AUTO_TEST_CASE(a_session_refuses_what_is_out_of_range) {
  const Recognizer digits = grammar(kLoop);
  BOOST_TEST(contains(error_of([&] { return Session(digits, 0); }), "sample rate of 0 Hz"));
  Session session(digits, 8000);
  BOOST_TEST(
      contains(error_of([&] { session.listen(digits, {.no_input_seconds = NAN}); }), "no-input timer"));
  BOOST_TEST(contains(error_of([&] { session.listen(digits, {.max_seconds = kNoTimeout}); }), "at most 600"));
  BOOST_TEST(contains(error_of([&] { session.press('x'); }), "0 to 9"));
}

BOOST_AUTO_TEST_CASE(a_grammar_closes_no_sooner_than_its_shortest_sentence_that_cannot_go_on) {
  for (const auto& [sentence, words] : {std::pair(kFour, 4),
                                        {kLoop, -1},
                                        {"$d [ $d [ $d ] ]", 3},
                                        {"< $d > [ HASH ]", 2},
                                        {"$d $d | HELP", 1}})
    BOOST_TEST(interpreter(sentence)->steps().words_to_close().value_or(-1) == words, sentence);
}

BOOST_AUTO_TEST_CASE(every_instruction_set_hears_the_same_words_at_the_same_times) {
  const std::vector<std::int16_t> samples =
      Line{.hiss = 100}.pause(0.3).say("172 35646").pause(0.3).samples();
  for (const Path& model : {Path(), source_path("tests/recognizer/format-1.model")}) {
    std::optional<Result> first;
    on_every_target([&] {
      const Interpreter loop(load_engine({model}), parse_grammar(with_digits(kLoop), "grammar"));
      const Result result = loop.interpret({{samples.begin(), samples.end()}}, {.threshold = 0});
      if (!first) first = result;
      BOOST_TEST(result.best.value == first->best.value);
      BOOST_TEST(result.best.value.ends_with("17235646"));
      BOOST_TEST(std::ranges::equal(result.best.words, first->best.words, {}, &TimedWord::end_seconds,
                                    &TimedWord::end_seconds));
      BOOST_TEST(std::abs(*result.best.confidence - *first->best.confidence) < 0.002);
    });
  }
}

BOOST_AUTO_TEST_CASE(only_a_doubtful_loose_fit_in_a_directory_is_searched_again) {
  const auto engine = load_engine();
  const auto decoder = [&](int words) {
    const WordNetwork names =
        parse_grammar(fmt::format("( {} )", fmt::join(std::vector<std::string>(words, "ONE"), " ")), "names");
    WayLanguages languages;
    return make_decoder(*engine, names, fit_to_grammar(engine->model.search, names), Interpreter::kNoLimit,
                        languages);
  };
  // With no weights but the sentence's constant, that alone sets the confidence.
  const auto again = [](const Decoder& with, float misfit, float log_odds, int frames = 200) {
    return second_search(with, {.words = {{.frames = 50, .total_gap = misfit, .margin = 8}}}, frames,
                         {.word = {20}, .sentence = {log_odds}});
  };
  const Decoder directory = decoder(2000);
  const Pruning widest = directory.harder_pruning(200).value();
  BOOST_TEST(again(directory, 1000, 0).value().beam == widest.beam);
  BOOST_TEST(again(directory, 10, 0).value().beam < widest.beam / 2);
  BOOST_TEST(again(directory, 10, 0).value().max_states == 5000);
  BOOST_TEST(!again(directory, 5, 0));          // a close fit
  BOOST_TEST(!again(directory, 100, 3));        // likely
  BOOST_TEST(!again(directory, 100, -9));       // hopeless
  BOOST_TEST(!again(directory, 100, 0, 2000));  // too long to keep many more states
  BOOST_TEST(!again(decoder(1999), 100, 0));
}

BOOST_AUTO_TEST_CASE(a_model_that_would_not_open_is_not_saved) {
  Model model = load_model(source_path("tests/recognizer/format-1.model"));
  const Scratch scratch;
  for (const std::string& text : {std::string("a\0b", 3), std::string("\xFF")}) {
    model.lexicon["words"] = text;
    BOOST_TEST(contains(error_of([&] { save_model(model, scratch / "bad.model"); }), "lexicon is not text"));
  }
}

// The file is never to be made again: models/README.md says where it came from.
BOOST_AUTO_TEST_CASE(a_model_of_format_1_opens_whole) {
  const Path kept = source_path("tests/recognizer/format-1.model");
  const Scratch scratch;
  save_model(load_model(kept), scratch / "again.model");
  BOOST_TEST((read_file(scratch / "again.model") == read_file(kept)));
}
