// HTK's HParse notation, with `WORD@language` and `WORD%value`.
#pragma once

#include "grammar/options.h"
#include "grammar/source.h"
#include "grammar/word_network.h"

namespace tsebe {

enum class HparseWords {
  kChecked,  ///< Likely slips, such as `[A-Z]` and `...`, are refused.
  kLiteral,  ///< As in HTK, a word is any bytes, and `@` means nothing.
};

/// Silence markers stay ordinary words, and a list is the word `$name`. One Error lists the faults, up to the
/// first that stops the parse.
NetworkDraft read_hparse(const Source& source, HparseWords words = HparseWords::kChecked,
                         const GrammarOptions& options = {});

}  // namespace tsebe
