#include "lexicon/lexicon.h"

#include <fmt/format.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <set>

#include "base/text.h"
#include "lexicon/dictionary_file.h"
#include "support/support.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

// As "eng: t iy | eng/nso: th i".
std::string said(const Lexicon& lexicon, std::string_view word, std::string_view language = "",
                 bool accents = false) {
  std::vector<std::string> forms;
  for (const auto& one : lexicon.pronounce(word, language))
    if (accents || one.origin != Origin::kAccent)
      forms.push_back(fmt::format("{}{}: {}", one.language,
                                  one.language == one.phone_language ? "" : "/" + one.phone_language,
                                  fmt::join(one.phones, " ")));
  return fmt::format("{}", fmt::join(forms, " | "));
}

Lexicon with_dictionary(std::string_view text, const std::string& code = "", LexiconFiles model = {}) {
  const Scratch folder;
  return Lexicon({.model = std::move(model), .dictionaries = {{folder.write("my.dict", text), code}}});
}

LexiconFiles train(const Lexicon& lexicon, const std::vector<WordUse>& words) {
  const auto all = lexicon.pronounce_all(words);
  std::vector<TrainedWord> trained;
  for (std::size_t i = 0; i < words.size(); ++i) trained.push_back({words[i].spelling, all[i]});
  return lexicon.snapshot(trained);
}

Lexicon for_training(LexiconFiles model = {}) {
  return Lexicon({.model = std::move(model), .spell_new_languages = true});
}

}  // namespace

BOOST_AUTO_TEST_CASE(the_reader_keeps_an_entry_as_written) {
  const auto entries =
      parse_dictionary(";;; note\nTwo(2) [2] 0.5 T UW1 sp # note\n'n 2 9\nsir 3: r\\ p\\s\n<s> []\n", "f");
  BOOST_TEST_REQUIRE(entries.size() == 4);
  BOOST_TEST((entries[0].word == "Two" && entries[0].output == "2" && entries[0].probability == 0.5));
  BOOST_TEST(entries[0].phones == (std::vector<std::string>{"T", "UW1", "sp"}));
  BOOST_TEST((entries[1].word == "'n" && entries[1].line == 3 && !entries[1].probability));
  BOOST_TEST(entries[1].phones == (std::vector<std::string>{"2", "9"}));
  BOOST_TEST(entries[2].phones == (std::vector<std::string>{"3:", "r\\", "p\\s"}));
  BOOST_TEST((entries[3].output && entries[3].output->empty() && entries[3].phones.empty()));
}

BOOST_AUTO_TEST_CASE(a_bad_dictionary_line_is_named) {
  BOOST_TEST(
      contains(error_of([] { with_dictionary("a ey\nb 1.5 b iy"); }), "my.dict:2: the probability 1.5"));
  BOOST_TEST(contains(error_of([] { with_dictionary("a;0,5;ey"); }), "my.dict:1: write the probability 0,5"));
  BOOST_TEST(contains(error_of([] { with_dictionary("a [A ey"); }), "my.dict:1: the output symbol"));
  BOOST_TEST(contains(error_of([] { with_dictionary("a ey\n\nb\n"); }), "my.dict:3: b has no phones"));
  for (const char* text : {"a\tey\nb\tb iy\nvan Wyk\tf ah n", "a,ey\nb,b iy\n\"van Wyk\",f ah n"})
    BOOST_TEST(
        contains(error_of([&] { with_dictionary(text); }), "my.dict:3: \"van Wyk\" is more than one word"));
  std::string many;
  for (int i = 0; i <= 1000; ++i) many += fmt::format("a p{}\n", i);
  BOOST_TEST(contains(error_of([&] { with_dictionary(many); }), "limit of 1000 pronunciations"));
}

