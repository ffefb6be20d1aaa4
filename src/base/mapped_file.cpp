#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "base/error.h"

namespace tsebe {

MappedFile map_file(const Path& path) {
  std::error_code error;
  if (is_other(status(path, error))) throw Error({path}, "cannot read: it must be a plain file");
  const std::size_t size = file_size(path, error);
  if (error) throw Error({path}, "cannot read: " + error.message());
  if (size == 0) return {};
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  void* const bytes =
      descriptor < 0 ? MAP_FAILED : mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  error.assign(errno, std::generic_category());
  close(descriptor);
  if (bytes == MAP_FAILED) throw Error({path}, "cannot read: " + error.message());
  return {{static_cast<const char*>(bytes), size},
          std::shared_ptr<void>(bytes, [size](void* start) { munmap(start, size); })};
}

}  // namespace tsebe
