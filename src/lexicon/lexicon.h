// The merged lexicon: how a word of any language is said, and which language an untagged word is in.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "lexicon/language_data.h"
#include "lexicon/phone_set.h"
#include "lexicon/pronunciation.h"
#include "lexicon/trained_words.h"

namespace tsebe {

struct UserDictionary {
  Path path;
  std::string language;  ///< If empty, its phones tell.
};

struct LexiconSources {
  LexiconFiles model;  ///< What `Lexicon::snapshot` gave, if there is a model.
  std::vector<Path> data_folders = default_data_folders();
  std::vector<UserDictionary> dictionaries;
  std::string dictionary_language;   ///< For a dictionary whose phones do not tell.
  bool spell_new_languages = false;  ///< For training: a language with no files is said by its letters.
  std::vector<std::string> untagged_languages;  ///< In order. If empty, the model's or the data folder's.
};

struct WordUse {
  std::string spelling;
  std::string language;  ///< Empty if any will do.
  Place place;
  std::vector<std::string> mixed_from;  ///< For a "mix" word: its utterance's other languages, if known.
};

/// Immutable, cheap to copy, and safe to share between threads. A language's files are read at first use.
class Lexicon {
 public:
  explicit Lexicon(LexiconSources sources = {});

  /// From the first that has the word in a language: the user's dictionaries, the model, the data folder's
  /// lexicon, its large dictionary, spelling rules. None if nothing can say it. Accented forms are added
  /// to all but the user's, unless they are there: to make one unlikely, store it with a low probability.
  Pronunciations pronounce(std::string_view spelling, std::string_view language,
                           const std::vector<std::string>& mixed_from = {}) const;

  /// Element i is for word i. One Error lists the words that nothing can say, and where each is used.
  std::vector<Pronunciations> pronounce_all(const std::vector<WordUse>& words) const;

  /// The same, but such a word just has no pronunciation. `why_unsaid` gives the cause.
  std::vector<Pronunciations> pronounce_each(const std::vector<WordUse>& words) const;
  std::string why_unsaid(const WordUse& word) const;

  /// Has no IPA if the language's phone set does not list the name.
  Phone phone(std::string_view language, std::string_view name) const;

  /// Those of its phone set. Letters and a user's own phones are listed only once a model holds them.
  std::vector<Phone> phones(std::string_view language) const;

  /// The languages that have a phone set.
  std::vector<std::string> languages() const;

  bool is_spelled_by_letters(std::string_view language) const;

  /// What a model keeps: its words, with those of the model it started from, and all but the large files of
  /// their languages. Unless `untagged_languages` was given, untagged words are then tried in the languages
  /// of `words`, after the present ones if those include the most spoken.
  LexiconFiles snapshot(const std::vector<TrainedWord>& words) const;

 private:
  class Merged;
  std::shared_ptr<const Merged> merged_;
};

}  // namespace tsebe