BOOST_AUTO_TEST_CASE(every_notation_and_way_of_saving_gives_the_same_phones) {
  for (const auto* text :
       {"THIRD TH ER1 D\nTHE DH AH0\n", "third th er d sp\nthird th er d sil\nthe dh ah\n<s> [] sil",
        "third\tT 3: d\nthe\tD V\n", "\"third\"\t\"th er d\"\n\"the\"\t\"dh ah\"",
        "Word;Pronunciation\nthird;th er d\nthe;dh ah", "```\nthird\u00A0th\u00A0er d\nthe dh ah\n```",
        "third θ ˈɜː d\nthe ð ʌ", "\uFEFFthird  th er d\r\n\r\n#third t\r\nthe dh ah",
        "third,th er d\n\"the\",\"dh ah\"\n"}) {
    const Lexicon lexicon = with_dictionary(text);
    BOOST_TEST(said(lexicon, "Third", "", true) == "eng: th er d", text);
    BOOST_TEST(said(lexicon, "the") == "eng: dh ah", text);
  }
}

BOOST_AUTO_TEST_CASE(reported_a_caron_is_the_same_however_it_is_encoded) {
  const Lexicon lexicon = with_dictionary("\\305\\241upa S u p_h a", "nso");
  for (const auto* word : {"šupa", "ŠUPA", "s\u030Cupa"}) BOOST_TEST(said(lexicon, word) == "nso: sh u ph a");
}

BOOST_AUTO_TEST_CASE(a_dictionary_whose_phones_suit_two_languages_needs_a_code) {
  BOOST_TEST(contains(error_of([] { with_dictionary("hmm m m"); }), "-l CODE="));
  BOOST_TEST(said(with_dictionary("hmm m m", "nso"), "hmm", "nso") == "nso: m m");
}

BOOST_AUTO_TEST_CASE(a_users_own_phones_stay_as_they_are_through_a_model) {
  const Lexicon lexicon = with_dictionary("neun 9 n D d\nzwo 2 ts,v O1", "deu");
  const Lexicon later({.model = train(lexicon, {{"neun", "deu"}, {"zwo", "deu"}})});
  BOOST_TEST(said(later, "NEUN") == "deu: 9 n D d");
  BOOST_TEST(said(later, "zwo") == "deu: 2 ts,v O1");
  BOOST_TEST(later.phones("deu").size() == 7);
  BOOST_TEST(said(later, "drei").empty());
  BOOST_TEST(said(with_dictionary("neun nn OY nnn"), "neun", "deu") == "deu/und: nn OY nnn");
}

BOOST_AUTO_TEST_CASE(public_dictionaries_load_with_every_word) {
  for (const auto& file : std::filesystem::directory_iterator(shared_path("wild/dict"))) {
    const Lexicon lexicon({.dictionaries = {{file.path()}}});
    for (const auto& entry : parse_dictionary(read_text(file.path()), file.path())) {
      const auto all = lexicon.pronounce(entry.word, "");
      const bool spoken = entry.phones.front() != "sil" && !entry.word.starts_with('#');
      BOOST_TEST((std::ranges::count(all, Origin::kUser, &Pronunciation::origin) > 0) == spoken, entry.word);
    }
  }
}

BOOST_AUTO_TEST_CASE(an_nchlt_dictionary_tells_its_own_language) {
  const auto load = [](const std::string& code) {
    return Lexicon({.dictionaries = {{shared_path("dictionaries/nchlt_corpus_" + code + "_v0.2.dict")}}});
  };
  BOOST_TEST(said(load("eng"), "'sailor") == "eng: s ey l ax r");
  BOOST_TEST(said(load("nso"), "haledi") == "nso: hv a l e d i");
  BOOST_TEST(said(load("tsn"), "gauteng", "tsn") == "tsn: g a u t e ng");
}

BOOST_AUTO_TEST_CASE(an_untagged_word_keeps_each_language_that_lists_it) {
  const Lexicon lexicon;
  BOOST_TEST(said(lexicon, "tee") == "nso: t e e | eng: t iy");
  BOOST_TEST(said(lexicon, "tee", "nso") == "nso: t e e");
  BOOST_TEST(said(lexicon, "nine") == "eng: n ay n");
  BOOST_TEST(said(lexicon, "Lebo") == "eng: l ey b ow | nso: l e b o");
}

