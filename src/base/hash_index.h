// Finds equal items among hundreds of thousands, at eight bytes a slot.
#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

namespace tsebe {

/// A hash set of indices into a vector that the caller keeps.
class HashIndex {
 public:
  /// The earlier index of this hash that `is_same`; or else `index`, which is added.
  int find_or_add(std::uint32_t hash, int index, auto is_same) {
    if (2 * count_ >= slots_.size())
      for (const Slot& old : std::exchange(slots_, std::vector<Slot>(std::max<std::size_t>(16, 4 * count_))))
        if (old.index >= 0) slots_[probe(old.hash, [](int) { return false; })] = old;
    Slot& slot = slots_[probe(hash, is_same)];
    if (slot.index < 0) slot = {hash, index}, ++count_;
    return slot.index;
  }

  /// The same, but -1 if there is none.
  int find(std::uint32_t hash, auto is_same) const {
    return slots_.empty() ? -1 : slots_[probe(hash, is_same)].index;
  }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int index = -1;
  };

  std::size_t probe(std::uint32_t hash, auto is_same) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t i = hash & mask;; i = (i + 1) & mask)
      if (slots_[i].index < 0 || (slots_[i].hash == hash && is_same(slots_[i].index))) return i;
  }

  std::vector<Slot> slots_;  // a power of two, at most half full
  std::size_t count_ = 0;
};

}  // namespace tsebe
