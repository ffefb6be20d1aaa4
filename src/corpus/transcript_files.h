// The words of each utterance, from any file that holds them.
#pragma once

#include <string_view>
#include <vector>

#include "base/warn.h"
#include "corpus/utterance.h"

namespace tsebe {

/// Whether to take words' languages and durations from results too, which is slower.
enum class Detail { kWords, kLanguagesAndTimes };

/// Reads an MLF, trn, ctm, a manifest, results as JSON or text, or Whisper's JSON, told apart by content;
/// Kaldi's `text`; or a folder with a .json or .txt file for each utterance. Every utterance has a transcript
/// and its own id; an empty file has none.
std::vector<Utterance> read_transcripts(const Path& path, Detail detail = Detail::kWords,
                                        const Warn& warn = {});

/// As read_transcripts, for the text of the file at `path`.
std::vector<Utterance> parse_transcripts(std::string_view text, const Path& path,
                                         Detail detail = Detail::kWords, const Warn& warn = {});

}  // namespace tsebe
