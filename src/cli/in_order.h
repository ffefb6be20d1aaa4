// Work on all cores whose results still come out in order.
#pragma once

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <utility>

namespace tsebe::cli {

/// Calls `give(i, work(i))` for each i below `count`: the work in parallel, the giving one by one.
void in_parallel_in_order(std::size_t count, const auto& work, const auto& give) {
  if (count == 1) return give(0, work(0));  // starting threads would take longer
  using Done = std::pair<std::size_t, decltype(work(count))>;
  std::size_t next = 0;
  const auto take = [&](tbb::flow_control& control) {
    if (next == count) control.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      16 * tbb::this_task_arena::max_concurrency(),
      tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, take) &
          tbb::make_filter<std::size_t, Done>(tbb::filter_mode::parallel,
                                              [&](std::size_t i) { return Done(i, work(i)); }) &
          tbb::make_filter<Done, void>(tbb::filter_mode::serial_in_order,
                                       [&](Done done) { give(done.first, std::move(done.second)); }));
}

}  // namespace tsebe::cli
