// What a model keeps of its languages. `model` is the one that training started from, or empty.
#pragma once

#include <functional>

#include "lexicon/codes.h"
#include "lexicon/language.h"
#include "lexicon/trained_words.h"

namespace tsebe {

/// Lists the languages to try an untagged word in.
inline constexpr const char* kUntaggedFile = "lexicons/untagged.txt";

/// `tried`, then the languages of `words`, the most spoken first. A new model drops `tried` if it lacks that
/// one.
Codes untagged_after_training(Codes tried, const std::vector<TrainedWord>& words, const LexiconFiles& model);

/// The small files of the `kept` languages, the model's, those whose phones `words` use, and their accents'.
/// Phones that no set lists are added to their language's.
LexiconFiles language_files(const std::vector<TrainedWord>& words, Codes kept, const Languages& languages,
                            const LexiconFiles& model,
                            const std::function<bool(const std::string&)>& by_letters);

}  // namespace tsebe
