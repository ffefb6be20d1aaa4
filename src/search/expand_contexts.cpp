// Gives each phone of a phone network the HMM of its context. A phone is copied only for neighbours that
// change its HMM, and the copies share their states as far as they agree. A node is made after those that it
// leads to, and straight into the graph's arrays, so that building needs little more memory than the graph.
#include <algorithm>
#include <cmath>

#include "base/hash_index.h"
#include "search/followers.h"
#include "search/phone_models.h"

namespace tsebe {
namespace {

constexpr std::size_t kDenseRoom = 1 << 18;  // a small grammar needs far more copies of a phone than a list
constexpr int kNone = std::numeric_limits<int>::min();

}  // namespace

// States are numbered from 0, and the nodes that take no frame by complements.
class SearchGraph::Expander {
 public:
  Expander(const PhoneNetwork& phones, const HmmSet& hmms, SearchGraph& graph)
      : phones_(phones), hmms_(hmms), graph_(graph), followers_(phones, hmms), models_(hmms, graph.shapes_) {
    // Fresh pages that are never used cost nothing, but growing would hold two copies at once.
    graph.nodes_.reserve(std::min<std::size_t>(8 * phones.arcs.size() + kDenseRoom, phones.max_states));
    graph.far_arcs_.reserve(4 * phones.arcs.size() + kDenseRoom);
    made_.reserve(3 * phones.arcs.size());
    made_.resize(phones.arcs.size());
  }

  // Gives the nodes that take no frame.
  std::vector<Node> expand() && {
    instants_.resize(2);
    ways_.push_back({0, junction(phones_.start, kNoPhone, allow(followers_.of_gap(phones_.start)))});
    instants_[0].link = take_link(0, 0);
    for (std::size_t next = 0; next < junctions_.size();) {
      const Junction from = junctions_[next++];  // following its arcs adds more
      choices_.clear();
      go_on(phones_.places[from.gap], from.left, allow(rights_of(from)), false);
      instants_[~from.node].link = take_link(0, 0);
      if (std::max(graph_.nodes_.size() + instants_.size(), graph_.far_arcs_.size()) > phones_.max_states)
        throw too_many_states(phones_);
    }
    return std::move(instants_);
  }

 private:
  using Arc = PhoneNetwork::Arc;

  struct Way {
    Cost cost;
    int to;

    auto operator<=>(const Way&) const = default;
  };

  // A phone that may come next, and the model that it gives the phone in hand.
  struct Choice {
    PhoneId right;
    int model = 0;
  };

  // Of the choices.
  struct Range {
    int first;
    int end;
  };

  // A gap, reached after `left`, from which one of some phones must come next.
  struct Junction {
    int gap;
    PhoneId left;
    Range rights;  // of rights_
    int node;
  };

  // A list of nodes for each arc, which begins at the arc's own index.
  struct Made {
    int node = kNone;
    int next = kNone;
  };

  // Adds the ways on from a place. It is `inner` if an earlier phone of its word is always the left context.
  void go_on(int place, PhoneId left, Range rights, bool inner) {
    for (int at = place;; ++at) {
      const Arc& arc = phones_.arcs[at];
      const std::size_t first_way = ways_.size();
      const std::size_t first_choice = choices_.size();
      if (arc.kind == PhoneNetwork::kPhone || arc.kind == PhoneNetwork::kPause)
        enter_phone(at, left, rights, inner);
      else if (arc.kind != PhoneNetwork::kEnd)
        enter_gap(at, left, rights);
      else if (allows(rights, kNoPhone))
        ways_.push_back({0, ~1});
      choices_.resize(first_choice);
      add_cost(first_way, to_cost(arc.log_weight));
      if (arc.last) return;
    }
  }

  void enter_gap(int at, PhoneId left, Range rights) {
    const Arc& arc = phones_.arcs[at];
    const bool ends_context = arc.kind == PhoneNetwork::kEnding && !hmms_.cross_word;
    if (ends_context && !allows(rights, kNoPhone)) return;
    const Range onward = allow(followers_.of_gap(arc.to), ends_context ? nullptr : &rights);
    if (onward.first == onward.end) return;
    ways_.push_back({0, junction(arc.to, ends_context ? kNoPhone : left, onward)});
    if (arc.kind == PhoneNetwork::kEnding) close(at, ~arc.label, ways_.size() - 1, true);
  }

  void enter_phone(int at, PhoneId left, Range rights, bool inner) {
    const Arc& arc = phones_.arcs[at];
    if (hmms_.phones[arc.label].transparent) {
      const Range onward = allow(followers_.of_place(arc.to), &rights);
      for (int i = onward.first; i < onward.end; ++i) choices_[i].model = models_.find({.centre = arc.label});
      return add_models({at, left, inner, true}, onward);
    }
    if (!allows(rights, arc.label)) return;
    if (inner && made_[at].node != kNone) {
      for (int i = at; i != kNone; i = made_[i].next) ways_.push_back(way_into(made_[i].node));
      return;
    }
    const Range onward = allow(followers_.of_place(arc.to));
    const std::span choices(choices_.begin() + onward.first, choices_.end());
    for (Choice& choice : choices) choice.model = models_.find({left, arc.label, choice.right});
    if (choices.size() > 1)
      std::ranges::sort(choices, [&](Choice a, Choice b) {
        return a.model == b.model ? a.right < b.right : models_[a.model].shapes < models_[b.model].shapes;
      });
    const std::size_t first = ways_.size();
    add_models({at, arc.label, arc.kind == PhoneNetwork::kPhone, !inner}, onward);
    for (std::size_t i = first; inner && i < ways_.size(); ++i) remember(at, ways_[i].to);
  }

