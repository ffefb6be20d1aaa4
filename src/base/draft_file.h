// write_file in two steps, for files that must change together.
#pragma once

#include <cstdio>
#include <memory>
#include <string_view>

#include "base/files.h"

namespace tsebe {

/// New content that is on the disk but not yet in its place. Unless it is committed, it leaves no trace.
class DraftFile {
 public:
  /// A device, a pipe or an open descriptor cannot be replaced, and is written at once.
  DraftFile(const Path& path, std::string_view content);

  /// For content that comes in pieces.
  void append(std::string_view content);

  void commit();

 private:
  struct Discard {
    Path name;  // empty while the draft has none
    void operator()(std::FILE* file) const;
  };

  void open_draft();
  void flush();

  Path path_;
  Path target_;  // empty if there is nothing to replace
  std::unique_ptr<std::FILE, Discard> file_;
  bool must_wait_ = false;  // for the disk
  bool flushed_ = true;
};

}  // namespace tsebe
