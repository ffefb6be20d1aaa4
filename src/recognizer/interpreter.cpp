#include "recognizer/interpreter.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "corpus/result_formats.h"
#include "features/voicing.h"
#include "recognizer/confidence.h"
#include "recognizer/meanings.h"
#include "recognizer/namesakes.h"
#include "recognizer/valid_values.h"
#include "search/sound_alikes.h"

namespace tsebe {
namespace {

double seconds_of(const Clip& clip, const Engine& engine) {
  return 1.0 * clip.samples.size() / engine.front_end.sample_rate();
}

void refuse_as_silent(Result& result) {
  result.status = Status::kNoInput;
  result.reason = "the recording holds no speech";
}

void refuse_as_unfitting(double start_seconds, Result& result) {
  result.status = Status::kNoMatch;
  result.reason = fmt::format("no whole sentence fits its {:.2f} s, even with a wider beam",
                              result.end_seconds - start_seconds);
}

void refuse_as_invalid(std::string_view check, Result& result) {
  result.status = Status::kNoMatch;
  result.reason = fmt::format("no likely sentence passes the {} check", check);
}

struct Clock {
  const Features& features;
  double offset_seconds;

  double start(int first_frame) const { return offset_seconds + features.start_seconds(first_frame); }
  double end(int end_frame) const { return offset_seconds + features.end_seconds(end_frame - 1); }

