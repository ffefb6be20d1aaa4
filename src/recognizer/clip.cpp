#include "recognizer/clip.h"

#include <fmt/core.h>

namespace tsebe {

double seconds_of(const Clip& clip, const Engine& engine) {
  return 1.0 * clip.samples.size() / engine.front_end.sample_rate();
}

void refuse_as_silent(Result& result) {
  result.status = Status::kNoInput;
  result.reason = "the recording holds no speech";
}

void refuse_as_unfitting(double start_seconds, Result& result) {
  result.status = Status::kNoMatch;
  result.reason = fmt::format("no whole sentence fits its {:.2f} s, even with a wider beam",
                              result.end_seconds - start_seconds);
}

}  // namespace tsebe
