// Behind Lexicon: all the sources of pronunciations, and their order.
#pragma once

#include <map>

#include "lexicon/codes.h"
#include "lexicon/language.h"
#include "lexicon/lexicon.h"

namespace tsebe {

inline constexpr std::size_t kMaxWordBytes = 1000;

/// The words given to it are folded.
class Lexicon::Merged {
 public:
  explicit Merged(LexiconSources given);

  const Language* find(std::string_view code) const { return find_language(languages_, code); }
  Codes languages() const { return data_.languages(); }
  bool by_letters(const std::string& code) const;
  bool training() const { return training_; }
  Pronunciations tagged(const std::string& key, const std::string& code, const Codes& mixed_from) const;
  Pronunciations untagged(const std::string& key) const;
  std::string why_unsaid(const WordUse& word) const;
  LexiconFiles snapshot(const std::vector<TrainedWord>& words) const;

 private:
  bool is_unknown(const std::string& code) const;
  std::string no_language(const std::string& code) const;
  Pronunciations users(const std::string& key, const std::string& code) const;
  Pronunciations listed(const std::string& key, const std::string& code) const;
  Guess guessed(const std::string& key, const std::string& code, const Codes& mixed_from) const;
  Pronunciations with_accents(Pronunciations all) const;
  void add_loans(Pronunciations& all, const std::string& key, const std::string& code) const;

  // The steps of untagged(), which are in untagged.cpp.
  Pronunciations best_guess(const std::string& key) const;
  Pronunciations unlisted(const std::string& key) const;
  Pronunciations by_parts(const std::string& key) const;

  LanguageData data_;
  TrainedWords trained_{data_.model()};
  bool training_;
  bool untagged_given_;
  Codes untagged_;
  Codes listing_;  // the untagged languages, then those of the user's dictionaries
  Languages languages_;
  std::map<std::string, WordList> user_;
};

}  // namespace tsebe
