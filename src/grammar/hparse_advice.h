// What to tell someone whose HParse grammar has a likely slip.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>

namespace tsebe {

/// The expression of each variable, by its name without the `$`.
using Variables = std::unordered_map<std::string_view, int>;

/// Why `$name` is unknown where `rest` follows it, and what was probably meant. `variables` includes those
/// defined later.
std::string explain_undefined(std::string_view name, std::string_view rest, const Variables& variables);

/// The trouble with a word that HTK would take literally but nobody means so, such as `...`; else empty.
std::string explain_odd_word(std::string_view written, bool alone_in_square_brackets,
                             const Variables& variables);

}  // namespace tsebe
