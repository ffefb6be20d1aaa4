#include "scoring/agreement.h"

#include <algorithm>
#include <map>

#include "corpus/tags.h"
#include "scoring/mixing.h"
#include "scoring/same_words.h"

namespace tsebe {
namespace {

// Each word's labels, from the chosen labellers, if they all gave one.
std::vector<Tags> votes_of(const std::vector<const Labelling*>& chosen) {
  const SameWords same;
  std::vector<Tags> all;
  for (std::size_t u = 0; u < chosen[0]->utterances.size(); ++u) {
    const std::size_t first = all.size();
    for (const Labelling* labelling : chosen) {
      const auto words = same.words_of(&labelling->utterances[u]);
      all.resize(first + words.size());
      for (std::size_t i = 0; i < words.size(); ++i) all[first + i].push_back(words[i]->language);
    }
  }
  std::erase_if(all, [](const Tags& votes) { return std::ranges::any_of(votes, &std::string_view::empty); });
  return all;
}

Figure kappa(std::string name, double observed, double by_chance) {
  return ratio(std::move(name), observed - by_chance, 1 - by_chance, 4);
}

FigureRow cohen_row(const Labelling& first, const Labelling& second) {
  const std::vector<Tags> votes = votes_of({&first, &second});
  std::map<std::string_view, std::array<double, 2>> uses;
  double agreed = 0;
  for (const Tags& pair : votes) {
    agreed += pair[0] == pair[1];
    for (const int side : {0, 1}) ++uses[pair[side]][side];
  }
  const double words = votes.size();
  double chance = 0;
  for (const auto& [label, by] : uses) chance += by[0] * by[1] / (words * words);
  return {{"first", first.name},
          {"second", second.name},
          {"words", std::ssize(votes)},
          ratio("agreement", agreed, words, 4),
          votes.empty() ? Figure{"kappa"} : kappa("kappa", agreed / words, chance)};
}

}  // namespace

std::vector<Utterance> majority_labels(std::span<const Labelling> labellings) {
  std::vector<Utterance> utterances = labellings[0].utterances;
  for (std::size_t u = 0; u < utterances.size(); ++u) {
    for (std::size_t i = 0; TranscriptWord & word : *utterances[u].transcript) {
      Tags votes;
      for (const Labelling& labelling : labellings)
        votes.push_back((*labelling.utterances[u].transcript)[i].language);
      std::erase(votes, "");
      word.language = commonest(votes);
      ++i;
    }
  }
  return utterances;
}

Figures measure_agreement(std::span<const Labelling> labellings) {
  FigureTable pairs{"cohen_kappa", "Cohen's kappa"};
  std::vector<const Labelling*> everyone;
  for (const Labelling& labelling : labellings) {
    for (const Labelling* earlier : everyone) pairs.rows.push_back(cohen_row(*earlier, labelling));
    everyone.push_back(&labelling);
  }
  const std::vector<Tags> votes = votes_of(everyone);
  const double labels = votes.size() * everyone.size();
  std::map<std::string_view, double> uses;
  double agreeing_pairs = 0;
  std::int64_t without_majority = 0;
  for (const Tags& word : votes) {
    without_majority += 2 * std::ranges::count(word, commonest(word)) <= word.size();
    for (const std::string_view label : word) {
      ++uses[label];
      agreeing_pairs += std::ranges::count(word, label) - 1;
    }
  }
  double chance = 0;
  for (const auto& [label, count] : uses) chance += count * count / (labels * labels);
  return {{votes.empty() ? Figure{"fleiss_kappa"}
                         : kappa("fleiss_kappa", agreeing_pairs / labels / (everyone.size() - 1), chance),
           {"without_majority", without_majority}},
          {pairs}};
}

}  // namespace tsebe
