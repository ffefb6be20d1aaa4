// How training shares its work between threads.
#pragma once

#include <cstddef>
#include <functional>

namespace tsebe {

/// Calls `work` with each index below `count`, in parallel. Each thread takes the next index when it is free,
/// so the threads end closest together if the longest jobs come first.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace tsebe
