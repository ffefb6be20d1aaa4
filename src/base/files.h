// Whole files in, and whole files out.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace tsebe {

using Path = std::filesystem::path;

/// The bytes of a file of up to 1 GB, or of a pipe of up to 256 MB.
std::string read_file(const Path& path);

struct MappedFile {
  std::string_view content;
  std::shared_ptr<const void> owner;  ///< Keeps `content` alive.
};

/// The same bytes, mapped into memory and not read. It takes no pipe.
MappedFile map_file(const Path& path);

/// A UTF-8 file without its byte-order mark. Bytes that are not UTF-8 are an Error that names their line.
std::string read_text(const Path& path);

/// The names that an output may have for it.
inline bool is_standard_output(const Path& output) {
  return output.empty() || output == "-" || output == "/dev/stdout";
}

/// Replaces a file in one step: a crash or a full disk leaves the old file whole.
void write_file(const Path& path, std::string_view content);

/// Throws what write_file would, so that a long job can fail before it starts.
void check_writable(const Path& path);

}  // namespace tsebe
