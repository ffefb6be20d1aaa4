#include "server/grammar_cost.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <queue>
#include <set>

#include "grammar/graph.h"
#include "server/limits.h"

namespace tsebe::server {
namespace {

constexpr int kMaxArcsFollowed = 200'000;

using Nodes = std::vector<int>;

Error too_costly(const std::string& cause) { return Error(cause + "; give it to the server with -g"); }

void check_letters(const WordNetwork& network) {
  std::size_t letters = 0;
  for (const WordNetwork::Arc& arc : network.arcs)
    letters += has_no_word(arc) ? 1 : network.words[arc.word].spelling.size();
  if (letters > kMaxGrammarLetters)
    throw too_costly(fmt::format("written out, the grammar has more than {} letters", kMaxGrammarLetters));
}

// The same word in two places ties exactly, so no pruning spares a search either of them.
// This is the subset construction, breadth first and as far as a fixed amount of work takes it.
void check_ambiguity(const WordNetwork& network) {
  const ArcIndex leaving(network);
  std::set<Nodes> seen;
  std::queue<Nodes> open;
  open.push({network.start});
  for (int followed = 0; !open.empty() && followed < kMaxArcsFollowed; open.pop()) {
    Nodes& nodes = open.front();
    std::set<int> reached(nodes.begin(), nodes.end());
    std::map<std::string_view, Nodes> places;         // where each arc of a word leads
    for (std::size_t i = 0; i < nodes.size(); ++i) {  // NOLINT(modernize-loop-convert): the list grows
      for (const int index : leaving[nodes[i]]) {
        const WordNetwork::Arc& arc = network.arcs[index];
        ++followed;
        if (!has_no_word(arc))
          places[network.words[arc.word].spelling].push_back(arc.to);
        else if (reached.insert(arc.to).second)
          nodes.push_back(arc.to);
      }
    }
    for (auto& [word, ends] : places) {
      if (ends.size() > kMaxPlacesOfWord)
        throw too_costly(fmt::format("the grammar is too ambiguous: \"{:.40}\" could be in {} places at once",
                                     word, ends.size()));
      std::ranges::sort(ends);
      ends.erase(std::ranges::unique(ends).begin(), ends.end());
      if (seen.insert(ends).second) open.push(std::move(ends));
    }
  }
}

}  // namespace

void check_cost(const WordNetwork& network) {
  check_letters(network);
  check_ambiguity(network);
}

}  // namespace tsebe::server
