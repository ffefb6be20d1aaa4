// Languages as SRGS, JSGF and spreadsheets name them.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tsebe {

/// The ISO 639-3 code of a tag such as `en-ZA`, `en_US` or `nso`; empty for `mul` and `und`, which leave the
/// language open. None if it is no such tag.
std::optional<std::string> language_of_tag(std::string_view tag);

/// The ISO 639-3 codes of a cell's tags, which have spaces or commas between. Here `mul` and `und` stay as
/// they are. Anything else in the cell is an Error with no place.
std::vector<std::string> languages_of(std::string_view cell);

}  // namespace tsebe