BOOST_AUTO_TEST_CASE(an_unlisted_word_takes_the_language_that_it_is_spelled_like) {
  const Lexicon lexicon;
  BOOST_TEST(said(lexicon, "Mokgalaka") == "nso: m o kg a l a k a");
  BOOST_TEST(said(lexicon, "Blickford") == "eng: b l ih k f er d");
  BOOST_TEST(said(lexicon, "Smith-Turpín") == "eng: s m ih th t er p ih n");
  BOOST_TEST(said(lexicon, "Vusi", "nso").starts_with("nso: b u s i"));
}

BOOST_AUTO_TEST_CASE(a_name_that_could_be_of_either_language_is_said_both_ways) {
  const Lexicon lexicon;
  BOOST_TEST(contains(said(lexicon, "Malinta"), "nso: m a l i n t a | eng: m "));
  BOOST_TEST(said(lexicon, "Malinta", "nso") == "nso: m a l i n t a");
  BOOST_TEST(contains(said(lexicon, "Ndlovu"), " | nso: n d l o b u"));
  BOOST_TEST(contains(said(lexicon, "Mkhize"), " | nso: m kh i s e"));
}

BOOST_AUTO_TEST_CASE(accents_hyphens_apostrophes_and_initials_are_said) {
  const Lexicon lexicon;
  for (const auto& [typed, plain] : {std::pair("Søren", "Soren"),
                                     {"Renée", "Renee"},
                                     {"Oʼneil", "O'Neil"},
                                     {"O’Brien", "O'Brien"},
                                     {"Łukasz", "Lukasz"},
                                     {"Mary–Jane", "Mary-Jane"},
                                     {"J.", "Jay"}})
    BOOST_TEST(contains(said(lexicon, typed), said(lexicon, plain, "eng").substr(1)), typed);
  BOOST_TEST(contains(said(lexicon, "Kgaugelo-Smith", "", true), "mix/nso: kg a u g e l o s m i th"));
}

BOOST_AUTO_TEST_CASE(names_typed_without_the_caron_get_it_back) {
  const Lexicon lexicon;
  BOOST_TEST(said(lexicon, "Mashala") == said(lexicon, "Mašala"));
  BOOST_TEST(said(lexicon, "Mabotja") == "nso: m a b o tj a");
  BOOST_TEST(said(lexicon, "Mashatja") == "nso: m a sh a tj a");
  BOOST_TEST(said(lexicon, "Khutso") == "nso: kh u ts o | nso: kh u tj o");
  BOOST_TEST(said(lexicon, "Mosetša") == "nso: m o s e tj a");
  BOOST_TEST(lexicon.pronounce("sesesesesesesesesese", "nso").size() == 4);
}

BOOST_AUTO_TEST_CASE(english_words_get_less_likely_south_african_forms) {
  const Lexicon lexicon;
  BOOST_TEST(said(lexicon, "four", "", true) == "eng: f ao r | eng: f ao | eng/nso: f o");
  BOOST_TEST(said(lexicon, "three", "", true) == "eng: th r iy | eng/nso: th r i");
  for (const auto& one : lexicon.pronounce("four", ""))
    BOOST_TEST((one.log_probability < 0) == (one.origin == Origin::kAccent));
}

BOOST_AUTO_TEST_CASE(one_error_lists_every_word_that_nothing_can_say) {
  const std::string error = error_of([] {
    Lexicon().pronounce_all({{"一", "", {"g", 1}},
                             {"one"},
                             {"42", "", {"g", 2}},
                             {"42", "", {"g", 9}},
                             {"?", "eng", {"g", 3}},
                             {"tee", "nos", {"g", 4}},
                             {std::string(5000, 'a'), "", {"g", 5}}});
  });
  BOOST_TEST(split_lines(error).size() == 5);
  for (const auto* part : {"g:1: nothing can pronounce 一", "g:2: nothing can pronounce 42",
                           "g:3: ", "no language nos", "g:5: a word is longer"})
    BOOST_TEST(contains(error, part), part);
}