  TimedWord time(const Word& word, const std::string& language, const WordSegment& found) const {
    return {word.spelling, language, start(found.first_frame), end(found.end_frame)};
  }
};

// A grammar with this many words outside its loops is searched as a directory: see docs/directories.md.
constexpr int kDirectoryWords = 2000;
constexpr double kDirectoryStates = 500;  // in play at one frame, at the model's own beam

// A directory is searched again, harder, for an answer that fits loosely and is neither likely nor hopeless.
constexpr float kCloseFit = 7;  // in units of Calibration::nats
constexpr double kHopeless = 0.001;
constexpr double kLikely = 0.8;
constexpr int kHarderTokens = 1'000'000;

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

}  // namespace

Interpreter::Interpreter(std::shared_ptr<const Engine> engine, WordNetwork grammar,
                         const SearchOptions& options, int states_limit)
    : Interpreter(std::move(engine), options, std::move(grammar), states_limit) {}

Interpreter::Interpreter(const std::shared_ptr<const Engine>& engine, WordNetwork grammar)
    : Interpreter(engine, fit_to_grammar(engine->model.search, grammar), std::move(grammar)) {}

Interpreter::Interpreter(std::shared_ptr<const Engine> engine, const SearchOptions& options,
                         WordNetwork&& grammar, int states_limit)
    : engine_(std::move(engine)),
      grammar_(std::move(grammar)),
      grammar_scale_(options.graph.grammar_scale),
      decoder_(make_decoder(*engine_, grammar_, options, states_limit, languages_)),
      acceptor_(grammar_) {}

const WordSteps& Interpreter::steps() const {
  return steps_.get([&] { return WordSteps(grammar_); });
}

Result Interpreter::interpret(Clip clip, const Answering& answering, Prefix* prefix, bool widen) const {
  Result result{.end_seconds = clip.start_seconds + seconds_of(clip, *engine_)};
  Features features = engine_->front_end.compute(clip.samples);
  const bool takes_anything = answering.threshold == 0;
  Decoding decoding;
  if (features.has_sound || takes_anything)
    decoding = find_candidates(std::move(features.frames), clip.samples, answering.sentences, widen);
  if (prefix) *prefix = read_prefix(decoding.leading, features, clip.start_seconds);
  if (!decoding.candidates.empty())
    answer(decoding.candidates, features, clip.start_seconds, answering, result);
  else if (features.has_sound && !grammar_.check.empty())
    refuse_as_invalid(grammar_.check, result);
  else if (features.has_sound)
    refuse_as_unfitting(clip.start_seconds, result);
  else
    refuse_as_silent(result);
  return result;
}

Decoding Interpreter::find_candidates(Matrix frames, std::span<const float> samples, int count,
                                      bool widen) const {
  frames = project(std::move(frames), engine_->model.projection);
  const double seconds = 1.0 * samples.size() / engine_->front_end.sample_rate();
  const auto at = [&](int frame) {
    return samples.begin() + samples.size() * frame / std::max(frames.rows(), 1);
  };
  const auto scorer = engine_->acoustics.scorer(frames);
  const auto search = [&](std::optional<Pruning> pruning) {
    Decoding decoding =
        decoder_.decode(*scorer, sentences_to_find(grammar_, count, seconds), widen && !pruning, pruning);
    keep_valid(decoding.candidates, count, grammar_, acceptor_, engine_->model.calibration);
    for (auto& [segments, evidence, sound_alikes] : decoding.candidates)
      for (auto word = evidence.words.begin(); const WordSegment& found : segments)
        if (found.word_arc != WordSegment::kPause)
          word++->aperiodicity =
              aperiodicity({at(found.first_frame), at(found.end_frame)}, engine_->front_end.sample_rate());
    return decoding;
  };
  Decoding first = search({});
  if (first.candidates.empty()) return first;
  const std::optional<Pruning> harder = second_search(decoder_, first.candidates[0].evidence,
                                                      scorer->frame_count(), engine_->model.calibration);
  if (!harder) return first;
  Decoding second = search(harder);
  return second.candidates.empty() ? std::move(first) : std::move(second);
}

void Interpreter::answer(std::span<const Candidate> candidates, const Features& features,
                         double offset_seconds, const Answering& answering, Result& result) const {
  const Calibration& calibration = engine_->model.calibration;
  std::set<std::pair<std::string, std::string>> given;
  double most = 1;  // a sentence is no likelier than those before it, and only one can be right
  double unclaimed = 1;
  double confidence = 0;  // in the best sound, however many read it
  std::size_t count = answering.sentences;
  for (const Candidate& candidate : candidates) {
    std::vector<Hypothesis> readings = read(candidate, features, offset_seconds);
    const bool is_best = given.empty();
    if (is_best) count = std::max(count, readings.size());
    for (Hypothesis& hypothesis : readings) {
      if (!given.emplace(to_string(hypothesis), hypothesis.value).second) continue;
      const double own = std::min({*hypothesis.confidence, most, unclaimed});
      hypothesis.confidence = own;
      unclaimed -= own;
      if (is_best) confidence += own;
      if (&hypothesis == readings.data()) most = own;
      result.alternatives.push_back(std::move(hypothesis));
    }
  }
  result.alternatives.resize(std::min(count, result.alternatives.size()));
  std::ranges::stable_sort(result.alternatives, std::greater(), &Hypothesis::confidence);

  const Evidence& evidence = candidates[0].evidence;
  // A sentence that a check preferred to a likelier one is a guess, which its length does not excuse.
  const int words = evidence.loss > 0 ? 1 : evidence.words.size();
  const double threshold = answering.threshold.value_or(default_threshold(calibration, words));
  if (confidence >= threshold) {
    result.best = std::move(result.alternatives[0]);
    result.alternatives.erase(result.alternatives.begin());
  } else if (evidence.speech < calibration.least_speech) {
    refuse_as_silent(result);
  } else {
    result.status = Status::kNoMatch;
    result.reason = fmt::format("its confidence of {:.3f} is below {:.3g}", confidence, threshold);
  }
}

// Every value of the candidate and of the sentences that sound the same.
std::vector<Hypothesis> Interpreter::read(const Candidate& candidate, const Features& features,
                                          double offset_seconds) const {
  const Confidence confidence = weigh(candidate.evidence, engine_->model.calibration);
  std::vector<int> ends;  // of the candidate's own words
  for (const WordSegment& found : candidate.segments)
    if (found.word_arc != WordSegment::kPause) ends.push_back(found.end_frame);

  std::vector<Reading> readings;
  std::set<std::string> valued;
  const auto add = [&](std::span<const WordSegment> segments, double log_weight) {
    Hypothesis hypothesis{.confidence = confidence.sentence};
    std::vector<Word> heard;
    std::string wording;
    for (const WordSegment& found : segments) {
      if (found.word_arc == WordSegment::kPause) continue;
      const int index = grammar_.arcs[found.word_arc].word;
      const Word& word = heard.emplace_back(grammar_.words[index]);
      wording += word.spelling + '@' + word.language + ' ';
      if (!word.printed) continue;
      hypothesis.words.push_back(
          Clock{features, offset_seconds}.time(word, languages_.of(index, found.pronunciation), found));
      const std::size_t place =
          std::ranges::upper_bound(ends, (found.first_frame + found.end_frame) / 2) - ends.begin();
      hypothesis.words.back().confidence =
          ends.empty() ? 0 : confidence.words[std::min(place, ends.size() - 1)];
    }
    if (!valued.insert(wording).second) return;
    const std::vector<Verdict> verdicts = acceptor_.accept_all(heard, kMaxSoundAlikes);
    for (const Verdict& verdict : verdicts) {
      if (!verdict.accepted && !readings.empty()) continue;
      hypothesis.value = verdict.value;
      readings.push_back({hypothesis, log_weight + verdict.log_weight - verdicts[0].log_weight});
    }
  };
  add(candidate.segments, 0);
  constexpr double kGrain = 0.01;  // coarser than the search's rounding, so that equal weights stay equal
  for (const auto& [segments, loss] : candidate.sound_alikes)
    add(segments, -kGrain * std::round(loss / std::max<double>(grammar_scale_, kGrain) / kGrain));
  return share_confidence(std::move(readings));
}

Prefix Interpreter::read_prefix(std::span<const WordSegment> segments, const Features& features,
                                double offset_seconds) const {
  Hypothesis heard;
  std::vector<int> words;
  for (const WordSegment& found : segments) {
    if (found.word_arc == WordSegment::kPause) continue;
    const int index = words.emplace_back(grammar_.arcs[found.word_arc].word);
    if (const Word& word = grammar_.words[index]; word.printed)
      heard.words.push_back(
          Clock{features, offset_seconds}.time(word, languages_.of(index, found.pronunciation), found));
  }
  const auto [complete, can_go_on] = steps().follow(words);
  return {std::move(heard), complete, can_go_on};
}

Result align(const Engine& engine, Clip clip, const Utterance& utterance, const SearchOptions& options) {
  if (!utterance.transcript) throw Error(utterance.place, "there is no text to align");
  const std::vector<WordUse> words = spoken_words(utterance);
  const std::vector<Pronunciations> ways = engine.lexicon.pronounce_all(words);
  Result result{.end_seconds = clip.start_seconds + seconds_of(clip, engine)};
  Features features = engine.front_end.compute(clip.samples);
  if (!features.has_sound) {
    refuse_as_silent(result);
    return result;
  }
  const WordNetwork sentence = sentence_network(words);
  const SearchGraph graph(sentence, to_phone_strings(words, ways, engine.lexicon, engine.model.phones),
                          engine.model.hmms, options.graph);
  const Matrix frames = project(std::move(features.frames), engine.model.projection);
  const std::optional<GraphPath> path = best_path(graph, *engine.acoustics.scorer(frames), options.beam);
  if (!path) {
    refuse_as_unfitting(clip.start_seconds, result);
    return result;
  }

  const Clock clock{features, clip.start_seconds};
  for (const WordSegment& found : segment(graph, *path)) {
    if (found.word_arc == WordSegment::kPause) continue;
    const Pronunciation& way = ways[found.word_arc][found.pronunciation];
    TimedWord& word =
        result.best.words.emplace_back(clock.time(sentence.words[found.word_arc], way.language, found));
    for (int i = 0; const PhoneSegment& phone : found.phones)
      word.phones.push_back({way.phones[i++], clock.start(phone.first_frame), clock.end(phone.end_frame())});
  }
  result.best.value = to_string(result.best);
  return result;
}

}  // namespace tsebe
