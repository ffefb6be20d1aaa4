#include "training/loading.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "features/utterance_audio.h"
#include "model/vocabulary.h"

namespace tsebe {
namespace {

// Embedded re-estimation holds frames times states, so its memory can grow with the square of the length.
constexpr double kMaxSeconds = 300;

void listen(Example& example, const FrontEnd& front_end) {
  const Utterance& utterance = *example.utterance;
  if (!utterance.transcript) throw Error("it has no text");
  Audio audio = read_utterance(utterance, front_end.sample_rate());
  if (audio.samples.size() > kMaxSeconds * audio.sample_rate)
    throw Error(fmt::format("it is longer than the limit of {} s; list its parts with `start` and `end`",
                            kMaxSeconds));
  Features features = front_end.compute(audio.samples);
  if (!features.has_sound) throw Error("its recording is silent");
  example.samples = to_16_bits(audio.samples);
  example.cepstra = std::move(features.frames);
}

// An accent that uses the phones of a language which nobody here speaks would only take speech from the real
// ones.
void drop_unheard_accents(std::vector<Pronunciations>& words) {
  std::set<std::string> heard;
  for (const Pronunciations& ways : words)
    for (const Pronunciation& way : ways)
      if (way.origin != Origin::kAccent) heard.insert(way.phone_language);
  for (Pronunciations& ways : words)
    std::erase_if(ways, [&](const Pronunciation& way) { return !heard.contains(way.phone_language); });
}

void list_words(TrainingSet& set, const std::string& language) {
  std::map<std::tuple<std::string, std::string, std::vector<std::string>>, int> known;
  for (Example& example : set.examples)
    for (WordUse& word : spoken_words(*example.utterance, language)) {
      const auto [entry, is_new] =
          known.try_emplace({fold(word.spelling), word.language, word.mixed_from}, known.size());
      if (is_new) set.vocabulary.push_back(std::move(word));
      example.words.push_back(entry->second);
    }
}

void drop_unused_words(TrainingSet& set) {
  std::vector<WordUse> vocabulary;
  std::vector<Pronunciations> pronunciations;
  std::map<int, int> renumbered;
  for (Example& example : set.examples)
    for (int& word : example.words) {
      const auto [entry, is_new] = renumbered.try_emplace(word, renumbered.size());
      if (is_new) {
        vocabulary.push_back(std::move(set.vocabulary[word]));
        pronunciations.push_back(std::move(set.pronunciations[word]));
      }
      word = entry->second;
    }
  set.vocabulary = std::move(vocabulary);
  set.pronunciations = std::move(pronunciations);
}

void leave_out_unsaid(TrainingSet& set, const Lexicon& lexicon) {
  std::vector<std::string> reasons;
  std::size_t spoiled = 0;
  for (const Example& example : set.examples) {
    std::set<std::string> causes;
    for (const int word : example.words)
      if (set.pronunciations[word].empty()) causes.insert(lexicon.why_unsaid(set.vocabulary[word]));
    reasons.push_back(fmt::format("{}", fmt::join(causes, "; ")));
    spoiled += !causes.empty();
  }
  // So many mean a missing dictionary or the wrong language, and a model of the rest is not what is wanted.
  if (2 * spoiled > reasons.size()) lexicon.pronounce_all(set.vocabulary);
  set.leave_out(reasons, LeftOut::kFaulty);
}

void leave_out_repeats(TrainingSet& set) {
  using Key = std::tuple<std::string, int, double, std::optional<double>, std::vector<int>>;
  const Path here = std::filesystem::current_path();
  std::map<Key, const Utterance*> firsts;
  std::vector<std::string> reasons;
  for (const Example& example : set.examples) {
    const Utterance& own = *example.utterance;
    const auto [first, is_new] = firsts.try_emplace({(here / own.audio).lexically_normal(), own.channel,
                                                     own.start_seconds, own.end_seconds, example.words},
                                                    &own);
    reasons.push_back(is_new ? "" : "it repeats " + to_string(first->second->place));
  }
  set.leave_out(reasons, LeftOut::kUnfit);
}

}  // namespace

TrainingSet load_training_set(std::span<const Utterance> corpus, const Lexicon& lexicon,
                              const FrontEnd& front_end, const TrainingOptions& options, Progress& progress) {
  TrainingSet set{.on_left_out = options.on_left_out};
  for (const Utterance& utterance : corpus) set.examples.push_back({&utterance});
  list_words(set, options.language);
  set.pronunciations = lexicon.pronounce_each(set.vocabulary);
  leave_out_unsaid(set, lexicon);
  leave_out_repeats(set);

  std::vector<std::string> reasons(set.examples.size());
  progress.begin_stage("reading", 1);
  progress.pass(reasons.size(), [&](std::size_t i) {
    try {
      listen(set.examples[i], front_end);
    } catch (const Error& error) {
      reasons[i] = error.what();
    }
  });
  set.leave_out(reasons, LeftOut::kFaulty);
  drop_unused_words(set);
  drop_unheard_accents(set.pronunciations);
  return set;
}

}  // namespace tsebe
