#include "scoring/mixing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include "corpus/tags.h"
#include "scoring/same_words.h"

namespace tsebe {
namespace {

std::int64_t switches_in(const Tags& tags) {
  std::int64_t switches = 0;
  for (std::size_t i = 1; i < tags.size(); ++i) switches += tags[i] != tags[i - 1];
  return switches;
}

// Sums over some utterances.
struct Mixing {
  std::int64_t utterances = 0;
  std::int64_t words = 0;
  std::int64_t switches = 0;
  double cmi = 0;
  std::int64_t mixed_words = 0;
  std::int64_t foreign_words = 0;
  std::int64_t with_foreign_word = 0;
  double cesar = 0;

  void add(const Tags& tags, const MixingOptions& options) {
    const std::int64_t foreign = tags.size() - std::ranges::count(tags, options.reference);
    ++utterances;
    words += tags.size();
    switches += switches_in(tags);
    mixed_words += std::ranges::count(tags, "mix");
    foreign_words += foreign;
    cmi += code_mixing_index(tags);
    if (foreign == 0) return;
    ++with_foreign_word;
    const double language_factor = 1 - 1.0 / std::set(tags.begin(), tags.end()).size();
    cesar += language_factor * (options.alpha + (1 - options.alpha) * foreign / tags.size());
  }

  FigureRow after(FigureRow row) const {
    row.insert(row.end(), {{"words", words},
                           {"switch_points", switches},
                           ratio("cmi", cmi, utterances),
                           ratio("pmix", mixed_words, words, 4),
                           ratio("cesar", cesar, utterances, 4)});
    return row;
  }
};

struct LanguageUse {
  std::int64_t words = 0;
  std::int64_t stretches = 0;
  std::vector<double> seconds;  // of the words that have times

  FigureRow row(std::string_view language, std::int64_t all_words, bool timed) {
    FigureRow row{{"language", std::string(language)},
                  {"words", words},
                  ratio("share", words, all_words, 4),
                  {"stretches", stretches}};
    if (!timed) return row;
    std::ranges::sort(seconds);
    const std::size_t count = seconds.size();
    const double total = std::accumulate(seconds.begin(), seconds.end(), 0.0);
    row.insert(row.end(), {{"seconds", total},
                           ratio("mean_word_seconds", total, count, 3),
                           count == 0 ? Figure{"median_word_seconds"}
                                      : ratio("median_word_seconds",
                                              seconds[(count - 1) / 2] + seconds[count / 2], 2, 3)});
    return row;
  }
};

}  // namespace

double code_mixing_index(const Tags& tags) {
  if (tags.empty()) return 0;
  return 50.0 * (tags.size() - std::ranges::count(tags, commonest(tags)) + switches_in(tags)) / tags.size();
}

int cmi_band(double cmi) { return std::min<int>(std::ceil(cmi / 15), kCmiBands.size() - 1); }

Figures measure_mixing(std::span<const Utterance> utterances, const MixingOptions& options) {
  const SameWords same;
  std::vector<Tags> tags;
  Tags all_tags;
  std::map<std::string_view, LanguageUse> uses;
  std::map<std::pair<std::string, std::string>, std::int64_t> switches;
  std::int64_t without_language = 0;
  bool timed = false;
  for (const Utterance& utterance : utterances) {
    Tags& own = tags.emplace_back();
    for (const TranscriptWord* word : same.words_of(&utterance)) {
      without_language += !is_language(word->language);
      if (!is_language(word->language)) continue;
      LanguageUse& use = uses[word->language];
      ++use.words;
      use.stretches += own.empty() || own.back() != word->language;
      if (!own.empty() && own.back() != word->language) ++switches[{std::string(own.back()), word->language}];
      if (word->seconds > 0) use.seconds.push_back(word->seconds);
      timed |= word->seconds > 0;
      all_tags.push_back(own.emplace_back(word->language));
    }
  }
  MixingOptions settled = options;
  if (settled.reference.empty()) settled.reference = commonest(all_tags);

  Mixing all;
  std::array<Mixing, kCmiBands.size()> bands;
  FigureTable each{"by_utterance", "Utterances"};
  for (std::size_t i = 0; i < tags.size(); ++i) {
    all.add(tags[i], settled);
    bands[cmi_band(code_mixing_index(tags[i]))].add(tags[i], settled);
    if (!options.each_utterance) continue;
    Mixing one;
    one.add(tags[i], settled);
    each.rows.push_back(one.after({{"id", utterances[i].id}, {"language", std::string(commonest(tags[i]))}}));
  }

  Figures figures{all.after({{"utterances", all.utterances}}),
                  {{"by_language", "Languages"}, {"by_cmi", "CMI bands"}, {"switches", "Switch points"}}};
  figures.summary.insert(figures.summary.end(),
                         {{"reference", settled.reference},
                          ratio("cmr_utterances", all.with_foreign_word, all.utterances, 4),
                          ratio("cmr_words", all.foreign_words, all.words, 4),
                          {"without_language", without_language}});
  for (auto& [language, use] : uses) figures.tables[0].rows.push_back(use.row(language, all.words, timed));
  for (std::size_t i = 0; i < bands.size(); ++i)
    figures.tables[1].rows.push_back(
        bands[i].after({{"band", kCmiBands[i]}, {"utterances", bands[i].utterances}}));
  for (const auto& [step, count] : switches)
    figures.tables[2].rows.push_back({{"from", step.first}, {"to", step.second}, {"count", count}});
  if (options.each_utterance) figures.tables.push_back(std::move(each));
  return figures;
}

}  // namespace tsebe
