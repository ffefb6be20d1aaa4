// What recognition and alignment share: their input, its times, and their refusals.
#pragma once

#include "corpus/result.h"
#include "recognizer/engine.h"
#include "search/segments.h"

namespace tsebe {

/// Samples at the engine's rate, and where they start in their recording or call.
struct Clip {
  std::vector<float> samples;
  double start_seconds = 0;
};

double seconds_of(const Clip& clip, const Engine& engine);

/// From a clip's frames to times in its recording or call.
struct Clock {
  const Features& features;
  double offset_seconds;

  double start(int first_frame) const { return offset_seconds + features.start_seconds(first_frame); }
  double end(int end_frame) const { return offset_seconds + features.end_seconds(end_frame - 1); }

  TimedWord time(const Word& word, const std::string& language, const WordSegment& found) const {
    return {word.spelling, language, start(found.first_frame), end(found.end_frame)};
  }
};

void refuse_as_silent(Result& result);

/// The result must have its `end_seconds`.
void refuse_as_unfitting(double start_seconds, Result& result);

}  // namespace tsebe
