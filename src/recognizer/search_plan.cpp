#include "recognizer/search_plan.h"

#include "recognizer/confidence.h"
#include "recognizer/meanings.h"

namespace tsebe {
namespace {

// A grammar with this many words outside its loops is searched as a directory: see docs/directories.md.
constexpr int kDirectoryWords = 2000;
constexpr double kDirectoryStates = 500;  // in play at one frame, at the model's own beam

// Of its second search.
constexpr float kCloseFit = 7;  // in units of Calibration::nats
constexpr double kHopeless = 0.001;
constexpr double kLikely = 0.8;
constexpr int kHarderTokens = 1'000'000;

}  // namespace

Decoder make_decoder(const Engine& engine, const WordNetwork& grammar, const SearchOptions& options,
                     int states_limit, WayLanguages& languages) {
  const Model& model = engine.model;
  Vocabulary vocabulary = pronounce(grammar, engine.lexicon, model.phones);
  languages = std::move(vocabulary.languages);
  const std::vector<bool> looping = looping_arcs(grammar);
  auto [wordings, meanings] = number_meanings(grammar, vocabulary.strings, looping);
  DecoderOptions decoding{.beam = options.beam,
                          .state_count = state_count(model),
                          .rival_beam = kWidestMargin * model.calibration.nats,
                          .silence = model.hmms.find({.centre = model.search.graph.pause}).states,
                          .meanings = std::move(meanings),
                          .keys = std::move(wordings),
                          .states_limit = states_limit};
  int unrepeated = 0;
  for (std::size_t arc = 0; arc < looping.size(); ++arc)
    unrepeated += !looping[arc] && decoding.keys[arc] >= 0;
  decoding.finds_sound_alikes =  // but a plain loop of words is dictation
      unrepeated > 0 ||
      std::ranges::any_of(grammar.words, [](const Word& word) { return word.value.has_value(); });
  float lookahead = 0;
  if (unrepeated >= kDirectoryWords) {
    const double widening = options.beam / fit_to_grammar(model.search, grammar).beam;
    decoding.max_states = std::clamp(kDirectoryStates * widening * widening, kDirectoryStates, 1e9);
    decoding.harder_tokens = widening < 1 ? 0 : kHarderTokens;
    lookahead = std::max(options.graph.grammar_scale / 4, 1.0F);
  }
  PhoneNetwork phones = spell_out(grammar, vocabulary.strings, options.graph, lookahead);
  vocabulary = {};
  SearchGraph graph(std::move(phones), model.hmms);
  graph.pay_early();
  return {std::move(graph), std::move(decoding)};
}

// A path that was pruned can win only by fitting better where the answer fits badly. So the answer's misfit
// says how far behind a better one may have been.
std::optional<Pruning> second_search(const Decoder& decoder, const Evidence& answer, int frames,
                                     const Calibration& calibration) {
  constexpr float kLeastBeam = 0.25F;  // of the widest
  constexpr float kRegained = 0.3F;    // of the misfit
  float misfit = answer.stray;
  for (const WordEvidence& word : answer.words) misfit += word.total_gap;
  std::optional<Pruning> harder = decoder.harder_pruning(frames);
  if (!harder || misfit < kCloseFit * calibration.nats) return std::nullopt;
  const double confidence = weigh(answer, calibration).sentence;
  if (confidence < kHopeless || confidence > kLikely) return std::nullopt;
  harder->beam = std::min(harder->beam, kLeastBeam * harder->beam + kRegained * misfit);
  return harder;
}

}  // namespace tsebe
