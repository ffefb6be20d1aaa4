// A dictionary as the lexicon uses it: folded words, the phone set's names, and no silence.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "lexicon/dictionary_file.h"
#include "lexicon/phone_set.h"
#include "lexicon/pronunciation.h"

namespace tsebe {

using WordList = std::unordered_map<std::string, Pronunciations>;

/// A dictionary's entries without the silence in and among them. A word with no phones is an Error.
/// An entry that begins with `#` is switched off, and a spreadsheet's two columns may have a header.
std::vector<DictionaryEntry> spoken_entries(std::string_view text, const std::string& file);

struct NotationFit {
  Notation notation = Notation::kName;
  double share = 0;  ///< Of the distinct symbols, those that the phone set has.

  /// Below this, the dictionary has phones of its own, and what matches does so by chance.
  bool convincing() const { return share >= 0.8; }
};

/// The notation in which most of a dictionary's symbols are phones of the set. It is chosen for the whole
/// file, because `D` is one phone in ARPAbet and another in X-SAMPA.
NotationFit fit_notation(const std::vector<DictionaryEntry>& entries, const PhoneSet& phones);

/// An entry's pronunciation, with its phones as they are written.
Pronunciation to_pronunciation(DictionaryEntry entry, const std::string& language, Origin origin);

/// Adds entries under the set's names for their phones. Other symbols stay as they are.
void add_entries(WordList& words, std::vector<DictionaryEntry> entries, const std::string& language,
                 const PhoneSet& phones, Origin origin);

}  // namespace tsebe
