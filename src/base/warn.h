// Where a reader tells of what it passes over, since the library never prints.
#pragma once

#include <functional>
#include <string>

namespace tsebe {

/// May be empty.
using Warn = std::function<void(const std::string&)>;

}  // namespace tsebe
