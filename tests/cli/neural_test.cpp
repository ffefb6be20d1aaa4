// Networks, adaptation and the built-in model, as a user runs them, on Debian's telephone prompts.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <nlohmann/json.hpp>

#include "cli/must.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

// A folder with digits.tsv, numbers.tsv (those and the other numbers and dates), and digit.gram.
class Numbers : public Scratch {
 public:
  Numbers() {
    must(fmt::format(R"({}/prompts.sh | grep -E '^(id\s|digits/)' >numbers.tsv
      grep -E '^(id|digits/[0-9])\s' numbers.tsv >digits.tsv)",
                     shell_word(source_path("tests/demo"))));
    write("digit.gram", "( ZERO | ONE | TWO | THREE | FOUR | FIVE | SIX | SEVEN | EIGHT | NINE )");
  }

  Outcome must(const std::string& commands) const { return must_run(commands, path()); }

  double word_error(const std::string& manifest, const std::string& options) const {
    const Outcome scored = must(fmt::format(
        "tsebe decode {0} {1} --reject 0 --format json >heard; tsebe score {0} heard --format json", manifest,
        options));
    return nlohmann::json::parse(scored.out).at("wer");
  }

  // Writes odd.tsv and odd.gram: the numbers in a much deeper voice.
  void make_odd_voice() const {
    must(R"sh(mkdir odd; echo 'audio,text' >odd.tsv
      tail -n +2 numbers.tsv | while read -r id audio language text; do
        sox -R "$audio" "odd/${id#*/}.wav" speed 0.65 tempo 1.4; echo "odd/${id#*/}.wav,$text" >>odd.tsv
      done
      echo "( $(tail -n +2 odd.tsv | cut -d, -f2 | sort -u | paste -s -d '|') )" >odd.gram)sh");
  }
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_network_learns_a_voice_and_is_the_same_for_any_number_of_threads) {
  const Numbers numbers;
  numbers.must(
      "for j in 1 2; do tsebe train numbers.tsv --epochs 2 -j $j -o $j.model; done; cmp 1.model 2.model");
  BOOST_TEST(contains(numbers.must("tsebe train numbers.tsv --epochs 60 -o model").err, "network weights"));
  BOOST_TEST(numbers.word_error("digits.tsv", "-m model -g digit.gram") <= 10);
  BOOST_TEST(!exists(numbers / "model.checkpoint"));
}

BOOST_AUTO_TEST_CASE(training_that_was_killed_resumes_and_gives_the_model_of_an_unbroken_run) {
  const Numbers numbers;
  const Outcome outcome = numbers.must(R"(train='tsebe train numbers.tsv --from builtin --epochs 8 -j 1 -o'
    echo old >model
    $train model 2>/dev/null &
    while [ ! -e model.checkpoint ]; do kill -0 $!; sleep 0.01; done
    kill -9 $!; wait $! || true
    echo old | cmp - model
    $train model
    $train whole 2>/dev/null
    cmp model whole)");
  BOOST_TEST(contains(outcome.err, "network, resumed"), outcome.err);
  BOOST_TEST(!exists(numbers / "model.checkpoint"));
}

BOOST_AUTO_TEST_CASE(the_built_in_model_needs_no_flag_and_takes_no_hiss_or_beep_for_an_answer) {
  const Numbers numbers;
  BOOST_TEST(numbers.word_error("digits.tsv", "-g digit.gram") == 0);
  numbers.write("loop.gram", "( < ZERO | ONE | TWO | THREE | FOUR | FIVE | SIX | SEVEN | EIGHT | NINE > )");
  numbers.must(R"(sox -R -n -r 8000 -b 16 hiss.wav synth 3 whitenoise vol 0.01
    sox -R -n -r 8000 -b 16 beep.wav synth 0.4 sine 1000 vol 0.3
    sox $(grep -E '^digits/[47]\s' digits.tsv | cut -f2) clean.wav
    sox beep.wav clean.wav beeped.wav
    sox -R -m clean.wav hiss.wav hissing.wav
    sox hiss.wav clean.wav hiss.wav bursts.wav)");
  const auto heard = [&](const std::string& name) {
    return nlohmann::json::parse(numbers.must("tsebe decode -g loop.gram --format json " + name).out)
        .at("text")
        .get<std::string>();
  };
  BOOST_TEST(heard("beeped.wav") == "FOUR SEVEN");
  BOOST_TEST(heard("hissing.wav") == "FOUR SEVEN");
  BOOST_TEST(heard("bursts.wav") == "FOUR SEVEN");
}

BOOST_AUTO_TEST_CASE(adapting_learns_a_new_voice_and_keeps_the_old) {
  const Numbers numbers;
  numbers.make_odd_voice();
  numbers.must("tsebe train numbers.tsv -o gaussian");
  for (const std::string start : {"builtin", "gaussian"}) BOOST_TEST_CONTEXT(start) {
      const double before = numbers.word_error("odd.tsv", "-g odd.gram -m " + start);
      numbers.must("tsebe train odd.tsv --language eng -o adapted --from " + start);
      BOOST_TEST(numbers.word_error("odd.tsv", "-g odd.gram -m adapted") < before / 2);
      BOOST_TEST(numbers.word_error("digits.tsv", "-g digit.gram -m adapted") == 0);
    }
}

BOOST_AUTO_TEST_CASE(options_that_contradict_each_other_are_refused) {
  const Numbers numbers;
  numbers.write("fruit.gram", "( BANANA )");
  for (const std::string options :
       {"--acoustic gmm --epochs 1", "--acoustic neural --plain-mfcc", "--from builtin --phones ipa",
        "--from builtin --acoustic gmm", "--noise missing.wav", "--favour fruit.gram"}) {
    const Outcome outcome = run("tsebe train digits.tsv -o model " + options, numbers.path());
    BOOST_TEST((outcome.status == 2 && !exists(numbers / "model")), options << ": " << outcome.err);
  }
}
