#include "recognizer/align.h"

#include "corpus/result_formats.h"
#include "model/vocabulary.h"

namespace tsebe {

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
