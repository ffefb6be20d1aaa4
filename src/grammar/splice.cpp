#include "grammar/splice.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "grammar/expression.h"
#include "grammar/graph.h"

namespace tsebe {

void splice(WordNetwork& network, int word, WordNetwork part, int max_size) {
  std::vector<int> ends;  // arcs that lead to one node share a copy
  for (const WordNetwork::Arc& arc : network.arcs)
    if (arc.word == word) ends.push_back(arc.to);
  std::ranges::sort(ends);
  ends.erase(std::ranges::unique(ends).begin(), ends.end());
  const std::size_t size = network.arcs.size() + ends.size() * (part.arcs.size() + 1);
  if (size > max_size)
    throw Error(network.words[word].place,
                fmt::format("with {} written out, the grammar is {}", network.words[word].spelling,
                            over_size_limit(max_size)));
  network.arcs.reserve(size);
  const auto first_node = [&](int end) -> int {
    return network.node_count + (std::ranges::lower_bound(ends, end) - ends.begin()) * part.node_count;
  };
  for (WordNetwork::Arc& arc : network.arcs)
    if (arc.word == word)
      arc = {arc.from, first_node(arc.to) + part.start, WordNetwork::kNoWord, arc.log_weight};
  const int first_word = network.words.size();
  for (const int to : ends) {
    const int first = first_node(to);
    for (const WordNetwork::Arc& arc : part.arcs)
      network.arcs.push_back({first + arc.from, first + arc.to,
                              has_no_word(arc) ? arc.word : first_word + arc.word, arc.log_weight});
    network.arcs.push_back({first + part.end, to});
  }
  network.node_count += ends.size() * part.node_count;
  // The part's vector is mostly the larger by far, so it is the one to keep.
  part.words.insert(part.words.begin(), std::move_iterator(network.words.begin()),
                    std::move_iterator(network.words.end()));
  network.words = std::move(part.words);
}

}  // namespace tsebe
