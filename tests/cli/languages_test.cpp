// Several languages in one model, as a user meets them. All the speech is Debian's English prompts: where a
// test needs a second language, it gives some of their words another tag and spelling.
#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <map>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "cli/must.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

using Row = std::vector<std::string>;
enum Column { kPhone, kLanguage, kIpa, kSuper, kHow };

// A folder with english.tsv, which lists the digits and the voicemail prompts, and sounds/.
class Speech : public Scratch {
 public:
  Speech() {
    must(fmt::format(R"(ln -s /usr/share/asterisk/sounds/en_US_f_Allison sounds
      {} | grep -E '^(id\s|digits/|vm-)' >english.tsv)",
                     shell_word(source_path("tests/demo/prompts.sh"))));
  }

  Outcome must(const std::string& commands) const { return must_run(commands, path()); }

  // Trains `model`, and gives the number of its tied states.
  int train(const std::string& arguments) const {
    const std::string summary = must("tsebe train -j 1 -o model " + arguments).err;
    return std::stoi(summary.substr(summary.rfind(',', summary.rfind(" tied states")) + 1));
  }

  // The rows of `tsebe phones`, by "PHONE@LANGUAGE".
  std::map<std::string, Row> phones(const std::string& arguments = "") const {
    const std::string table = must("tsebe phones -m model " + arguments + " >table; tail -n +2 table").out;
    std::map<std::string, Row> rows;
    for (const std::string_view line : split_lines(table)) {
      const auto fields = split_words(line);
      rows[fmt::format("{}@{}", fields.at(kPhone), fields.at(kLanguage))].assign(fields.begin(),
                                                                                 fields.end());
    }
    return rows;
  }

  // Each recognised word as "WORD@LANGUAGE ".
  std::string heard(const std::string& grammar, const std::string& audio) const {
    write("gram", grammar);
    const auto result =
        nlohmann::json::parse(must("tsebe decode --reject 0 -m model -g gram --format json " + audio).out);
    std::string words;
    for (const auto& word : result.at("words"))
      words +=
          fmt::format("{}@{} ", word.at("word").get<std::string>(), word.at("language").get<std::string>());
    return words;
  }
};

}  // namespace

// Every other prompt is in a copy of English, so each phone has a twin with its IPA and its sound.
BOOST_FIXTURE_TEST_CASE(the_three_ways_of_sharing_treat_twin_phones_as_they_say, Speech) {
  must(fmt::format(R"(mkdir -p mine/phonesets; cp {} mine/phonesets/twn.phones
    sed '2~2s/\teng\t/\ttwn\t/' english.tsv >both.tsv
    tsebe lexicon --language eng --notation htk --origin $(tail -n +2 english.tsv | cut -f 4 | tr ' ' '\n' | sort -u) |
      grep -v '\saccent\s' | cut -f 1,3 >dict)",
                   shell_word(source_path("phonesets/eng.phones"))));
  const std::string corpus = "both.tsv --data mine -l eng=dict -l twn=dict ";
  const int separate = train(corpus + "--phones separate");
  const std::string apart = must("tsebe phones -m model").out;
  const auto alone = phones();
  for (const std::string phone : {"s", "n", "iy", "t"})
    for (const std::string language : {"@eng", "@twn"})
      BOOST_TEST(alone.at(phone + language).at(kHow) == "own");

  BOOST_TEST(train(corpus + "--threshold 0") == separate);
  BOOST_TEST(must("tsebe phones -m model").out == apart);

  for (const std::string way : {"--phones ipa", "--threshold 0.5"}) {
    BOOST_TEST(train(corpus + way) < separate, way);
    const auto rows = phones();
    for (const std::string phone : {"s", "n", "iy", "t"})
      BOOST_TEST(rows.at(phone + "@eng").at(kSuper) == rows.at(phone + "@twn").at(kSuper),
                 way << ' ' << phone);
    BOOST_TEST(rows.at("s@eng").at(kSuper) != rows.at("z@eng").at(kSuper), way);
  }
}

BOOST_FIXTURE_TEST_CASE(a_language_with_no_files_trains_on_its_letters_in_any_script_and_says_so, Speech) {
  write("cyrillic.tsv",
        "audio,text\nsounds/digits/6.wav,сикс\nsounds/digits/9.wav,найн\nsounds/digits/7.wav,севен\n"
        "sounds/digits/60.wav,сиксти\nsounds/digits/90.wav,найнти\nsounds/digits/70.wav,севенти\n"
        "sounds/digits/16.wav,сикстин\nsounds/digits/19.wav,найнтин\n");
  const std::string said = must("tsebe train cyrillic.tsv --language bul -o model").err;
  BOOST_TEST(contains(said, "bul has no phone set or spelling rules, so it was trained on its letters"),
             said);
  BOOST_TEST(phones().contains("с@bul"));
  BOOST_TEST(heard("( СИКСТИН | НАЙНТИН | СЕВЕНТИН )", "sounds/digits/17.wav") == "СЕВЕНТИН@bul ");
}

// To a Sepedi reader, "nain" and "sikisi" spell something like nine and six.
BOOST_FIXTURE_TEST_CASE(a_model_that_never_heard_sepedi_borrows_its_phones_and_names_each_words_language,
                        Speech) {
  train("english.tsv");
  const auto rows = phones("--language nso");
  const std::string names = must("awk '/^[^#]/ { sub(/,.*/, \"\", $1); print $1 }' " +
                                 shell_word(source_path("phonesets/nso.phones")))
                                .out;
  BOOST_TEST(split_lines(names).size() == 44);
  for (const std::string_view name : split_lines(names))
    BOOST_TEST(rows.at(fmt::format("{}@nso", name)).at(kHow) == "borrowed");
  BOOST_TEST(rows.at("m@nso").at(kSuper) == rows.at("m@eng").at(kSuper));

  must("sox sounds/digits/4.wav sounds/digits/9.wav sounds/digits/2.wav sounds/digits/6.wav mixed.wav");
  BOOST_TEST(heard("( < four | two | eight | nain@nso | sikisi@nso | tlhogo | kgoši > )", "mixed.wav") ==
             "four@eng nain@nso two@eng sikisi@nso ");
}

BOOST_FIXTURE_TEST_CASE(the_manuals_steps_add_a_language_that_the_model_then_holds, Speech) {
  const std::string page = read_file(source_path("docs/adding-a-language.md"));
  std::vector<std::string> blocks;
  for (std::size_t start = page.find("```"); start != std::string::npos;) {
    const std::size_t first = page.find('\n', start) + 1;
    const std::size_t end = page.find("```", first);
    blocks.push_back(page.substr(first, end - first));
    start = page.find("```", end + 3);
  }
  must("mkdir -p mine/phonesets mine/lexicons");
  write("mine/phonesets/zul.phones", blocks.at(0));
  write("mine/lexicons/zul.rules", blocks.at(1));
  const std::string& example = blocks.at(2);
  const std::string printed = must(example.substr(2, example.find('\n') - 2)).out;
  BOOST_TEST(split_words(printed) == split_words(std::string_view(example).substr(example.find('\n'))));

  write("zulu.tsv", "audio,languages,text\nsounds/letters/l.wav,zul,el\n");
  train("english.tsv zulu.tsv --data mine");
  must("rm -r mine");
  BOOST_TEST(must("tsebe lexicon -m model --language zul yebo hlala").out == printed);
  BOOST_TEST(heard("( el@zul | yebo@zul | hlala@zul )", "sounds/letters/l.wav") == "el@zul ");
}
