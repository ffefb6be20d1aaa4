#include "search/viterbi.h"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace tsebe {
namespace {

constexpr int kNoToken = -1;
constexpr int kUsualTokens = 1 << 16;
constexpr int kLeastTokenLimit = 1 << 13;
constexpr int kSpareTokens = 1024;  // few, since a vector's unused capacity takes no memory but its size does

Offer make_offer(Cost cost, int token) { return Offer{cost} << 32 | static_cast<unsigned>(token); }
Cost cost_of(Offer offer) { return offer >> 32; }
int token_of(Offer offer) { return static_cast<int>(offer); }

}  // namespace

Viterbi::Viterbi(const SearchGraph& graph, int most_kept, int small_graph)
    : graph_(graph),
      most_kept_(most_kept),
      offers_(make_offers(graph, graph.node_count() > small_graph)),
      offered_instants_(graph.instant_count()) {
  tokens_.reserve(most_kept > 0 ? kUsualTokens : kSpareTokens);
}

Viterbi::AnyOffers Viterbi::make_offers(const SearchGraph& graph, bool hashed) {
  const auto make = [&]<typename Slot>(Slot) -> AnyOffers {
    return Offers<Slot>{OfferTable<Slot>(graph.node_count()), OfferTable<Slot>(graph.instant_count())};
  };
  return hashed ? make(HashedSlot()) : make(OwnSlot());
}

void Viterbi::begin(float beam, int max_states) {
  cutoff_ = beam_ = to_cost(-beam);
  max_states_ = max_states;
  frame_ = frame_token_ = best_cost_ = 0;
  tokens_.assign(1, {SearchGraph::kStart, kNoToken, 0});
  column_ends_.clear();
  token_count_ = 1;
  kept_all_ = most_kept_ > 0;
  token_limit_ = std::max(most_kept_, kLeastTokenLimit);
  const Branching start{make_offer(0, 0), graph_.far_arcs() + ~graph_.nodes()[SearchGraph::kStart].link};
  std::visit(
      [&](auto& offers) {
        offers.states.clear();
        follow_far_arcs(offers, std::span(&start, 1));
      },
      offers_);
}

void Viterbi::advance(StateScorer& scorer) {
  const auto step = [&](auto& offers) {
    const int count = scorer.load(frame_);
    for (int lane = 0; lane < count; ++lane) {
      if (token_count_ > token_limit_) collect_garbage(offers.states);
      follow_far_arcs(offers, take_frame(offers.states, scorer.frame(lane)));
    }
    return count;
  };
  while (frame_ < scorer.frame_count()) frame_ += std::visit(step, offers_);
}

// Turns the offers into tokens, and offers each its nearest arcs. Gives the tokens that have far ones.
// Which nodes are in play is unpredictable, so these loops have no branches to mispredict.
[[gnu::noinline]] std::span<const Viterbi::Branching> Viterbi::take_frame(auto& table,
                                                                          StateScorer::Frame scores) {
  if (tokens_.size() < token_count_ + table.size())
    tokens_.resize(token_count_ + table.size() + kSpareTokens);
  if (branching_.size() <= table.size()) branching_.resize(2 * table.size() + 1);
  const SearchGraph::Node* const nodes = graph_.nodes();
  const auto shape_of = [shapes = graph_.shapes()](SearchGraph::Node node) -> const SearchGraph::Shape& {
    return shapes[static_cast<unsigned>(node.kind) >> SearchGraph::Node::kFlagBits];
  };
  Token* const first = tokens_.data() + token_count_;
  Token* end = first;

  Cost best = std::numeric_limits<Cost>::max();
  table.drain([&](unsigned node, Offer offer) {
    const Cost cost = cost_of(offer) + to_cost(scores[shape_of(nodes[node]).state]);
    *end++ = {static_cast<int>(node), token_of(offer), cost};
    best = std::min(best, cost);
  });
  best_cost_ += best;

  const Cost beam = cutoff_ = cutoff({first, end}, best);
  Token* kept = first;
  for (const Token token : std::span(first, end)) {
    *kept = {token.node, token.previous, token.cost - best};
    kept += token.cost - best <= beam;
  }

  auto offers = table.start();
  Branching* branching = branching_.data();
  const SearchGraph::FarArc* const arcs = graph_.far_arcs();
  int index = frame_token_ = token_count_;
  for (const Token& token : std::span(first, kept)) {
    const int at = token.node;
    const SearchGraph::Node node = nodes[at];
    const SearchGraph::Shape& shape = shape_of(node);
    const Offer own = make_offer(token.cost, index++);
    const int far = node.link >> 31;  // all ones, or none
    if (shape.stay != SearchGraph::kNever) offers.propose(at, own + make_offer(shape.stay, 0));
    offers.propose(node.link & ~far, own + make_offer(shape.move, 0));
    *branching = {own, arcs + (~node.link & far)};
    branching += -far;
  }
  offers.finish();
  token_count_ = index;
  return {branching_.data(), branching};
}

