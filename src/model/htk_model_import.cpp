#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.h"
#include "grammar/words.h"
#include "lexicon/snapshot.h"
#include "lexicon/word_list.h"
#include "model/htk_model_conversion.h"

namespace tsebe {
namespace {

constexpr float kGrammarScale = 12;
constexpr float kBeam = 250;
const std::string kOwnPhones(kUndeterminedLanguage);

FeatureOptions find_features(const HtkModel& htk, const HtkConfig& config, int sample_rate) {
  FeatureOptions features = feature_options(config);
  if (sample_rate > 0) features.mfcc.sample_rate = sample_rate;
  if (features.mfcc.sample_rate == 0)
    throw Error("the configuration has no SOURCERATE: give the training audio's rate with --sample-rate");
  check(features);
  htk.check_features(parameter_kind(features),
                     Mfcc(features.mfcc).dimension() * (1 + features.differential_windows.size()),
                     config.find("HPARM", "TARGETKIND")->place);
  return features;
}

// What the sentence markers sound like, or else the model named for silence.
PhoneId find_silence(const HtkModel& htk) {
  for (const auto& [word, entries] : htk.dictionary)
    if (is_silence_marker(word) && entries[0].phones.size() == 1) return htk.phones_of(entries[0])[0];
  for (const auto& [name, id] : htk.phone_ids)
    if (fold(name) == "sil") return id;
  throw Error({htk.dictionary_file},
              "no model is known as silence: add a line such as \"SENT-START [] sil\"");
}

// The entries without the pauses at their ends, which the search adds for itself.
std::vector<DictionaryEntry> spoken_forms(const HtkModel& htk, PhoneId silence) {
  const auto is_pause = [&](const std::string& name) {
    return name == htk.hmms.phones[silence].name || fold(name) == "sp";
  };
  std::vector<DictionaryEntry> spoken;
  for (DictionaryEntry entry : htk.dictionary | std::views::values | std::views::join) {
    if (entry.word.starts_with('#') || is_silence_marker(entry.word)) continue;
    htk.phones_of(entry);
    while (!entry.phones.empty() && is_pause(entry.phones.back())) entry.phones.pop_back();
    entry.phones.erase(entry.phones.begin(), std::ranges::find_if_not(entry.phones, is_pause));
    if (!entry.phones.empty()) spoken.push_back(std::move(entry));
  }
  if (spoken.empty()) throw Error({htk.dictionary_file}, "this dictionary has no pronunciations");
  return spoken;
}

// Every phone stands for itself. Those that are `language`'s (or, if that is empty, the best fitting
// language's, which it then names) also stand for that language's.
SuperPhoneSet match_phones(const HtkModel& htk, const std::vector<DictionaryEntry>& entries,
                           std::string& language) {
  const LanguageData data({}, default_data_folders());
  PhoneSet best;
  NotationFit best_fit;
  for (const std::string& code : language.empty() ? data.languages() : std::vector{language}) {
    const std::optional<DataFile> file = data.text(phone_set_file(code));
    if (!file) continue;
    PhoneSet set(code, file->content, file->name);
    const NotationFit fit = fit_notation(entries, set);
    if (!fit.convincing() || fit.share <= best_fit.share) continue;
    std::tie(best, best_fit, language) = std::tuple(std::move(set), fit, code);
  }
  if (language.empty()) language = kOwnPhones;
  SuperPhoneSet phones;
  for (const auto& [name, id] : htk.phone_ids) {
    phones.members.push_back({{kOwnPhones, name}, id});
    if (const Phone* phone = best.find(name, best_fit.notation)) phones.members.push_back({*phone, id});
  }
  return phones;
}

LexiconFiles store_words(const std::vector<DictionaryEntry>& entries, const std::string& language) {
  std::vector<TrainedWord> words;
  std::vector<std::string> languages{language};
  for (const DictionaryEntry& entry : entries) {
    std::string_view spelling = entry.word;
    const std::string tag = take_language(spelling);
    Pronunciation way = to_pronunciation(entry, kOwnPhones, Origin::kModel);
    way.language = tag.empty() ? language : tag;
    way.log_probability /= kGrammarScale;  // HVite does not scale it
    if (std::ranges::count(languages, way.language) == 0) languages.push_back(way.language);
    words.push_back({std::string(spelling), {std::move(way)}});
  }
  std::ranges::stable_sort(words, std::greater(),
                           [](const TrainedWord& word) { return word.pronunciations[0].log_probability; });
  // As a model's own order, not a user's, since Tsebe may have no files for these languages.
  const LexiconFiles order{{kUntaggedFile, fmt::format("{}\n", fmt::join(languages, " "))}};
  return Lexicon({.model = order}).snapshot(words);
}

// A list knows only some contexts, where a model must answer for all. The edge of an utterance counts as
// silence, and any other gap takes the model that serves the phone most often.
void complete_list(HmmSet& hmms, PhoneId silence) {
  for (PhoneId Triphone::*side : {&Triphone::left, &Triphone::right})
    for (const auto& [triphone, hmm] : std::map(hmms.listed)) {
      Triphone edge = triphone;
      if (std::exchange(edge.*side, kNoPhone) == silence) hmms.listed.emplace(edge, hmm);
    }
  std::vector<std::map<Hmm, int>> uses(hmms.phones.size());
  for (const auto& [triphone, hmm] : hmms.listed) ++uses[triphone.centre][hmm];
  for (PhoneId phone = 0; phone < uses.size(); ++phone)
    if (!uses[phone].empty())
      hmms.listed.emplace(Triphone{.centre = phone}, std::ranges::max_element(uses[phone], {}, [](auto& use) {
                                                       return use.second;
                                                     })->first);
}

}  // namespace

Model import_htk_model(const HtkModel& htk, const HtkConfig& config, const ImportOptions& options) {
  const PhoneId silence = find_silence(htk);
  const std::vector<DictionaryEntry> entries = spoken_forms(htk, silence);
  std::string language = options.language;
  Model model{.front_end = {find_features(htk, config, options.sample_rate)},
              .phones = match_phones(htk, entries, language),
              .hmms = htk.hmms,
              .mixtures = htk.mmf.states,
              .search = {{kGrammarScale, options.word_penalty, silence}, kBeam},
              .calibration = kPlainGaussianCalibration};
  model.lexicon = store_words(entries, language);
  // Only a cross-word set has silence as a context, whether or not HVite's settings came with it.
  if (!config.find("HNET", "ALLOWXWRDEXP")) model.hmms.cross_word = !model.hmms.phones[silence].transparent;
  complete_list(model.hmms, silence);
  return model;
}

}  // namespace tsebe
