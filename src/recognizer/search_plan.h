// How a grammar is searched: its decoder's settings, and when a directory is worth searching again.
#pragma once

#include "model/vocabulary.h"
#include "recognizer/engine.h"
#include "search/decoder.h"

namespace tsebe {

/// Also fills in `languages`. The Error and `states_limit` are as for Interpreter.
Decoder make_decoder(const Engine& engine, const WordNetwork& grammar, const SearchOptions& options,
                     int states_limit, WayLanguages& languages);

/// For an answer from a directory that fits loosely, and is neither likely nor hopeless.
std::optional<Pruning> second_search(const Decoder& decoder, const Evidence& answer, int frames,
                                     const Calibration& calibration);

}  // namespace tsebe
