// Preloaded into a program, this makes Highway choose as it would on a processor with only AVX2.
#include <hwy/targets.h>

namespace {

[[gnu::constructor]] void disable() { hwy::DisableTargets(HWY_AVX3 | HWY_AVX3_DL); }

}  // namespace
