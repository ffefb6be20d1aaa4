#include "corpus/inputs.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "corpus/file_lists.h"
#include "corpus/ids.h"
#include "corpus/kaldi.h"
#include "corpus/labelling.h"
#include "corpus/manifest.h"
#include "corpus/mlf.h"
#include "corpus/nchlt.h"

namespace tsebe {
namespace {

// A workbook is among them so that its message says how to save it.
constexpr auto kTableExtensions =
    std::to_array<std::string_view>({".tsv", ".csv", ".txt", ".tab", ".xlsx", ".xls", ".ods"});

std::string extension_of(const Path& path) { return fold(path.extension().string()); }

bool is_manifest(const Path& path) {
  if (has_audio_extension(path)) return false;
  if (std::ranges::count(kTableExtensions, extension_of(path))) return true;
  const std::string text = peek(path);
  const auto is_binary = [](unsigned char byte) { return byte < '\t'; };
  return !text.empty() && std::ranges::none_of(text, is_binary) && !text.starts_with("NIST_1A");
}

std::vector<Utterance> read_audio_manifest(const Path& path, const Warn& warn) {
  std::vector<Utterance> utterances = read_manifest(path, warn);
  const auto has_audio = [](const Utterance& utterance) { return !utterance.audio.empty(); };
  if (std::ranges::none_of(utterances, has_audio))
    throw Error({path}, R"(the manifest names no audio files; name their column "audio")");
  std::vector<std::string> faults;
  for (const Utterance& utterance : utterances)
    if (!has_audio(utterance)) faults.push_back(describe(utterance.place, "the row names no audio file"));
  throw_if_any(faults);
  return utterances;
}

std::vector<Utterance> read_folder(const Path& folder, Purpose purpose) {
  if (std::error_code ignored; exists(folder / kKaldiRecordings, ignored)) return read_kaldi_folder(folder);
  std::vector<Utterance> utterances;
  for (const Path& xml : nchlt_files(folder, purpose))
    std::ranges::move(read_nchlt(xml), std::back_inserter(utterances));
  if (utterances.empty()) return read_audio_folder(folder);
  return utterances;
}

std::vector<Utterance> read_input(const Path& path, Purpose purpose, const Warn& warn) {
  if (std::error_code ignored; is_directory(path, ignored)) return read_folder(path, purpose);
  if (path.filename() == kKaldiRecordings) return read_kaldi_folder(path.parent_path());
  if (extension_of(path) == ".xml") return read_nchlt(path);
  if (extension_of(path) == ".scp") return read_script(path);
  if (is_manifest(path)) return read_audio_manifest(path, warn);
  return {whole_file(path)};
}

}  // namespace

std::vector<Utterance> read_inputs(std::span<const Path> inputs, Purpose purpose, const Warn& warn) {
  std::vector<Utterance> utterances;
  std::vector<Path> mlfs;
  std::vector<std::string> faults;
  for (const Path& input : inputs) {
    try {
      if (extension_of(input) == ".mlf" || (!has_audio_extension(input) && is_mlf(peek(input))))
        mlfs.push_back(input);
      else
        std::ranges::move(read_input(input, purpose, warn), std::back_inserter(utterances));
    } catch (const Error& error) {
      faults.emplace_back(error.what());
    }
  }
  throw_if_any(faults);
  if (!mlfs.empty()) apply_mlfs(mlfs, utterances);
  make_ids_unique(utterances);
  return utterances;
}

}  // namespace tsebe
