#include "cli/tagging.h"

#include <fmt/core.h>

#include <algorithm>

#include "cli/console.h"
#include "corpus/transcript_files.h"
#include "lexicon/tagger.h"
#include "scoring/same_words.h"

namespace tsebe::cli {
namespace {

std::vector<WordUses> sentences_of(std::span<const Utterance> utterances) {
  const SameWords same;
  std::vector<WordUses> sentences(utterances.size());
  for (std::size_t i = 0; i < utterances.size(); ++i)
    for (const TranscriptWord* word : same.words_of(&utterances[i]))
      sentences[i].push_back({word->spelling, word->language, utterances[i].place});
  return sentences;
}

void copy_tags(std::span<const WordUses> sentences, std::span<Utterance> utterances) {
  for (std::size_t i = 0; i < utterances.size(); ++i) {
    auto tagged = sentences[i].begin();
    for (TranscriptWord& word : *utterances[i].transcript)
      if (tagged != sentences[i].end() && word.spelling == tagged->spelling)
        word.language = tagged++->language;
  }
}

std::size_t count_untagged(std::span<const Utterance> utterances) {
  const SameWords same;
  std::size_t count = 0;
  for (const Utterance& utterance : utterances)
    for (const TranscriptWord& word : *utterance.transcript)
      count += word.language.empty() && !same.key(word.spelling).empty();
  return count;
}

}  // namespace

void TaggingOptions::add_to(Command command) {
  command.add("--tag-from", &examples,
              "Learn to tag words from this tagged manifest (default: ask the lexicons)", "FILE");
  model.add_to(command, "Ask this model's words and languages too");
}

void TaggingOptions::tag(std::span<Utterance> utterances) const {
  const std::size_t untagged = count_untagged(utterances);
  if (untagged == 0) {
    if (!examples.empty()) tell("every word has a language already, so --tag-from was not used");
    return;
  }
  if (examples.empty()) {
    std::vector<WordUses> sentences = sentences_of(utterances);
    std::vector<Path> folders = model.lexicon.data_folders;
    std::ranges::copy(default_data_folders(), std::back_inserter(folders));
    tag_by_lexicon(model.load_lexicon(), LanguageData({}, folders), sentences);
    copy_tags(sentences, utterances);
  } else {
    std::vector<Utterance> all;
    for (const Path& path : examples) {
      std::vector<Utterance> some = read_transcripts(path, Detail::kLanguagesAndTimes);
      const auto is_tagged = [](const Utterance& each) {
        return !std::ranges::all_of(*each.transcript, &std::string::empty, &TranscriptWord::language);
      };
      if (std::ranges::none_of(some, is_tagged)) throw Error({path}, "no word has a language to learn from");
      std::ranges::move(some, std::back_inserter(all));
    }
    tag_like(all, utterances);
  }
  tell(fmt::format("Words without a language, tagged from {}: {}",
                   examples.empty() ? "the lexicons" : "the examples", untagged));
}

bool has_language(std::span<const Utterance> utterances, std::string_view code) {
  return std::ranges::any_of(utterances, [&](const Utterance& each) {
    return std::ranges::count(*each.transcript, code, &TranscriptWord::language) > 0;
  });
}

void tag_like(std::span<const Utterance> examples, std::span<Utterance> utterances) {
  if (count_untagged(utterances) == 0) return;
  std::vector<WordUses> sentences = sentences_of(utterances);
  tag_by_examples(sentences_of(examples), sentences);
  copy_tags(sentences, utterances);
}

}  // namespace tsebe::cli
