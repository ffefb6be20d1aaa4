// A large file, mapped into memory and not read.
#pragma once

#include <memory>
#include <string_view>

#include "base/files.h"

namespace tsebe {

struct MappedFile {
  std::string_view content;
  std::shared_ptr<const void> owner;  ///< Keeps `content` alive.
};

/// Takes a plain file, and no pipe.
MappedFile map_file(const Path& path);

}  // namespace tsebe
