// Languages as SRGS, JSGF and spreadsheets name them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tsebe {

/// The ISO 639-3 code of a tag such as `en-ZA`, `en_US` or `nso`; empty for `mul` and `und`, which leave the
/// language open. None if it is no such tag.
std::optional<std::string> language_of_tag(std::string_view tag);

}  // namespace tsebe
