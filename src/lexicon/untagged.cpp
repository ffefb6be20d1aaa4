// Which languages a word without a tag is said in. docs/lexicon.md gives the steps.
#include <limits>

#include "lexicon/merged.h"

namespace tsebe {
namespace {

constexpr float kLogClaimed = -1.6F;  // one in five
constexpr std::size_t kMaxJoined = 6;

// The likeliest ways to say one part and then another in the phones of one language.
Pronunciations join(const Pronunciations& firsts, const Pronunciations& seconds) {
  Pronunciations all;
  for (const auto& first : firsts)
    for (const auto& second : seconds) {
      if (first.phone_language != second.phone_language) continue;
      Pronunciation both = first;
      if (first.language != second.language) both.language = kMixedLanguage;
      both.phones.insert(both.phones.end(), second.phones.begin(), second.phones.end());
      both.log_probability += second.log_probability;
      both.origin = std::max(first.origin, second.origin);
      add_pronunciation(all, std::move(both));
    }
  std::ranges::stable_sort(all, std::greater{}, &Pronunciation::log_probability);
  all.resize(std::min(all.size(), kMaxJoined));
  return all;
}

}  // namespace

// The first language that the word is spelled like; of several that a model knows, the one it is most like.
Pronunciations Lexicon::Merged::best_guess(const std::string& key) const {
  const bool compare =
      std::ranges::count_if(untagged_, [&](const auto& code) { return trained_.has_language(code); }) > 1;
  std::pair<bool, float> best_rank;
  Pronunciations best;
  for (const auto& code : untagged_) {
    Guess guess = guessed(key, code, {});
    if (guess.pronunciations.empty()) continue;
    const bool known = compare && trained_.has_language(code);
    if (guess.native && !known && !best_rank.first) return std::move(guess.pronunciations);
    const std::pair rank(guess.native,
                         known ? trained_.likeness(key, code) : std::numeric_limits<float>::lowest());
    if (!best.empty() && rank <= best_rank) continue;
    best = std::move(guess.pronunciations);
    best_rank = rank;
  }
  return best;
}

// Each part of "mokoena-jones" has a language of its own.
Pronunciations Lexicon::Merged::by_parts(const std::string& key) const {
  Pronunciations all;
  for (std::size_t start = 0, end = 0; start < key.size(); start = end + 1) {
    end = std::min(key.find('-', start), key.size());
    if (end == start) continue;
    const Pronunciations part = untagged(key.substr(start, end - start));
    all = all.empty() ? part : join(all, part);
    if (all.empty()) break;
  }
  return all;
}

// Written rules know their own language's words, but learned rules say anything. So between two such
// languages, the second is kept too unless the letters speak only for the first.
Pronunciations Lexicon::Merged::unlisted(const std::string& key) const {
  Pronunciations all = with_accents(best_guess(key));
  const Language* first = all.empty() ? nullptr : find(all.front().language);
  if (first == nullptr) return all;
  if (key.find('-') != std::string::npos) {
    for (auto& one : by_parts(key)) add_pronunciation(all, std::move(one));
    return all;
  }
  for (const auto& code : untagged_) {
    const Language* second = find(code);
    if (second == nullptr || second->by_letters() || first->by_letters() ||
        second->is_learned() == first->is_learned())
      continue;
    const bool stranger = first->is_learned() && !first->resembles(key);
    if (!stranger && !second->resembles(key)) continue;
    for (auto& one : second->guessed(key).pronunciations) {
      one.log_probability += stranger ? 0 : kLogClaimed;
      add_pronunciation(all, std::move(one));
    }
  }
  return all;
}

Pronunciations Lexicon::Merged::untagged(const std::string& key) const {
  Pronunciations all = users(key, std::string(kUndeterminedLanguage));
  if (!all.empty()) return all;
  for (const auto& code : listing_) {
    for (auto& one : listed(key, code)) {
      if (one.origin != Origin::kUser) one.log_probability += trained_.log_share(key, code);
      all.push_back(std::move(one));
    }
  }
  if (all.empty()) return unlisted(key);
  const auto borrowed = [](const auto& one) {
    return one.origin == Origin::kDictionary || one.origin == Origin::kAccent;
  };
  if (!std::ranges::all_of(all, borrowed)) return all;
  // A large dictionary has names from everywhere, and says them its own way.
  for (const auto& code : untagged_) {
    if (code == all.front().language || !find(code)) continue;
    for (auto& one : find(code)->claimed(key))
      all.emplace_back(std::move(one)).log_probability += kLogClaimed;
  }
  return all;
}

}  // namespace tsebe
