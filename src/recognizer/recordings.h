// Recordings to results. Nothing here throws for a bad one: the result's status and reason tell of it.
#pragma once

#include "recognizer/align.h"
#include "recognizer/interpreter.h"

namespace tsebe {

Result recognize(const Interpreter& interpreter, const Utterance& utterance, const Answering& answering = {});

/// The times of a transcript's words and phones.
Result align(const Engine& engine, const Utterance& utterance, const SearchOptions& options);

}  // namespace tsebe
