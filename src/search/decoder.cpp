#include "search/decoder.h"

#include <set>

#include "search/alternatives.h"
#include "search/score_cache.h"
#include "search/sound_alikes.h"

namespace tsebe {
namespace {

constexpr int kMaxTokens = 2'000'000;
constexpr int kMaxTokensForSeveral = 10 * kMaxTokens;  // sentences, at the first beam
constexpr float kMiddlingMargin = 0.5F;                // of the rival beam

int count_meanings(std::vector<int> meanings) {
  std::erase_if(meanings, [](int meaning) { return meaning < 0; });
  std::ranges::sort(meanings);
  return std::ranges::unique(meanings).begin() - meanings.begin();
}

// The links that are no word of a sound-alike, in about its place.
std::vector<Link> without_sound_alikes(std::vector<Link> links, std::span<const SoundAlike> alikes,
                                       std::span<const int> keys) {
  std::set<std::pair<int, int>> middles;  // of words, by key
  for (const SoundAlike& alike : alikes)
    for (const WordSegment& word : alike.segments)
      if (word.word_arc != WordSegment::kPause)
        middles.emplace(keys[word.word_arc], (word.first_frame + word.end_frame) / 2);
  std::erase_if(links, [&](const Link& link) {
    if (link.word_arc == WordSegment::kPause) return false;
    const auto next = middles.lower_bound({keys[link.word_arc], link.first_frame});
    return next != middles.end() && *next < std::pair(keys[link.word_arc], link.end_frame);
  });
  return links;
}

}  // namespace

Decoder::Decoder(SearchGraph graph, DecoderOptions options)
    : graph_(std::move(graph)),
      arriving_(graph_),
      options_(std::move(options)),
      choices_(count_meanings(options_.meanings)) {}

std::optional<Pruning> Decoder::harder_pruning(int frames) const {
  const int states = options_.harder_tokens / std::max(frames, 1);
  if (states / 2 < options_.max_states) return std::nullopt;
  return Pruning{2 * options_.beam, states};
}

// What the search at one beam found.
struct Decoder::Found {
  GraphPath leading;
  std::vector<GraphPath> paths;
  std::vector<Link> links;
  float rival_beam = 0;  // as in Rivals
};

Decoding Decoder::decode(StateScorer& scorer, int count, bool widen, std::optional<Pruning> first) const {
  const Pruning pruning = first.value_or(Pruning{options_.beam, options_.max_states});
  if (count == 0) {
    Viterbi search(graph_);
    search.begin(pruning.beam, std::min(pruning.max_states, options_.states_limit));
    search.advance(scorer);
    return {.leading = segment(graph_, search.leading_path())};
  }
  ScoreCache scores(scorer, options_.state_count);
  Found found;
  with_wider_beams(pruning.beam, [&](float beam) {
    found = find(scores, count, pruning, beam);
    return !found.paths.empty() || !widen;
  });
  scores.make_room();
  Decoding decoding{.leading = segment(graph_, found.leading)};
  for (const GraphPath& path : found.paths) decoding.candidates.push_back(examine(path, found, scores));
  return decoding;
}

Decoder::Found Decoder::find(StateScorer& scorer, int count, Pruning first, float beam) const {
  Viterbi search(graph_, count > 1 && beam == first.beam ? kMaxTokensForSeveral : kMaxTokens);
  search.begin(beam, std::min<double>(options_.states_limit, 1.0 * first.max_states * beam / first.beam));
  search.advance(scorer);
  GraphPath leading = search.leading_path();
  const std::optional<GraphPath> best = search.path();
  if (!best) return {std::move(leading)};
  if (!search.kept_all()) return {std::move(leading), {*best}, {}, kMiddlingMargin * options_.rival_beam};
  return {std::move(leading),
          count > 1 ? best_paths(search, arriving_, count, options_.keys) : std::vector{*best},
          find_links(search, arriving_, options_.rival_beam), options_.rival_beam};
}

Candidate Decoder::examine(const GraphPath& path, const Found& found, StateScorer& scorer) const {
  Candidate candidate{segment(graph_, path)};
  auto& [segments, evidence, alikes] = candidate;
  if (options_.finds_sound_alikes)
    for (const GraphPath& alike : sound_alikes(graph_, path, options_.meanings))
      alikes.push_back({segment(graph_, alike), static_cast<float>(path.log_score - alike.log_score)});
  std::vector<Link> fewer;
  if (!alikes.empty()) fewer = without_sound_alikes(found.links, alikes, options_.meanings);
  const double best_score = found.paths[0].log_score;
  evidence = measure_fit(graph_, path, segments, options_.silence, scorer);
  measure_margins({alikes.empty() ? found.links : fewer, found.rival_beam, options_.meanings}, segments,
                  best_score - path.log_score, evidence);
  evidence.shortfall = std::max(found.leading.log_score - best_score, 0.0);
  evidence.choices = choices_;
  return candidate;
}

}  // namespace tsebe
