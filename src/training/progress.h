// How far training has come, counted in passes over the corpus.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "training/parallel.h"

namespace tsebe {

class Progress {
 public:
  /// Told the stage and the share of it that is done; by any thread, but one at a time.
  using Listener = std::function<void(std::string_view stage, double done)>;

  explicit Progress(Listener listener) : listener_(std::move(listener)) {}

  void begin_stage(std::string stage, int pass_count, int passes_done = 0) {
    stage_ = std::move(stage);
    pass_count_ = pass_count;
    passes_done_ = passes_done;
  }

  /// One pass: calls `work` with each index below `count`, in parallel.
  void pass(std::size_t count, const std::function<void(std::size_t)>& work);

 private:
  Listener listener_;
  int pass_count_ = 1;
  int passes_done_ = 0;
  std::string stage_;
};

}  // namespace tsebe
