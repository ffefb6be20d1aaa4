// The best way into each node, for one step of a search.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace tsebe {

/// A way into a node: its cost above the token that it comes from, so that one comparison picks both.
using Offer = std::int64_t;
constexpr Offer kNoOffer = std::numeric_limits<Offer>::max();

/// For a small graph: each node has its own.
struct OwnSlot {
  static constexpr bool kHashed = false;
  Offer offer = kNoOffer;
};

/// For a large graph: an open hash table, whose memory follows the nodes in play.
struct HashedSlot {
  static constexpr bool kHashed = true;
  Offer offer = kNoOffer;
  int node = 0;
};

template <typename Slot>
class OfferTable {
 public:
  /// A copy of the table's pointers, which a loop can keep in registers. Use no other until `finish`.
  struct Writer {
    OfferTable* table;
    Slot* slots;
    unsigned mask;
    unsigned* end;
    unsigned* full;

    /// The node's own slot, or an empty one for it.
    unsigned find(int node) const {
      if constexpr (Slot::kHashed) {
        constexpr unsigned kStride = 0x9E3779B1;  // states in play often lie side by side
        unsigned at = node & mask;
        while ((slots[at].node ^ node) & -static_cast<int>(slots[at].offer != kNoOffer))
          [[unlikely]] at = (at + kStride) & mask;
        return at;
      }
      return node;
    }

    /// Which nodes are in play is unpredictable, so only a collision branches. Node 0 takes no offer.
    void propose(int node, Offer offer) {
      if (Slot::kHashed && end == full) [[unlikely]]
        *this = table->grow(end);
      const unsigned at = find(node);
      const Offer old = slots[at].offer;
      *end = at;
      end += old == kNoOffer;
      slots[at].offer = std::min(old, offer);
      if constexpr (Slot::kHashed) slots[at].node = node;
    }

    Offer best(int node) const { return slots[find(node)].offer; }
    void finish() const { table->count_ = end - table->used_.data(); }
  };

  explicit OfferTable(int node_count) { resize(Slot::kHashed ? 1 << 12 : node_count); }

  Writer start() {
    return {this, slots_.data(), static_cast<unsigned>(slots_.size() - 1), used_.data() + count_,
            &used_.back()};
  }
  int size() const { return count_; }

  /// Calls `visit(node, offer)`, which may change the offer, in the order of the nodes' first offers.
  void for_each(auto visit) {
    Slot* const slots = slots_.data();
    for (const unsigned at : std::span(used_).first(count_))
      if constexpr (Slot::kHashed)
        visit(slots[at].node, slots[at].offer);
      else
        visit(at, slots[at].offer);
  }

  /// Likewise, and empties the table.
  void drain(auto visit) {
    for_each([&](int node, Offer& offer) { visit(node, std::exchange(offer, kNoOffer)); });
    count_ = 0;
  }

  void clear() {
    drain([](int /*node*/, Offer /*offer*/) {});
  }

 private:
  void resize(std::size_t size) {
    slots_.assign(size, {});
    slots_[0].offer = std::numeric_limits<Offer>::min();
    used_.resize((Slot::kHashed ? size / 4 : size) + 1);
  }

  [[gnu::noinline]] Writer grow(const unsigned* end) {
    count_ = end - used_.data();
    std::vector<HashedSlot> held;
    drain([&](int node, Offer offer) { held.push_back({offer, node}); });
    resize(2 * slots_.size());
    Writer again = start();
    for (const auto [offer, node] : held) again.propose(node, offer);
    return again;
  }

  std::vector<Slot> slots_;
  std::vector<unsigned> used_;  // the slots with offers, and one spare
  std::size_t count_ = 0;
};

}  // namespace tsebe
