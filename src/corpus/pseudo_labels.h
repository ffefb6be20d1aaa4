// Results as manifests: one to train on, and one for people to review.
#pragma once

#include <string>

#include "corpus/result.h"
#include "corpus/utterance.h"

namespace tsebe {

enum class Labels { kTrusted, kDoubtful };

/// The columns are always the same, so that shards can be joined.
std::string pseudo_label_header(Labels which);

/// The row of a match or, among the doubtful, that of any other result with its best guess and reason; else
/// nothing. `destination` is as for format_manifest.
std::string format_pseudo_label(Utterance utterance, const Result& result, Labels which,
                                const Path& destination);

}  // namespace tsebe
