#include "lexicon/merged.h"

#include <fmt/format.h>

#include "lexicon/dictionary_language.h"
#include "lexicon/letters.h"
#include "lexicon/snapshot.h"

namespace tsebe {
namespace {

const std::string kMixed(kMixedLanguage);
const std::string kUndetermined(kUndeterminedLanguage);

}  // namespace

Lexicon::Merged::Merged(LexiconSources given)
    : data_(std::move(given.model), given.data_folders),
      training_(given.spell_new_languages),
      untagged_given_(!given.untagged_languages.empty()),
      untagged_(std::move(given.untagged_languages)) {
  for (const auto& code : data_.languages()) languages_.try_emplace(code, code, data_, languages_);
  if (const auto file = data_.text(kUntaggedFile); file && !untagged_given_)
    for (const auto& line : data_lines(file->content, file->name))
      for (const auto code : line.fields) untagged_.push_back(fold(code));
  listing_ = untagged_;
  const PhoneSet none;
  for (auto& [path, code] : given.dictionaries) {
    auto entries = spoken_entries(read_text(path), path);
    if (entries.empty()) throw Error({path}, "this dictionary has no pronunciations");
    if (code.empty())
      code = dictionary_language(entries, path, languages_, given.dictionary_language,
                                 training_ ? Codes{} : untagged_);
    add_entries(user_[code], std::move(entries), code, find(code) ? find(code)->phones() : none,
                Origin::kUser);
    add_code(listing_, code);
  }
  for (const auto& code : untagged_)
    if (untagged_given_ && is_unknown(code)) throw Error("for untagged words, " + no_language(code));
}

bool Lexicon::Merged::is_unknown(const std::string& code) const {
  return !training_ && code != kMixed && !find(code) && !user_.contains(code);
}

std::string Lexicon::Merged::no_language(const std::string& code) const {
  return fmt::format("there is no language {} (there are {})", code, fmt::join(languages(), ", "));
}

bool Lexicon::Merged::by_letters(const std::string& code) const {
  if (const Language* language = find(code)) return language->by_letters();
  return training_ && !code.empty() && code != kMixed && !user_.contains(code) &&
         !user_.contains(kUndetermined);
}

Pronunciations Lexicon::Merged::users(const std::string& key, const std::string& code) const {
  const auto words = user_.find(code);
  if (words == user_.end()) return {};
  const auto found = words->second.find(key);
  return found == words->second.end() ? Pronunciations{} : found->second;
}

Pronunciations Lexicon::Merged::listed(const std::string& key, const std::string& code) const {
  Pronunciations all = users(key, code);
  if (!all.empty()) return all;
  all = trained_.find(key, code);
  if (all.empty() && find(code)) all = find(code)->listed(key);
  return with_accents(std::move(all));
}

Guess Lexicon::Merged::guessed(const std::string& key, const std::string& code,
                               const Codes& mixed_from) const {
  if (code != kMixed) {
    if (training_ && by_letters(code)) return {letters_as_phones(key, code)};
    return find(code) ? find(code)->guessed(key) : Guess{};
  }
  Guess guess;
  for (const auto& part : mixed_from.empty() ? untagged_ : mixed_from) {
    if (part == kMixed) continue;
    for (auto& one : guessed(key, part, {}).pronunciations) {
      one.language = kMixed;
      add_pronunciation(guess.pronunciations, std::move(one));
    }
  }
  return guess;
}

Pronunciations Lexicon::Merged::with_accents(Pronunciations all) const {
  if (const Language* language = all.empty() ? nullptr : find(all.front().language))
    language->accents().add_forms(all);
  return all;
}

Pronunciations Lexicon::Merged::tagged(const std::string& key, const std::string& code,
                                       const Codes& mixed_from) const {
  Pronunciations all = users(key, code);
  if (all.empty()) all = users(key, kUndetermined);
  for (auto& one : all) one.language = code;
  if (all.empty()) all = listed(key, code);
  if (!all.empty()) return all;
  Guess guess = guessed(key, code, mixed_from);
  all = with_accents(std::move(guess.pronunciations));
  if (!guess.native && has_code(untagged_, code)) add_loans(all, key, code);
  return all;
}

// A corpus tags a whole sentence with one language, foreign names and all. Such a word keeps its tag.
void Lexicon::Merged::add_loans(Pronunciations& all, const std::string& key, const std::string& code) const {
  for (const auto& lender : untagged_) {
    for (auto& one : listed(key, lender)) {
      one.language = code;
      one.origin = Origin::kAccent;
      add_pronunciation(all, std::move(one));
    }
  }
}

std::string Lexicon::Merged::why_unsaid(const WordUse& word) const {
  if (word.spelling.size() > kMaxWordBytes)
    return fmt::format("a word is longer than the limit of {} bytes", kMaxWordBytes);
  const std::string fault = "nothing can pronounce " + word.spelling;
  if (languages_.empty()) return fault + ": the data folder share/tsebe is not beside the program";
  const std::string& code = word.language;
  if (!code.empty() && is_unknown(code)) return fault + ": " + no_language(code);
  return fmt::format("{} in {}; spell it in letters, or list it in a dictionary given with -l", fault,
                     fmt::join(code.empty() ? listing_ : Codes{code}, " or "));
}

LexiconFiles Lexicon::Merged::snapshot(const std::vector<TrainedWord>& words) const {
  const Codes tried = untagged_given_ ? untagged_ : untagged_after_training(untagged_, words, data_.model());
  LexiconFiles files = language_files(words, tried, languages_, data_.model(),
                                      [&](const std::string& code) { return by_letters(code); });
  files.merge(trained_.files_with(words));
  files[kUntaggedFile] = fmt::format("{}\n", fmt::join(tried, " "));
  return files;
}

}  // namespace tsebe
