// All writing of files, that of files.h included.
#include "base/draft_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <system_error>
#include <utility>

#include "base/error.h"

namespace tsebe {
namespace {

namespace fs = std::filesystem;

constexpr int kMaxLinks = 40;
constexpr const char* kDescriptors = "/proc/self/fd";

Error failure(const Path& path, int code = errno, std::string_view action = "write") {
  return Error({path}, fmt::format("cannot {}: {}", action, std::generic_category().message(code)));
}

// The file to replace, so that a link stays a link. Empty for a device or a pipe, and for a name such as
// /dev/stderr, whose file a shell has opened and may be appending to.
Path replaceable_file(const Path& path) {
  std::error_code error;
  if (fs::is_other(path, error)) return {};
  Path file = Path(".") / path;
  for (int links = 0; fs::is_symlink(file, error); ++links) {
    if (links == kMaxLinks) throw failure(path, ELOOP);
    if (fs::equivalent(file.parent_path(), kDescriptors, error)) return {};
    file = file.parent_path() / fs::read_symlink(file, error);
  }
  return file;
}

// Random, since several machines may be writing to one folder.
Path hidden_name_beside(const Path& file) {
  return file.parent_path() / fmt::format(".tsebe-{:08x}.part", std::random_device()());
}

}  // namespace

void check_writable(const Path& path) {
  if (std::error_code ignored; fs::is_directory(path, ignored)) throw failure(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw failure(path);
  const Path folder = replaceable_file(path).parent_path();
  if (!folder.empty() && access(folder.c_str(), W_OK) != 0) throw failure(path, errno, "write in its folder");
}

void write_file(const Path& path, std::string_view content) { DraftFile(path, content).commit(); }

DraftFile::DraftFile(const Path& path, std::string_view content)
    : path_(path), target_(replaceable_file(path)) {
  check_writable(path);
  if (target_.empty())
    file_.reset(std::fopen(path.c_str(), "ab"));
  else
    open_draft();
  if (!file_) throw failure(path);
  const int descriptor = fileno(file_.get());
  struct stat old {};
  const bool replaces = stat(target_.c_str(), &old) == 0;
  if (replaces) {
    // Only root may give a file away, but any member may keep its group.
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0) std::ignore = fchown(descriptor, -1, old.st_gid);
    fchmod(descriptor, old.st_mode);
  }
  // Only an old file can be lost in a power cut, and only a network's disk reports late that it is full.
  must_wait_ = replaces || !file_.get_deleter().name.empty();
  append(content);
  flush();
}

// Nothing is buffered, so that a full disk shows before this draft or its fellows are committed.
void DraftFile::append(std::string_view content) {
  flushed_ = false;
  if (std::fwrite(content.data(), 1, content.size(), file_.get()) != content.size() ||
      std::fflush(file_.get()) != 0)
    throw failure(path_);
}

void DraftFile::flush() {
  if (std::exchange(flushed_, true)) return;
  if (must_wait_ && fsync(fileno(file_.get())) != 0) throw failure(path_);
}

// A file with no name vanishes with a process that is killed. Some file systems, such as NFS, have none.
void DraftFile::open_draft() {
  const int unnamed =
      access(kDescriptors, F_OK) == 0 ? open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY, 0666) : -1;
  if (unnamed >= 0) return file_.reset(fdopen(unnamed, "wb"));
  const Path& name = file_.get_deleter().name = hidden_name_beside(target_);
  file_.reset(std::fopen(name.c_str(), "wbx"));
}

void DraftFile::commit() {
  flush();
  if (target_.empty()) return;
  Path& name = file_.get_deleter().name;
  if (name.empty()) {
    const std::string self = fmt::format("{}/{}", kDescriptors, fileno(file_.get()));
    const auto link_as = [&](const Path& file) {
      return linkat(AT_FDCWD, self.c_str(), AT_FDCWD, file.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return;  // there was no old file
    name = hidden_name_beside(target_);
    if (!link_as(name)) throw failure(path_);
  }
  if (std::rename(name.c_str(), target_.c_str()) != 0) throw failure(path_);
  name.clear();
}

void DraftFile::Discard::operator()(std::FILE* file) const {
  std::fclose(file);
  if (!name.empty()) unlink(name.c_str());
}

}  // namespace tsebe
