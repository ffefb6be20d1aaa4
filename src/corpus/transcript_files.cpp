#include "corpus/transcript_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "corpus/file_lists.h"
#include "corpus/ids.h"
#include "corpus/manifest.h"
#include "corpus/mlf.h"
#include "corpus/transcript.h"
#include "corpus/transcript_formats.h"

namespace tsebe {
namespace {

// Where lines have several levels, such as phones and words, the words are the highest.
Utterance from_mlf_entry(const MlfEntry& entry, const Place& place, Detail detail) {
  const std::vector<Label>& labels = entry.alternatives.front();
  std::size_t levels = 0;
  for (const Label& label : labels) {
    if (!label.auxiliaries.empty() && !label.start_ticks && !label.score)
      throw Error(place, fmt::format("\"{}\" shares its line with another word; an MLF has one word a line",
                                     label.name));
    levels = std::max(levels, label.auxiliaries.size());
  }
  std::string text;
  std::vector<TranscriptWord> timed;
  for (const Label& label : labels) {
    if (label.auxiliaries.size() == levels) {
      const std::string& word = levels == 0 ? label.name : label.auxiliaries.back().name;
      text.append(word) += ' ';
      if (detail != Detail::kWords) timed.push_back({word});
    }
    if (!timed.empty() && label.start_ticks && label.end_ticks)
      timed.back().seconds += (1.0 * *label.end_ticks - *label.start_ticks) / kHtkTicksPerSecond;
  }
  std::string_view id = entry.pattern;
  if (id.starts_with('*')) id.remove_prefix(id.starts_with("*/") ? 2 : 1);
  if (const auto dot = id.find_last_of("./"); dot != id.npos && id[dot] == '.') id = id.substr(0, dot);
  return transcribed(std::string(id), text, place, timed);
}

// Whisper writes each recording in several formats, so the first kind that is there serves.
std::vector<Utterance> from_folder(const Path& folder, Detail detail) {
  std::vector<Utterance> utterances;
  std::vector<std::string> faults;
  for (const std::string_view extension : {".json", ".txt"}) {
    for (const Path& file : list_folder(folder)) {
      if (fold(file.extension().string()) != extension) continue;
      try {
        if (extension == ".json")
          std::ranges::move(from_json_document(read_text(file), file, detail),
                            std::back_inserter(utterances));
        else
          utterances.push_back(transcribed(default_id(file), read_text(file), {file}));
      } catch (const Error& error) {
        faults.emplace_back(error.what());
      }
    }
    throw_if_any(faults);
    throw_if_any(repeated_ids(utterances));
    if (!utterances.empty()) return utterances;
  }
  throw Error({folder}, "no .json or .txt files in this folder");
}

}  // namespace

Utterance transcribed(std::string id, std::string_view text, Place place,
                      const std::vector<TranscriptWord>& listed) {
  std::vector<TranscriptWord> words = parse_transcript(text);
  auto word = words.begin();
  for (const auto& [spelling, language, seconds] : listed) {
    const std::vector<TranscriptWord> parts = parse_transcript(spelling);  // none for "-", two for "yes,no"
    for (std::size_t i = 0; i < parts.size() && word != words.end(); ++i, ++word) {
      if (word->spelling.find(parts[i].spelling) == spelling.npos &&
          spelling.find(word->spelling) == spelling.npos)
        break;
      if (is_language_code(language)) word->language = fold(language);
      word->seconds = std::max(seconds, 0.0) / parts.size();
    }
  }
  return {.id = std::move(id), .transcript = std::move(words), .place = std::move(place)};
}

std::vector<Utterance> parse_transcripts(std::string_view text, const Path& path, Detail detail,
                                         const Warn& warn) {
  std::vector<Utterance> utterances;
  if (is_mlf(text)) {
    for (const MlfEntry& entry : parse_mlf(text, path))
      utterances.push_back(from_mlf_entry(entry, {path, entry.line}, detail));
  } else if (is_json_document(text)) {
    utterances = from_json_document(text, path, detail);
  } else if (!is_json_line(trim(text)) && looks_like_manifest(text)) {
    utterances = parse_manifest(text, path, "languages", warn);
    if (!utterances.front().transcript) throw Error({path}, R"(the manifest has no "text" column)");
  } else {
    utterances = from_lines(text, path, detail);
  }
  throw_if_any(repeated_ids(utterances));
  return utterances;
}

std::vector<Utterance> read_transcripts(const Path& path, Detail detail, const Warn& warn) {
  if (std::error_code ignored; is_directory(path, ignored)) return from_folder(path, detail);
  return parse_transcripts(read_text(path), path, detail, warn);
}

}  // namespace tsebe
