#include "search/lattice.h"

#include <algorithm>
#include <array>
#include <bit>

namespace tsebe {
namespace {

constexpr std::size_t kSlots = 4096;

class BackwardPass {
 public:
  BackwardPass(const Viterbi& search, const ArrivingArcs& arriving, Cost beam)
      : search_(search),
        graph_(search.graph()),
        tokens_(search.tokens()),
        column_ends_(search.column_ends()),
        arriving_(arriving),
        beam_(beam),
        frames_in_word_(tokens_.size()) {}

  std::vector<Link> run() && {
    const int last = column_ends_.size() - 1;
    open(last);
    reach(last % 2, columns_[last % 2].find(graph_.end()), 0);
    for (int column = last; column > 0; --column) {
      open(column - 1);
      // Within a column, a token comes after any that leads to it.
      std::vector<std::uint64_t>& reached = reached_[column % 2];
      for (int word = reached.size() - 1; word >= 0; --word)
        while (reached[word] != 0) {
          const int bit = std::bit_width(reached[word]) - 1;
          reached[word] ^= std::uint64_t{1} << bit;
          visit(column, columns_[column % 2].tokens()[word * 64 + bit], losses_[column % 2][word * 64 + bit]);
        }
    }
    return std::move(links_);
  }

 private:
  void open(int column) {
    columns_[column % 2].open(search_, column, kSlots);
    losses_[column % 2].assign(columns_[column % 2].tokens().size(), beam_);
    reached_[column % 2].resize(losses_[column % 2].size() / 64 + 1);
  }

  void reach(int side, unsigned token, std::int64_t loss) {
    losses_[side][token] = std::min<std::int64_t>(losses_[side][token], loss);
    reached_[side][token / 64] |= std::uint64_t{loss < beam_} << token % 64;
  }

  void visit(int column, const Viterbi::Token& token, Cost loss) {
    const StateNode node = graph_.node(token.node);
    if (node.word_arc >= 0)
      links_.push_back({node.word_arc, column - word_frames(token), column, loss / kCostsPerNat});
    else if (node.pause && node.state != kNoState)
      links_.push_back({WordSegment::kPause, column - 1, column, loss / kCostsPerNat});
    const int before = (column - (node.state != kNoState)) % 2;
    const std::span ways = arriving_.find(graph_, columns_[before], token.node, room_);
    const std::int64_t least = std::ranges::min(ways, {}, &ArrivingArcs::Way::cost).cost;
    for (const auto& [from, cost] : ways) reach(before, from - columns_[before].first(), loss + cost - least);
  }

  // The ends of a word at nearby frames share most of their way back, so each token is traced once.
  int word_frames(const Viterbi::Token& end) {
    int frames = 0;
    int known = end.previous;
    for (; known >= 0; known = tokens_[known].previous) {
      if (frames_in_word_[known] > 0) {
        frames += frames_in_word_[known];
        break;
      }
      const int kind = graph_.nodes()[tokens_[known].node].kind;
      if (kind < 0 || kind & SearchGraph::Node::kPause) break;
      frames += takes_frame(known);
    }
    for (int token = end.previous, left = frames; token != known; token = tokens_[token].previous) {
      frames_in_word_[token] = left;
      left -= takes_frame(token);
    }
    return frames;
  }

  int takes_frame(int token) const { return tokens_[token].node >= graph_.instant_count(); }

  const Viterbi& search_;
  const SearchGraph& graph_;
  std::span<const Viterbi::Token> tokens_;
  std::span<const int> column_ends_;
  const ArrivingArcs& arriving_;
  Cost beam_;
  std::vector<int> frames_in_word_;     // up to each token, where known
  std::array<TokenColumn, 2> columns_;  // the even and the odd one in hand
  std::array<std::vector<Cost>, 2> losses_;
  std::array<std::vector<std::uint64_t>, 2> reached_;  // a bit for each token within the beam
  std::vector<ArrivingArcs::Way> room_;
  std::vector<Link> links_;
};

}  // namespace

std::vector<Link> find_links(const Viterbi& search, const ArrivingArcs& arriving, float beam) {
  return BackwardPass(search, arriving, to_cost(-beam)).run();
}

}  // namespace tsebe
