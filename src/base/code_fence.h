// Text that was copied from a chat or a README.
#pragma once

#include <string>

namespace tsebe {

/// Empties the lines of a Markdown fence around all of a text, so that the others keep their numbers.
std::string without_code_fence(std::string text);

}  // namespace tsebe
