// A whole utterance to its best few sentences, each with the evidence for it.
#pragma once

#include <vector>

#include "search/evidence.h"

namespace tsebe {

/// Another sentence with the very same sounds.
struct SoundAlike {
  std::vector<WordSegment> segments;
  float loss = 0;  ///< By the weights of the grammar and of pronunciations, in the search's nats.
};

struct Candidate {
  std::vector<WordSegment> segments;
  Evidence evidence;  ///< That it was this or one of its sound-alikes, which are no rivals.
  std::vector<SoundAlike> sound_alikes;
};

struct Decoding {
  std::vector<Candidate> candidates;
  std::vector<WordSegment> leading;  ///< The best path, finished or not. An unfinished word reads as a pause.
};

struct DecoderOptions {
  float beam = 0;
  int state_count = 0;
  float rival_beam = 0;  ///< Margins are measured up to this many nats.
  std::vector<StateId> silence;
  std::vector<int> meanings;               ///< As in Rivals.
  std::vector<int> keys;                   ///< As for best_paths.
  int max_states = Viterbi::kAnyStates;    ///< In play at one frame. It grows when the beam is widened.
  int states_limit = Viterbi::kAnyStates;  ///< But never beyond this.
  int harder_tokens = 0;                   ///< What a second search may spend over all its frames.
  bool finds_sound_alikes = false;
};

/// As Viterbi::begin takes them.
struct Pruning {
  float beam = 0;
  int max_states = 0;
};

/// Immutable and thread-safe.
class Decoder {
 public:
  Decoder(SearchGraph graph, DecoderOptions options);

  /// Up to `count` sentences, best first; none if no path survives even the widest beam. Memory is bounded:
  /// a search too large to keep gives one sentence with no rivals, and its words get a middling margin.
  /// With a count of 0, it finds only the leading path. Without `widen`, it tries only the first beam.
  Decoding decode(StateScorer& scorer, int count, bool widen = true, std::optional<Pruning> first = {}) const;

  /// A wider search of so many frames, within `harder_tokens`, if it would keep many more.
  std::optional<Pruning> harder_pruning(int frames) const;

 private:
  struct Found;

  // `beam` is that of `first`, or a wider one.
  Found find(StateScorer& scorer, int count, Pruning first, float beam) const;
  Candidate examine(const GraphPath& path, const Found& found, StateScorer& scorer) const;

  SearchGraph graph_;
  ArrivingArcs arriving_;
  DecoderOptions options_;
  int choices_;
};

}  // namespace tsebe