  // A phone that is being made, and what it leaves to those after it.
  struct Copy {
    int at;
    PhoneId left;
    bool inner;
    bool repeated;  // its states may have been made before
  };

  void add_models(const Copy& copy, Range choices) {
    while (choices.first < choices.end) {
      const bool chain = model_of(choices).chain;
      const Range same = take_alike(choices, chain ? 0 : kNone);
      if (!chain) {
        add_tangle(copy, same);
        continue;
      }
      add_chain(copy, same, 0);
      ways_.back() = way_into(ways_.back().to);
    }
  }

  // Adds a way into the state at `depth` of some models, which agree that far.
  void add_chain(const Copy& copy, Range choices, int depth) {
    const int shape = model_of(choices).shapes[depth];
    const std::size_t first = ways_.size();
    if (depth + 1 == model_of(choices).states())
      go_on(phones_.arcs[copy.at].to, copy.left, choices, copy.inner);
    else
      while (choices.first < choices.end) add_chain(copy, take_alike(choices, depth + 1), depth + 1);
    add_cost(first, graph_.shapes_[shape].move);
    close(copy.at, kind_of(copy.at, shape), first, copy.repeated);
  }

  // Adds the ways into a model with skips or steps back, which is copied whole.
  void add_tangle(const Copy& copy, Range choices) {
    const std::size_t first = ways_.size();
    go_on(phones_.arcs[copy.at].to, copy.left, choices, copy.inner);
    if (ways_.size() != first + 1) close(copy.at, 0, first, copy.repeated);
    const Way out = ways_.back();
    ways_.pop_back();
    const PhoneModels::Model& model = model_of(choices);
    const Matrix& odds = hmms_.transitions[graph_.shapes_[model.shapes[0]].transitions];
    const int exit = model.states() + 1;
    const auto [known, is_new] =
        tangles_.try_emplace({copy.at, choices_[choices.first].model, out}, graph_.nodes_.size());
    const int base = known->second - 1;
    for (int from = 1; is_new && from < exit; ++from) {
      for (int to = 1; to <= exit; ++to)
        if (to != from && odds[from][to] > 0) {
          ways_.push_back(to == exit ? out : Way{0, base + to});
          ways_.back().cost += to_cost(std::log(odds[from][to]));
        }
      close(copy.at, kind_of(copy.at, model.shapes[from - 1]), first, false);
      ways_.pop_back();
    }
    if (odds[0][exit] > 0) {
      ways_.push_back(out);
      close(copy.at, kind_of(copy.at, model.shapes.back()), first, copy.repeated);
      ways_.back() = way_into(ways_.back().to);
    }
    for (int to = 1; to < exit; ++to)
      if (odds[0][to] > 0) ways_.push_back(way_into(base + to));
  }

  // Replaces the ways from `first` on by one into a node that has them.
  void close(int at, int kind, std::size_t first, bool repeated) {
    if (ways_.size() > first + 1) std::sort(ways_.begin() + first, ways_.end());
    int made = kNone;
    for (int i = at; repeated && made == kNone && i != kNone && made_[i].node != kNone; i = made_[i].next)
      if (node(made_[i].node).kind == kind && has_ways(node(made_[i].node), first)) made = made_[i].node;
    if (made == kNone) {
      const bool instant = kind < 0 || shape_of(kind).state == kNoState;
      std::vector<Node>& nodes = instant ? instants_ : graph_.nodes_;
      made = instant ? ~static_cast<int>(nodes.size()) : nodes.size();
      nodes.push_back({kind, take_link(kind, first)});
      if (repeated) remember(at, made);
    }
    ways_.resize(first);
    ways_.push_back({0, made});
  }

  int take_link(int kind, std::size_t first) {
    const std::span ways(ways_.begin() + first, ways_.end());
    int link = ~0;
    if (ways.size() == 1 && ways[0].to >= 0 && kind > 0 && ways[0].cost == shape_of(kind).move) {
      link = ways[0].to;
    } else if (!ways.empty()) {
      link = ~static_cast<int>(graph_.far_arcs_.size());
      if (!std::ranges::is_sorted(ways)) std::ranges::sort(ways);
      for (const Way way : ways) graph_.far_arcs_.push_back({way.to, false, way.cost});
      graph_.far_arcs_.back().last = true;
    }
    ways_.resize(first);
    return link;
  }

