#include "scoring/breakdown.h"

#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <cmath>
#include <map>

#include "corpus/tags.h"
#include "scoring/mixing.h"

namespace tsebe {
namespace {

constexpr int kResamples = 2000;
constexpr int kShuffles = 9999;
constexpr std::size_t kCommonestErrors = 20;

using Random = boost::random::mt19937;  // the standard's numbers, three times as fast

// One utterance's part in a rate.
struct Sample {
  std::int32_t errors;
  std::int32_t words;
};

void append(FigureRow& row, const FigureRow& more) { row.insert(row.end(), more.begin(), more.end()); }

// The bootstrap of Bisani and Ney (ICASSP 2004): utterances are drawn again, with replacement.
FigureRow interval(const std::string& name, std::span<const Sample> samples) {
  Random random;
  std::vector<double> rates;
  for (int i = 0; i < kResamples && samples.size() > 1; ++i) {
    std::int64_t errors = 0;
    std::int64_t words = 0;
    for (std::size_t drawn = 0; drawn < samples.size(); ++drawn) {
      const Sample& sample = samples[static_cast<std::uint64_t>(random()) * samples.size() >> 32];
      errors += sample.errors;
      words += sample.words;
    }
    if (words > 0) rates.push_back(100.0 * errors / words);
  }
  if (rates.empty()) return {{name + "_low"}, {name + "_high"}};
  std::ranges::sort(rates);
  return {{name + "_low", rates[rates.size() / 40]}, {name + "_high", rates.rbegin()[rates.size() / 40]}};
}

// How often swapping the systems on a random half of the utterances gives as large a difference.
double p_value(std::vector<Sample> differences) {
  std::erase_if(differences, [](const Sample& sample) { return sample.errors == 0; });
  std::int64_t observed = 0;
  for (const Sample& sample : differences) observed += sample.errors;
  Random random;
  int as_large = 1;
  for (int shuffle = 0; shuffle < kShuffles; ++shuffle) {
    std::int64_t swapped = 0;
    for (std::size_t i = 0, coins = 0; i < differences.size(); ++i, coins >>= 1) {
      if (i % 32 == 0) coins = random();
      swapped += differences[i].errors * static_cast<int>(coins & 1);
    }
    as_large += std::abs(observed - 2 * swapped) >= std::abs(observed);
  }
  return as_large / (kShuffles + 1.0);
}

FigureRow tally_row(FigureRow row, const Tally& tally) {
  append(row, {{"words", tally.words()},
               {"substitutions", tally.substitutions},
               {"deletions", tally.deletions},
               {"insertions", tally.insertions},
               percent("wer", tally.errors(), tally.words())});
  return row;
}

struct Group {
  Tally tally;
  std::vector<Sample> samples;

  void add(const AlignedUtterance& utterance) {
    tally += utterance.tally;
    samples.push_back(
        {static_cast<int>(utterance.tally.errors()), static_cast<int>(utterance.tally.words())});
  }
  FigureRow row(Figure name) const {
    return tally_row({std::move(name), {"utterances", std::ssize(samples)}}, tally);
  }
};

FigureTable by_speaker(std::span<const AlignedUtterance> utterances) {
  std::map<std::string, Group> speakers;
  for (const AlignedUtterance& utterance : utterances) speakers[utterance.reference->speaker].add(utterance);
  FigureTable table{"by_speaker", "By speaker"};
  for (const auto& [name, group] : speakers)
    if (!name.empty() || speakers.size() > 1) table.rows.push_back(group.row({"speaker", name}));
  return table;
}

FigureTable by_cmi(std::span<const AlignedUtterance> utterances) {
  std::array<Group, kCmiBands.size()> bands;
  for (const AlignedUtterance& utterance : utterances)
    bands[cmi_band(code_mixing_index(utterance.languages(&WordPair::said)))].add(utterance);
  FigureTable table{"by_cmi", "By CMI band"};
  for (std::size_t i = 0; i < bands.size(); ++i)
    append(table.rows.emplace_back(bands[i].row({"band", kCmiBands[i]})), interval("wer", bands[i].samples));
  return table;
}

// An insertion counts against its own language or, if it has none, that of the word before it.
FigureTable by_language(std::span<const AlignedUtterance> utterances) {
  std::map<std::string_view, Tally> languages;
  for (const AlignedUtterance& utterance : utterances) {
    const auto first = std::ranges::find_if(utterance.words, [](const WordPair& word) { return word.said; });
    const TranscriptWord* near = first == utterance.words.end() ? nullptr : first->said;
    for (const WordPair& word : utterance.words) {
      if (word.said) near = word.said;
      const TranscriptWord* owner = word.said || (near && word.heard->language.empty()) ? near : word.heard;
      languages[owner->language.empty() ? "und" : std::string_view(owner->language)].add(word.edit);
    }
  }
  FigureTable table{"by_language", "By language"};
  for (const auto& [code, tally] : languages)
    table.rows.push_back(tally_row({{"language", std::string(code)}}, tally));
  return table;
}

// An insertion between the two words of a switch counts after it.
FigureTable by_switch(std::span<const AlignedUtterance> utterances) {
  enum Position { kElsewhere, kBefore, kAfter };
  std::array<Tally, 3> tallies;
  for (const AlignedUtterance& utterance : utterances) {
    const std::vector<WordPair>& words = utterance.words;
    std::vector<Position> positions(words.size(), kElsewhere);
    for (int i = 0, last = -1; i < words.size(); ++i) {
      if (!words[i].said || !is_language(words[i].said->language)) continue;
      if (last >= 0 && words[last].said->language != words[i].said->language) {
        positions[last] = std::max(positions[last], kBefore);
        for (int j = last + 1; j <= i; ++j)
          if (j == i || !words[j].said) positions[j] = kAfter;
      }
      last = i;
    }
    for (std::size_t i = 0; i < words.size(); ++i) tallies[positions[i]].add(words[i].edit);
  }
  return {"by_switch",
          "At switch points",
          {tally_row({{"position", "before"}}, tallies[kBefore]),
           tally_row({{"position", "after"}}, tallies[kAfter]),
           tally_row({{"position", "elsewhere"}}, tallies[kElsewhere])}};
}

FigureTable commonest_errors(std::span<const AlignedUtterance> utterances) {
  std::map<std::pair<std::string_view, std::string_view>, std::int64_t> counts;
  for (const AlignedUtterance& utterance : utterances)
    for (const WordPair& word : utterance.words)
      if (word.edit != Edit::kHit) ++counts[{word.said_key, word.heard_key}];
  std::vector<std::pair<std::pair<std::string_view, std::string_view>, std::int64_t>> errors(counts.begin(),
                                                                                             counts.end());
  std::ranges::stable_sort(errors, std::greater{}, [](const auto& error) { return error.second; });
  errors.resize(std::min(errors.size(), kCommonestErrors));
  FigureTable table{"confusions", "Commonest errors"};
  for (const auto& [words, count] : errors)
    table.rows.push_back(
        {{"said", std::string(words.first)}, {"heard", std::string(words.second)}, {"count", count}});
  return table;
}

struct Accuracy {
  std::int64_t count = 0;
  std::int64_t right = 0;

