#include "search/score_cache.h"

#include <utility>

namespace tsebe {
namespace {

constexpr std::size_t kMaxKept = (16 << 20) / sizeof(Lanes);

}  // namespace

void ScoreCache::make_room() {
  if (kept_ <= kMaxKept) return;
  kept_ = 0;
  for (Block& block : blocks_) block = {block.best};
}

StateScorer& ScoreCache::loaded_source() {
  if (std::exchange(source_block_, block_) != block_) source_.load(block_ * kBlockFrames);
  return source_;
}

void ScoreCache::prepare(int first_frame, int /*count*/) {
  block_ = first_frame / kBlockFrames;
  if (block_ == blocks_.size()) blocks_.push_back({loaded_source().best()});
}

void ScoreCache::compute(StateId state, Lanes& scores) {
  Block& block = blocks_[block_];
  if (source_block_ != block_)
    if (const auto found = std::ranges::find(block.states, state); found != block.states.end()) {
      scores = block.scores[found - block.states.begin()];
      return;
    }
  scores = loaded_source()[state];
  if (++kept_ > kMaxKept) return;
  block.states.push_back(state);
  block.scores.push_back(scores);
}

}  // namespace tsebe
