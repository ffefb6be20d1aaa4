#include "training/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>

namespace tsebe {

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next = 0;
  tbb::parallel_for(0, tbb::this_task_arena::max_concurrency(), [&](int /*thread*/) {
    for (std::size_t index = next++; index < count; index = next++) work(index);
  });
}

}  // namespace tsebe
