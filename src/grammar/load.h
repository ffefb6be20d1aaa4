// Any grammar file to a word network.
#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "grammar/options.h"
#include "grammar/word_network.h"

namespace tsebe {

/// The compact network of a grammar in any syntax, which its first lines tell. It holds no silence markers,
/// and words that differ only in case take the first one's spelling. `path` may be `builtin:NAME`.
WordNetwork load_grammar(const Path& path, const GrammarOptions& options = {});

/// The same for a grammar in memory, which may refer to no file unless the options allow it. `file_name` is
/// for messages, and such files are sought beside it.
WordNetwork parse_grammar(std::string_view text, const std::string& file_name,
                          const GrammarOptions& options = {});

/// Gives one of the options' lists by its name, for a caller that reads each once for several grammars. No
/// warning then tells of a list that a grammar leaves unused.
using SharedLists = std::function<WordNetwork(const std::string&)>;

/// The first step of each: the grammar as written, with its silence markers and its case.
NetworkDraft load_draft(const Path& path, GrammarOptions options = {}, const SharedLists& shared = {});
NetworkDraft parse_draft(std::string_view text, const std::string& file_name,
                         const GrammarOptions& options = {}, const SharedLists& shared = {});

/// The second: silence markers become arcs with no word, and case stops telling words apart.
NetworkDraft spoken_words_only(NetworkDraft draft);

}  // namespace tsebe
