// Samples in memory to a result, against their own transcript.
#pragma once

#include "corpus/utterance.h"
#include "recognizer/clip.h"

namespace tsebe {

/// The times of a transcript's words and phones. An Error tells of words that cannot be pronounced.
Result align(const Engine& engine, Clip clip, const Utterance& utterance, const SearchOptions& options);

}  // namespace tsebe