  void add(bool is_right) {
    ++count;
    right += is_right;
  }
  FigureRow row(const char* name) const {
    return {{"labels", name}, {"count", count}, {"right", right}, percent("accuracy", right, count)};
  }
};

// Both tables are empty unless some word and its partner have languages.
std::array<FigureTable, 2> language_labels(std::span<const AlignedUtterance> utterances) {
  Accuracy paired_words;
  Accuracy right_words;
  Accuracy main_languages;
  Accuracy sequences;
  std::map<std::string_view, Accuracy> recalled;
  std::map<std::string_view, std::int64_t> given;
  for (const AlignedUtterance& utterance : utterances) {
    for (const WordPair& word : utterance.words) {
      if (!word.said || !word.heard || !is_language(word.said->language) || word.heard->language.empty())
        continue;
      const bool right = word.said->language == word.heard->language;
      paired_words.add(right);
      if (word.edit == Edit::kHit) right_words.add(right);
      recalled[word.said->language].add(right);
      ++given[word.heard->language];
    }
    Tags said = utterance.languages(&WordPair::said);
    Tags heard = utterance.languages(&WordPair::heard);
    if (said.empty()) continue;
    main_languages.add(commonest(said) == commonest(heard));
    for (Tags* tags : {&said, &heard}) tags->erase(std::unique(tags->begin(), tags->end()), tags->end());
    sequences.add(said == heard);
  }
  FigureTable overall{"labels", "Language labels"};
  FigureTable each{"labels_by_language", "Language labels of paired words"};
  if (paired_words.count > 0)
    overall.rows = {paired_words.row("paired words"), right_words.row("right words"),
                    main_languages.row("utterances"), sequences.row("sequences of stretches")};
  for (const auto& [code, words] : recalled)
    each.rows.push_back({{"language", std::string(code)},
                         {"words", words.count},
                         ratio("precision", words.right, given[code], 4),
                         ratio("recall", words.right, words.count, 4),
                         ratio("f_measure", 2 * words.right, words.count + given[code], 4)});
  return {overall, each};
}

}  // namespace

Figures break_down(std::span<const AlignedUtterance> utterances) {
  Group all;
  for (const AlignedUtterance& utterance : utterances) all.add(utterance);
  const auto [labels, labels_by_language] = language_labels(utterances);
  return {interval("wer", all.samples),
          {by_language(utterances), by_cmi(utterances), by_switch(utterances), by_speaker(utterances), labels,
           labels_by_language, commonest_errors(utterances)}};
}

FigureRow compare_systems(std::span<const AlignedUtterance> first, std::span<const AlignedUtterance> second,
                          const std::string& second_name) {
  std::vector<Sample> differences;
  std::int64_t words = 0;
  std::int64_t other_errors = 0;
  std::int64_t difference = 0;
  std::int64_t better = 0;
  std::int64_t worse = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const int more = first[i].tally.errors() - second[i].tally.errors();
    differences.push_back({more, static_cast<int>(first[i].tally.words())});
    words += first[i].tally.words();
    other_errors += second[i].tally.errors();
    difference += more;
    better += more < 0;
    worse += more > 0;
  }
  FigureRow row{
      {"system", second_name}, percent("wer", other_errors, words), percent("difference", difference, words)};
  append(row, interval("difference", differences));
  append(row, {{"p_value", p_value(differences), 4}, {"better", better}, {"worse", worse}});
  return row;
}

}  // namespace tsebe