// Follows the arcs of some tokens, and then of the instants that they reach.
[[gnu::noinline]] void Viterbi::follow_far_arcs(auto& offers, std::span<const Branching> branching) {
  auto states = offers.states.start();
  auto instants = offers.instants.start();
  const SearchGraph::Node* const nodes = graph_.nodes();
  const SearchGraph::FarArc* const arcs = graph_.far_arcs();
  const int instant_count = graph_.instant_count();
  const Cost cutoff = cutoff_;
  constexpr bool kLarge = std::is_same_v<decltype(offers), Offers<HashedSlot>&>;
  const auto follow = [&](Branching from) {
    const Cost slack = cutoff - cost_of(from.own);
    for (const SearchGraph::FarArc* next = from.arcs; next->cost <= slack; ++next) {
      const SearchGraph::FarArc arc = *next;
      const Offer offer = from.own + make_offer(arc.cost, 0);
      if (kLarge) __builtin_prefetch(nodes + arc.to);
      if (arc.to >= instant_count) {
        states.propose(arc.to, offer);
      } else {
        instants.propose(arc.to, offer);
        offered_instants_.push(arc.to);
      }
      if (arc.last) break;
    }
  };
  if (kLarge)
    for (const Branching& from : branching) __builtin_prefetch(from.arcs);
  for (const Branching& from : branching) follow(from);

  end_token_ = kNoToken;
  offered_instants_.drain([&](int node) {
    const Offer offer = instants.best(node);
    if (token_count_ == tokens_.size()) tokens_.resize(token_count_ + kSpareTokens);
    tokens_[token_count_] = {node, token_of(offer), cost_of(offer)};
    if (node == graph_.end()) end_token_ = token_count_;
    follow({make_offer(cost_of(offer), token_count_++), arcs + ~nodes[node].link});
  });
  states.finish();
  instants.finish();
  offers.instants.clear();
  if (kept_all_) column_ends_.push_back(token_count_);
}

// The beam, narrowed if need be until about `max_states_` of the tokens are within it.
Cost Viterbi::cutoff(std::span<const Token> tokens, Cost best) const {
  if (tokens.size() <= max_states_) return beam_;
  constexpr unsigned kBins = 512;
  const int shift = std::bit_width(beam_ / kBins);
  std::array<int, kBins + 1> counts{};
  for (const Token& token : tokens) ++counts[std::min<unsigned>((token.cost - best) >> shift, kBins)];
  Cost bins = 0;
  for (int sum = 0; sum < max_states_; ++bins) sum += counts[bins];
  return std::min(beam_, bins << shift);
}

// Keeps only the tokens that an offer leads back to, so that memory follows the surviving paths.
void Viterbi::collect_garbage(auto& table) {
  constexpr int kMoved = -1;
  std::vector<Token> live;
  const auto move = [&](int index) {
    if (index == kNoToken) return kNoToken;
    Token& token = tokens_[index];
    if (token.node != kMoved) {
      live.push_back(token);
      token = {kMoved, static_cast<int>(live.size()) - 1};
    }
    return token.previous;
  };
  table.for_each(
      [&](int /*node*/, Offer& offer) { offer = make_offer(cost_of(offer), move(token_of(offer))); });
  for (std::size_t next = 0; next < live.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
    const int previous = move(live[next].previous);
    live[next].previous = previous;
  }
  std::ranges::copy(live, tokens_.begin());
  kept_all_ = false;
  token_count_ = live.size();
  token_limit_ = std::max(kLeastTokenLimit, 16 * token_count_);
}

std::optional<GraphPath> Viterbi::path() const {
  if (end_token_ == kNoToken) return std::nullopt;
  return trace_back(end_token_);
}

GraphPath Viterbi::leading_path() const {
  if (frame_token_ == token_count_) return {};
  return trace_back(std::ranges::min_element(tokens().subspan(frame_token_), {}, &Token::cost) -
                    tokens().begin());
}

GraphPath Viterbi::trace_back(int last_token) const {
  GraphPath path{
      {}, graph_.log_weight() - static_cast<double>(best_cost_ + tokens_[last_token].cost) / kCostsPerNat};
  for (int token = last_token; token != kNoToken; token = tokens_[token].previous)
    path.nodes.push_back(tokens_[token].node);
  std::ranges::reverse(path.nodes);
  return path;
}

std::optional<GraphPath> best_path(const SearchGraph& graph, StateScorer& scorer, float beam) {
  Viterbi search(graph);
  return with_wider_beams(beam, [&](float width) {
    search.begin(width);
    search.advance(scorer);
    return search.path();
  });
}

}  // namespace tsebe