BOOST_AUTO_TEST_CASE(the_users_entry_beats_the_models_which_beats_ours) {
  const auto model =
      Lexicon().snapshot({{"ZERO", {{"eng", "eng", {"z", "eh", "r", "ow"}, std::log(0.25F)}}}});
  const Lexicon trained({.model = model});
  BOOST_TEST(said(trained, "zero") == "eng: z eh r ow");
  BOOST_TEST(std::abs(trained.pronounce("zero", "eng").front().log_probability - std::log(0.25)) < 1e-5);
  BOOST_TEST(said(with_dictionary("zero s ia r ow", "eng", model), "zero") == "eng: s ia r ow");
  BOOST_TEST(said(trained, "tee") == "nso: t e e | eng: t iy");
  for (const auto& [name, text] : model) BOOST_TEST(text.size() < 10'000, name);
}

BOOST_AUTO_TEST_CASE(a_language_with_no_files_is_said_by_its_letters_in_training_and_after) {
  const Lexicon lexicon = for_training();
  BOOST_TEST((lexicon.is_spelled_by_letters("rus") && !lexicon.is_spelled_by_letters("nso")));
  const auto model = train(lexicon, {{"Да", "rus"}, {"«НЕТ»", "rus"}});
  const Lexicon later({.model = model});
  BOOST_TEST(said(later, "дата") == "rus: д а т а");
  BOOST_TEST(said(later, "жена").empty());
  const Lexicon adapted({.model = train(for_training(model), {{"же", "rus"}})});
  BOOST_TEST(said(adapted, "жена") == "rus: ж е н а");
  BOOST_TEST((adapted.pronounce("да", "").front().origin == Origin::kModel));
}

BOOST_AUTO_TEST_CASE(a_model_remembers_languages_and_guesses_those_of_new_words) {
  const Lexicon lexicon({.model = train(for_training(), {{"wasika", "que"},
                                                         {"kaypika", "que"},
                                                         {"mana", "que"},
                                                         {"mana", "que"},
                                                         {"mana", "spa"},
                                                         {"gente", "spa"},
                                                         {"gerente", "spa"},
                                                         {"juezwan", "mix", {}, {"que", "spa"}}})});
  BOOST_TEST(said(lexicon, "juezwan") == "mix/que: h u e s w a n | mix/spa: j w e s w a n");
  BOOST_TEST(said(lexicon, "gentepi", "mix") == "mix/que: h e n t e p i | mix/spa: j e n t e p i");
  BOOST_TEST(said(lexicon, "wasipika") == "que: w a s i p i k a");
  BOOST_TEST(said(lexicon, "agente") == "spa: a j e n t e");
  const auto mana = lexicon.pronounce("mana", "");
  BOOST_TEST_REQUIRE(mana.size() == 2);
  BOOST_TEST((mana[0].language == "que" && mana[0].log_probability > mana[1].log_probability));
}

BOOST_AUTO_TEST_CASE(a_model_keeps_its_meaning_when_the_data_changes) {
  const Scratch data;
  std::filesystem::create_directories(data / "phonesets");
  std::filesystem::create_directories(data / "lexicons");
  data.write("phonesets/xyz.phones", "a a\nk k\n");
  data.write("lexicons/xyz.rules", "a > a\nc > k\n");
  const auto model = train(Lexicon({.data_folders = {data.path()}}), {{"ca", "xyz"}});
  data.write("phonesets/xyz.phones", "a ɑ\ns s\n");
  data.write("lexicons/xyz.rules", "a > a\nc > s\n");
  data.write("lexicons/xyz.dict", "aca s a\n");
  for (const auto& folders : {std::vector<Path>{data.path()}, std::vector<Path>{}}) {
    const Lexicon later({.model = model, .data_folders = folders});
    BOOST_TEST(said(later, "aca") == "xyz: a k a");
    BOOST_TEST(later.phone("xyz", "a").ipa == "a");
  }
}

BOOST_AUTO_TEST_CASE(a_foreign_word_under_a_sentences_tag_is_also_said_as_its_own_language_says_it) {
  const Lexicon lexicon = for_training();
  BOOST_TEST(contains(said(lexicon, "college", "nso", true), "nso/eng: k aa l ih jh"));
  BOOST_TEST(contains(said(lexicon, "college", "nso", true), "nso: k o l l e g e"));
  BOOST_TEST(said(lexicon, "pele", "nso", true) == "nso: p e l e");
  BOOST_TEST(!contains(said(lexicon, "college", "swa", true), "eng"));
}
