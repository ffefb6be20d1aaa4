// The readers that parse_transcripts chooses among, and what they share.
#pragma once

#include <string_view>
#include <vector>

#include "corpus/transcript_files.h"

namespace tsebe {

/// `listed` are the text's words as a file lists them, with their punctuation, languages and durations.
Utterance transcribed(std::string id, std::string_view text, Place place,
                      const std::vector<TranscriptWord>& listed = {});

bool is_json_line(std::string_view line);

/// Unlike JSON lines, whose first line is a whole object and is not the only one.
bool is_json_document(std::string_view text);

Utterance from_json_line(std::string_view line, const Place& place, Detail detail);

/// One recording's object, which is named after its file, or a list of objects with ids.
std::vector<Utterance> from_json_document(std::string_view text, const Path& path, Detail detail);

/// A trn or ctm file, Kaldi's `text`, or results as text or JSON lines.
std::vector<Utterance> from_lines(std::string_view text, const std::string& file, Detail detail);

}  // namespace tsebe
