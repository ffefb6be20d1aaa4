// A manifest: the table that lists a corpus, one utterance a row. docs/files.md describes its columns.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/warn.h"
#include "corpus/utterance.h"

namespace tsebe {

/// At least one utterance, each with its own id. The faults of the file come in one Error. Audio files
/// are not looked for, and `audio` is empty in a row that has only an id.
std::vector<Utterance> read_manifest(const Path& path, const Warn& warn = {});

/// As read_manifest, for the text of the file at `path`, with the words' languages from the column `labels`.
std::vector<Utterance> parse_manifest(std::string_view text, const Path& path,
                                      std::string_view labels = "languages", const Warn& warn = {});

/// The names, folded, of the columns that begin with "languages" and hold something.
std::vector<std::string> label_columns(std::string_view text);

struct ManifestColumn {
  std::string name;
  std::vector<std::string> cells;  ///< One for each utterance.
};

/// A tab-separated manifest: id, audio, channel, start, end, speaker, languages and text, and then `more`.
/// Those after `last_fixed` are left out unless some utterance needs them. Audio paths start from the folder
/// of the file `destination`; for standard output (empty, or "-") they are absolute.
std::string format_manifest(std::span<const Utterance> utterances, const Path& destination,
                            std::string_view last_fixed = "id", std::vector<ManifestColumn> more = {});

/// Whether a text has a manifest's header, with `audio`, `id` or `text` and one more of its columns.
bool looks_like_manifest(std::string_view text);

}  // namespace tsebe
