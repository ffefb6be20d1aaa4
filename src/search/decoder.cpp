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

struct Outcome {
  std::vector<GraphPath> paths;
  std::optional<std::vector<Link>> links;
};

int count_meanings(std::vector<int> meanings) {
  std::erase_if(meanings, [](int meaning) { return meaning < 0; });
  std::ranges::sort(meanings);
  return std::ranges::unique(meanings).begin() - meanings.begin();
}

// Drops the links that are a word of a sound-alike, in about its place.
void drop_sound_alikes(std::vector<Link>& links, std::span<const SoundAlike> alikes,
                       std::span<const int> keys) {
  std::set<std::pair<int, int>> middles;  // of words, by key
  for (const SoundAlike& alike : alikes)
    for (const WordSegment& word : alike.segments)
      if (word.word_arc != WordSegment::kPause)
        middles.emplace(keys[word.word_arc], (word.first_frame + word.end_frame) / 2);
  if (middles.empty()) return;
  std::erase_if(links, [&](const Link& link) {
    if (link.word_arc == WordSegment::kPause) return false;
    const auto next = middles.lower_bound({keys[link.word_arc], link.first_frame});
    return next != middles.end() && *next < std::pair(keys[link.word_arc], link.end_frame);
  });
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

Decoding Decoder::decode(StateScorer& scorer, int count, bool widen, std::optional<Pruning> first) const {
  const Pruning pruning = first.value_or(Pruning{options_.beam, options_.max_states});
  if (count == 0) {
    Viterbi search(graph_);
    search.begin(pruning.beam, std::min(pruning.max_states, options_.states_limit));
    search.advance(scorer);
    return {.leading = segment(graph_, search.leading_path())};
  }
  GraphPath leading;
  ScoreCache scores(scorer, options_.state_count);
  const auto outcome = with_wider_beams(pruning.beam, [&](float beam) -> std::optional<Outcome> {
    Viterbi search(graph_, count > 1 && beam == pruning.beam ? kMaxTokensForSeveral : kMaxTokens);
    search.begin(beam,
                 std::min<double>(options_.states_limit, 1.0 * pruning.max_states * beam / pruning.beam));
    search.advance(scores);
    leading = search.leading_path();
    const std::optional<GraphPath> best = search.path();
    if (!best) return widen ? std::nullopt : std::optional(Outcome{});
    if (!search.kept_all()) return Outcome{{*best}};
    return Outcome{count > 1 ? best_paths(search, arriving_, count, options_.keys) : std::vector{*best},
                   find_links(search, arriving_, options_.rival_beam)};
  });
  Decoding decoding{.leading = segment(graph_, leading)};
  if (!outcome) return decoding;

  scores.make_room();
  const float rival_beam = (outcome->links ? 1 : kMiddlingMargin) * options_.rival_beam;
  for (const GraphPath& path : outcome->paths) {
    Candidate& candidate = decoding.candidates.emplace_back(Candidate{segment(graph_, path)});
    if (options_.finds_sound_alikes)
      for (const GraphPath& alike : sound_alikes(graph_, path, options_.meanings))
        candidate.sound_alikes.push_back(
            {segment(graph_, alike), static_cast<float>(path.log_score - alike.log_score)});
    std::vector<Link> links = outcome->links.value_or(std::vector<Link>());
    drop_sound_alikes(links, candidate.sound_alikes, options_.meanings);
    candidate.evidence = measure_fit(graph_, path, candidate.segments, options_.silence, scores);
    measure_margins({links, rival_beam, options_.meanings}, candidate.segments,
                    outcome->paths[0].log_score - path.log_score, candidate.evidence);
    candidate.evidence.shortfall = std::max(leading.log_score - outcome->paths[0].log_score, 0.0);
    candidate.evidence.choices = choices_;
  }
  return decoding;
}

}  // namespace tsebe
