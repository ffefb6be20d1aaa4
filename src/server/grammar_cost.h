// Refuses a client's grammar that would be costly to compile or to search.
#pragma once

#include "grammar/word_network.h"

namespace tsebe::server {

/// Throws an Error that names the limit. Takes milliseconds.
void check_cost(const WordNetwork& network);

}  // namespace tsebe::server
