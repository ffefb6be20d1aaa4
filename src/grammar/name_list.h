// A directory of names, as a spreadsheet exports it.
#pragma once

#include "base/files.h"
#include "grammar/options.h"
#include "grammar/word_network.h"

namespace tsebe {

/// Reads a table with a `name` column and perhaps `value`, `language` and `weight`, or one name a line. Each
/// reading of a name is one path from the start, with its weight on the first arc and its value on the last
/// word.
NetworkDraft read_name_list(const Path& path, const GrammarOptions& options);

}  // namespace tsebe
