// HTK's model files, and the other HTK files of public projects.
#include "acoustic/mmf.h"

#include <boost/test/unit_test.hpp>

#include "grammar/load.h"
#include "model/htk_model.h"
#include "model/model_file.h"
#include "support/support.h"

namespace tsebe::test {
namespace {

constexpr std::string_view kParts = R"(~o <VecSize> 1 <USER>
~u "u" <Mean> 1 2.5
~v "v" <Variance> 1 4
~m "m" ~u "u" ~v "v"
~s "s" <NumMixes> 3 <Mixture> 1 0.25 ~m "m" <Mixture> 3 0.75 <Mean> 1 -1e+000 ~v "v"
~t "t" <TransP> 3 0 1 0  0 .5 .5  0 0 0
)";

std::string model_named(const std::string& name, std::string_view state = "~s s") {
  return "~h \"" + name + "\" <BeginHMM> <NumStates> 3 <State> 2 " + std::string(state) + " ~t t <EndHMM>\n";
}

Mmf read(const std::string& models) {
  const Scratch scratch;
  return read_mmf(std::array{scratch.write("macros", kParts), scratch.write("hmmdefs", models)});
}

}  // namespace

BOOST_AUTO_TEST_CASE(macros_reach_across_files_and_survive_writing) {
  const Scratch scratch;
  const Mmf first = read(model_named("\\305\\241") + model_named("b"));
  for (const Mmf& mmf : {first, read_mmf(std::array{scratch.write("again", format_mmf(first))})}) {
    BOOST_TEST(mmf.parameter_kind == "USER");
    BOOST_TEST((mmf.models.at("š") == mmf.models.at("b")));
    const Mixture& mixture = mmf.states.at(0);
    BOOST_REQUIRE_EQUAL(mixture.size(), 2);
    BOOST_TEST((mixture[0].weight == 0.25F && mixture[0].mean[0] == 2.5F && mixture[0].variance[0] == 4));
    BOOST_TEST((mixture[1].weight == 0.75F && mixture[1].mean[0] == -1));
  }
}

BOOST_AUTO_TEST_CASE(a_bad_model_file_is_refused_with_its_line_and_cause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"\n" + model_named("a", "~s other"), "hmmdefs:2: ~s \"other\" is not defined"},
           {model_named("a", "<Mean> 2 0 0"), "a vector of 2 values"},
           {model_named("a", "~u u <Variance> 1 0"), "not above zero"},
           {model_named("a", "<Mean> 1 nan"), "not finite"},
           {model_named("a", "~u u <InvCovar> 1 1"), "<INVCOVAR> is not supported"},
           {model_named("a") + model_named("a"), "defined twice"},
           {"~o <StreamInfo> 2 1 1", "more than one stream"},
           {"~j \"transform\"", "~j is not supported"},
           {"~t x <TransP> 3 0 1 0 0 .5 .1 0 0 0", "row 2"},
           {"~h \"a\" <BeginHMM>", "the file ends"}})
    BOOST_TEST(contains(error_of([&models = text] { read(models); }), cause), cause);
}

BOOST_AUTO_TEST_CASE(small_files_that_stand_for_too_much_are_refused) {
  const Scratch scratch;
  std::string mmf = "~u u <Mean> 30000";
  for (int i = 0; i < 30'000; ++i) mmf += " 0";
  for (int i = 0; i < 4000; ++i) mmf += " ~u u ~u u";
  BOOST_TEST(contains(error_of([&] { read_mmf(std::array{scratch.write("mmf", mmf)}); }), "100 million"));
  ModelList biphones;
  for (int i = 0; i < 2001; ++i) biphones["a+" + std::to_string(i)] = "a";
  BOOST_TEST(contains(error_of([&] { make_hmm_set(read(model_named("a")), biphones, Names::kTriphones); }),
                      "4 million"));
  BOOST_TEST(
      contains(error_of([&] { HtkConfig().read(scratch.write("config", "\uFEFF#include \"config\"")); }),
               "config:1: more than the limit of 100"));
}

BOOST_AUTO_TEST_CASE(a_model_with_no_silence_or_with_a_number_too_large_for_an_index_is_refused) {
  const Scratch scratch;
  Model model = load_model(source_path("models/tsebe.model"));
  model.search.beam = 3e38F;
  save_model(model, scratch / "model");
  BOOST_TEST(contains(error_of([&] { load_model(scratch / "model"); }), "too large"));
  model.search.graph.pause = kNoPhone;
  BOOST_TEST(contains(error_of([&] { check(model); }), "search settings"));
}

BOOST_AUTO_TEST_CASE(contexts_follow_the_list_and_the_configuration) {
  const Scratch scratch;
  const std::array files{scratch.write("macros", kParts),
                         scratch.write("hmmdefs", model_named("a") + model_named("a-b", "~m m"))};
  const auto load = [&](std::string_view dictionary, std::string_view settings) {
    HtkConfig config;
    config.read(scratch.write("config", settings));
    return load_htk_model(files, scratch.write("dict", dictionary),
                          scratch.write("list", "a\nb a\nsp a\na-b\nb-a a"), config);
  };
  const auto second_model = [](const HtkModel& model) {
    return model.physical_name(model.triphones(model.phones_of(model.dictionary.at("W")[0]))[1]);
  };
  BOOST_TEST(second_model(load("W a b a", "")) == "a");
  BOOST_TEST(second_model(load("W a a-b", "")) == "a-b");
  BOOST_TEST(second_model(load("W a b a", "FORCECXTEXP = T")) == "a-b");
  BOOST_TEST(load("W a b", "FORCECXTEXP = T\nALLOWXWRDEXP = T").hmms.cross_word);
  BOOST_TEST(contains(error_of([&] { load("W a sp b", "FORCECXTEXP = T"); }), "CFWORDBOUNDARY"));
}

BOOST_AUTO_TEST_CASE(every_wild_model_dictionary_and_network_loads) {
  const Path wild = shared_path("wild");
  for (const auto& [name, models] : {std::pair<std::string, int>{"digits", 30}, {"pizza", 47}}) {
    const std::string stem = wild / "hmm" / (name + "-tied.");
    const HtkModel model = load_htk_model(std::array<Path, 2>{stem + "macros", stem + "hmmdefs"},
                                          wild / "dict" / (name + ".dict"), stem + "tiedlist", {});
    BOOST_TEST(model.mmf.models.size() == models);
    BOOST_TEST(model.mmf.variance_floor.size() == 39);
    const WordNetwork network = load_grammar(wild / "slf" / (name + ".slf"));
    for (const Word& word : network.words)
      for (const Triphone triphone : model.triphones(model.phones_of(model.dictionary.at(word.spelling)[0])))
        BOOST_TEST(model.mmf.models.contains(model.physical_name(triphone)));
  }
  BOOST_TEST(read_mmf(std::array{wild / "hmm/pizza.proto"}).states.size() == 3);
  for (const Path& file : std::filesystem::directory_iterator(wild / "dict"))
    BOOST_TEST(!parse_dictionary(read_text(file), file).empty());
  for (const Path& file : std::filesystem::directory_iterator(wild / "slf"))
    BOOST_TEST(!load_grammar(file).words.empty());
}

}  // namespace tsebe::test