  bool has_ways(Node known, std::size_t first) const {
    const std::span ways(ways_.begin() + first, ways_.end());
    if (known.link >= 0) return ways.size() == 1 && ways[0] == Way{shape_of(known.kind).move, known.link};
    const FarArc* arc = &graph_.far_arcs_[~known.link];
    for (const Way& way : ways) {
      if (way != Way{arc->cost, arc->to} || arc->last != (&way == &ways.back())) return false;
      ++arc;
    }
    return !ways.empty();
  }

  void remember(int at, int made) {
    if (made_[at].node != kNone) {
      made_.push_back(made_[at]);
      made_[at].next = made_.size() - 1;
    }
    made_[at].node = made;
  }

  int junction(int gap, PhoneId left, Range rights) {
    const std::span choices(choices_.begin() + rights.first, choices_.begin() + rights.end);
    constexpr std::uint64_t kMixer = 0x9E3779B97F4A7C15;
    std::uint64_t hash = (gap * kMixer + left) * kMixer;
    for (const Choice choice : choices) hash = (hash + choice.right) * kMixer;
    const int known = known_junctions_.find_or_add(hash >> 32, junctions_.size(), [&](int i) {
      return junctions_[i].gap == gap && junctions_[i].left == left &&
             std::ranges::equal(rights_of(junctions_[i]), choices, {}, {}, &Choice::right);
    });
    if (known < junctions_.size()) return junctions_[known].node;
    const int first = rights_.size();
    for (const Choice choice : choices) rights_.push_back(choice.right);
    junctions_.push_back(
        {gap, left, Range{first, static_cast<int>(rights_.size())}, ~static_cast<int>(instants_.size())});
    instants_.emplace_back();
    return junctions_.back().node;
  }

  // Adds a choice for each of the phones, or for those among them that are `within` earlier ones.
  Range allow(std::span<const PhoneId> phones, const Range* within = nullptr) {
    const int first = choices_.size();
    for (const PhoneId phone : phones)
      if (!within || allows(*within, phone)) choices_.push_back({phone});
    return {first, static_cast<int>(choices_.size())};
  }

  bool allows(Range rights, PhoneId phone) const {
    // They are few, and a search that stops early would mispredict.
    return std::ranges::count(choices_.begin() + rights.first, choices_.begin() + rights.end, phone,
                              &Choice::right) > 0;
  }

  // Takes off the first choices whose models have the same state at `depth`, or with kNone are the same.
  Range take_alike(Range& choices, int depth) const {
    const auto key = [&](int i) {
      return depth == kNone ? choices_[i].model : models_[choices_[i].model].shapes[depth];
    };
    const int first = choices.first;
    do ++choices.first;
    while (choices.first < choices.end && key(choices.first) == key(first));
    return {first, choices.first};
  }

  void add_cost(std::size_t first, Cost cost) {
    constexpr Cost kMost = kMaxLoss * kCostsPerNat;
    for (std::size_t i = first; i < ways_.size(); ++i)
      ways_[i].cost = std::clamp(ways_[i].cost + cost, -kMost, kMost);
  }

  int kind_of(int at, int shape) const {
    const Arc& arc = phones_.arcs[at];
    return shape << Node::kFlagBits | (arc.odd ? Node::kOdd : 0) |
           (arc.kind == PhoneNetwork::kPause ? Node::kPause : 0);
  }

  std::span<const PhoneId> rights_of(const Junction& junction) const {
    return {rights_.begin() + junction.rights.first, rights_.begin() + junction.rights.end};
  }
  const PhoneModels::Model& model_of(Range choices) const { return models_[choices_[choices.first].model]; }
  const Shape& shape_of(int kind) const { return graph_.shapes_[kind >> Node::kFlagBits]; }
  Node node(int number) const { return number < 0 ? instants_[~number] : graph_.nodes_[number]; }
  Way way_into(int number) const { return {shape_of(node(number).kind).entry, number}; }

  const PhoneNetwork& phones_;
  const HmmSet& hmms_;
  SearchGraph& graph_;
  Followers followers_;
  PhoneModels models_;
  std::vector<Node> instants_;
  std::vector<Way> ways_;        // a stack
  std::vector<Choice> choices_;  // a stack
  std::vector<Made> made_;       // for an inner phone, the ways in; for others, all their nodes
  std::map<std::tuple<int, int, Way>, int> tangles_;
  std::vector<Junction> junctions_;
  HashIndex known_junctions_;
  std::vector<PhoneId> rights_;
};

SearchGraph::SearchGraph(PhoneNetwork phones, const HmmSet& hmms) : log_weight_(phones.log_weight) {
  std::vector<Node> instants = Expander(phones, hmms, *this).expand();
  endings_ = std::move(phones.endings);
  phones = {};
  place_instants(std::move(instants));
  // In a long-lived server, unused room lies on pages that searches have touched, and so does cost memory.
  if (nodes_.size() < kDenseRoom) nodes_.shrink_to_fit();
  if (far_arcs_.size() < kDenseRoom) far_arcs_.shrink_to_fit();
}

}  // namespace tsebe
