// As it loads, Highway 1.0.3 spends 3 ms measuring a timer that only its own benchmarks use. That is half of
// this program's start, and this definition takes the place of the library's.
#include <hwy/nanobenchmark.h>

#include <cstdint>

std::uint64_t hwy::platform::TimerResolution() { return 1; }
