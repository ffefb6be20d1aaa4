#include "base/files.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/code_fence.h"
#include "base/error.h"
#include "base/text.h"

namespace tsebe {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxFileBytes = std::size_t{1} << 30;
constexpr std::size_t kMaxPipeBytes = 256 << 20;  // it must be held before it can be refused

struct Close {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

Error failure(const Path& path, int code = errno) {
  return Error({path}, fmt::format("cannot read: {}", std::generic_category().message(code)));
}

void check_size(const Path& path, std::size_t size) {
  if (size > kMaxFileBytes) throw Error({path}, "larger than the limit of 1 GB");
}

}  // namespace

std::string read_file(const Path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) throw failure(path);
  std::string content;
  std::size_t most = kMaxPipeBytes;
  std::error_code no_size;
  if (const auto size = fs::file_size(path, no_size); !no_size) {
    check_size(path, size);
    content.reserve(size);
    most += size;  // it may still be growing
  }
  std::array<char, 1 << 16> buffer;
  while (const std::size_t count = std::fread(buffer.data(), 1, buffer.size(), file.get())) {
    if (content.size() + count > most)
      throw Error({path}, "longer than the limit of 256 MB for a pipe or device");
    content.append(buffer.data(), count);
  }
  if (std::ferror(file.get())) throw failure(path);
  return content;
}

MappedFile map_file(const Path& path) {
  std::error_code error;
  if (is_other(status(path, error))) throw Error({path}, "cannot read: it must be a plain file");
  const std::size_t size = file_size(path, error);
  if (error) throw failure(path, error.value());
  check_size(path, size);
  if (size == 0) return {};
  const File file(std::fopen(path.c_str(), "rb"));
  void* const bytes = file ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, fileno(file.get()), 0) : MAP_FAILED;
  if (bytes == MAP_FAILED) throw failure(path);
  return {{static_cast<const char*>(bytes), size},
          std::shared_ptr<void>(bytes, [size](void* start) { munmap(start, size); })};
}

std::string read_text(const Path& path) {
  std::string text = read_file(path);
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  if (const std::size_t good = utf8_prefix_size(text); good < text.size()) {
    const int line = 1 + std::count(text.begin(), text.begin() + good, '\n');
    throw Error({path, line}, R"(not UTF-8 text; save the file as UTF-8 (in Excel, choose "CSV UTF-8"))");
  }
  return without_code_fence(std::move(text));
}

}  // namespace tsebe
