#include "lexicon/lexicon.h"

#include <tbb/parallel_for.h>

#include <set>

#include "base/text.h"
#include "lexicon/merged.h"

namespace tsebe {

Lexicon::Lexicon(LexiconSources sources) : merged_(std::make_shared<Merged>(std::move(sources))) {}

Pronunciations Lexicon::pronounce(std::string_view spelling, std::string_view language,
                                  const Codes& mixed_from) const {
  if (spelling.size() > kMaxWordBytes) return {};
  const std::string key = fold(spelling);
  return language.empty() ? merged_->untagged(key) : merged_->tagged(key, std::string(language), mixed_from);
}

std::vector<Pronunciations> Lexicon::pronounce_each(const std::vector<WordUse>& words) const {
  Codes corpus_languages;  // for an utterance that has only mixed words
  for (const auto& word : words)
    if (merged_->training() && !word.language.empty() && word.language != kMixedLanguage)
      add_code(corpus_languages, word.language);
  std::vector<Pronunciations> all(words.size());
  constexpr std::size_t kWordsPerTask = 1024;
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, words.size(), kWordsPerTask), [&](const auto& range) {
    for (std::size_t i = range.begin(); i < range.end(); ++i)
      all[i] = pronounce(words[i].spelling, words[i].language,
                         words[i].mixed_from.empty() ? corpus_languages : words[i].mixed_from);
  });
  return all;
}

std::string Lexicon::why_unsaid(const WordUse& word) const { return merged_->why_unsaid(word); }

std::vector<Pronunciations> Lexicon::pronounce_all(const std::vector<WordUse>& words) const {
  std::vector<Pronunciations> all = pronounce_each(words);
  std::vector<std::string> faults;
  std::set<std::pair<std::string, std::string>> reported;
  for (std::size_t i = 0; i < words.size(); ++i)
    if (all[i].empty() && reported.emplace(fold(words[i].spelling), words[i].language).second)
      faults.push_back(describe(words[i].place, merged_->why_unsaid(words[i])));
  throw_if_any(faults);
  return all;
}

Phone Lexicon::phone(std::string_view language, std::string_view name) const {
  const Language* known = merged_->find(language);
  const Phone* phone = known ? known->phones().named(name) : nullptr;
  return phone ? *phone : Phone{std::string(language), std::string(name)};
}

std::vector<Phone> Lexicon::phones(std::string_view language) const {
  const Language* known = merged_->find(language);
  return known ? known->phones().phones() : std::vector<Phone>{};
}

Codes Lexicon::languages() const { return merged_->languages(); }

bool Lexicon::is_spelled_by_letters(std::string_view language) const {
  return merged_->by_letters(std::string(language));
}

LexiconFiles Lexicon::snapshot(const std::vector<TrainedWord>& words) const {
  return merged_->snapshot(words);
}

}  // namespace tsebe
