#include "training/phone_sharing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "training/monophones.h"

namespace tsebe {
namespace {

// Admits a difference of length or aspiration, or a slightly closer vowel, but not voicing or another place.
constexpr double kIpaThreshold = 0.075;

// The frames at which a phone's own speech counts for as much as its IPA.
constexpr double kTrustedFrames = 300;

// What the same IPA leads one to expect of the data. With less, a phone that was hardly heard would displace
// a match.
constexpr double kSameSoundDistance = 0.1;

constexpr std::array kWeights{0.25F, 0.5F, 0.25F};

using Family = std::vector<int>;  // of members

// Joins the two families with the least mean distance between them, while it is under the threshold and they
// have no language in common. So two phones of one language are never one sound, and its words stay distinct.
std::vector<Family> find_families(const SuperPhoneSet& phones, const Matrix& distances, double threshold) {
  const auto distance = [&](const Family& a, const Family& b) {
    double sum = 0;
    for (const int i : a)
      for (const int j : b) {
        if (phones.members[i].phone.language == phones.members[j].phone.language) return threshold;
        sum += distances[i][j];
      }
    return sum / (a.size() * b.size());
  };
  std::vector<Family> families(phones.members.size());
  for (int i = 0; i < families.size(); ++i) families[i] = {i};
  for (;;) {
    std::tuple<double, int, int> nearest{threshold, 0, 0};
    for (int a = 0; a < families.size(); ++a)
      for (int b = a + 1; b < families.size(); ++b)
        nearest = std::min(nearest, {distance(families[a], families[b]), a, b});
    const auto [least, a, b] = nearest;
    if (least >= threshold) return families;
    families[a].insert(families[a].end(), families[b].begin(), families[b].end());
    families.erase(families.begin() + b);
  }
}

Matrix tabulate(int size, const std::function<double(int, int)>& distance) {
  Matrix distances(size, size);
  for (int i = 0; i < size; ++i)
    for (int j = 0; j < i; ++j) distances[i][j] = distances[j][i] = distance(i, j);
  return distances;
}

double bhattacharyya(const Gaussian& a, const Gaussian& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.mean.size(); ++i) {
    const double variance = (a.variance[i] + b.variance[i]) / 2;
    sum += std::pow(a.mean[i] - b.mean[i], 2) / (8 * variance) +
           std::log(variance * variance / (a.variance[i] * b.variance[i])) / 4;
  }
  return sum;
}

}  // namespace

SuperPhoneSet list_phones(const TrainingSet& set, const Lexicon& lexicon, PhoneSharing sharing,
                          const std::string& apart) {
  std::map<std::pair<std::string, std::string>, int> uses;
  for (const Example& example : set.examples)
    for (const int word : example.words)
      for (const Pronunciation& way : set.pronunciations[word])
        for (const std::string& name : way.phones) ++uses[{way.phone_language, name}];
  SuperPhoneSet all;
  std::vector<int> counts;
  for (const auto& [key, count] : uses) {
    all.members.push_back({lexicon.phone(key.first, key.second)});
    counts.push_back(count);
  }

  const Matrix distances = tabulate(counts.size(), [&](int i, int j) {
    const Phone& a = all.members[i].phone;
    const Phone& b = all.members[j].phone;
    return a.language == apart || b.language == apart ? 1 : written_distance(a, b);
  });
  SuperPhoneSet phones;
  for (PhoneId id = kSilence;
       Family family : find_families(all, distances, sharing == PhoneSharing::kIpa ? kIpaThreshold : 0)) {
    std::ranges::stable_sort(family, std::greater(), [&](int i) { return counts[i]; });
    ++id;
    for (const int i : family)
      phones.members.push_back(
          {all.members[i].phone, id, {id, distances[i][family[0]], i == family[0] ? 0.0F : 1.0F}});
  }
  return phones;
}

TriphoneClusters cluster_triphones(const SuperPhoneSet& phones, const TriphoneSums& sums, float threshold,
                                   std::span<const float> variance_floor) {
  const auto& members = phones.members;
  const Matrix distances = tabulate(members.size(), [&](int i, int j) {
    const StateSums& a = sums.phones[members[i].id];
    const StateSums& b = sums.phones[members[j].id];
    const double written =
        std::lerp(kSameSoundDistance, 1.0, written_distance(members[i].phone, members[j].phone));
    const double frames = std::min(sums.frames(members[i].id), sums.frames(members[j].id));
    if (frames == 0) return written;
    double heard = 0;
    for (int state = 0; state < kStatesPerPhone; ++state)
      heard += bhattacharyya(a[state].fit(variance_floor), b[state].fit(variance_floor)) / kStatesPerPhone;
    return std::lerp(written, heard / (heard + 2), frames / (frames + kTrustedFrames));
  });

  TriphoneClusters clusters{{{-1, {kSilence}, {0}}}, kWeights, threshold};
  clusters.phones.resize(1 + members.size());
  std::map<std::string, int> languages;
  for (Family family : find_families(phones, distances, threshold / kWeights[1])) {
    std::ranges::stable_sort(family, std::greater(), [&](int i) { return sums.frames(members[i].id); });
    for (const int i : family) {
      TriphoneClusters::Kin& kin = clusters.phones[members[i].id];
      kin.language = languages.try_emplace(members[i].phone.language, languages.size()).first->second;
      for (const int j : family) {
        kin.family.push_back(members[j].id);
        kin.distances.push_back(distances[i][j]);
      }
    }
  }
  return clusters;
}

}  // namespace tsebe
