// Where a grammar can go no further, so that a session need not wait for more speech there.
#pragma once

#include <optional>
#include <vector>

#include "grammar/word_network.h"

namespace tsebe {

/// For each node, whether a word that is worth waiting for can follow. An afterthought is not: the grammar
/// weighs it down, and it comes when the sentence has a value that nothing more could change.
std::vector<bool> open_nodes(const WordNetwork& grammar);

/// No sentence of fewer words is closed, in that it stops at no open node. Absent if none is, as in a loop.
std::optional<int> fewest_words_to_close(const WordNetwork& grammar, const std::vector<bool>& open);

}  // namespace tsebe
