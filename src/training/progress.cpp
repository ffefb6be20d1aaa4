#include "training/progress.h"

#include <mutex>

namespace tsebe {

void Progress::pass(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::mutex mutex;
  std::size_t done = 0;
  parallel_for(count, [&](std::size_t index) {
    work(index);
    const std::scoped_lock lock(mutex);
    if (listener_) listener_(stage_, (passes_done_ + 1.0 * ++done / count) / pass_count_);
  });
  ++passes_done_;
}

}  // namespace tsebe
