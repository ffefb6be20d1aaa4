#include "recognizer/interpreter.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "corpus/result_formats.h"
#include "features/voicing.h"
#include "recognizer/confidence.h"
#include "recognizer/namesakes.h"
#include "recognizer/search_plan.h"
#include "recognizer/valid_values.h"
#include "search/sound_alikes.h"

namespace tsebe {
namespace {

void refuse_as_invalid(std::string_view check, Result& result) {
  result.status = Status::kNoMatch;
  result.reason = fmt::format("no likely sentence passes the {} check", check);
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

}  // namespace tsebe
