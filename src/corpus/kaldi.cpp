#include "corpus/kaldi.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "base/text.h"
#include "corpus/file_lists.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

using Words = std::span<const std::string_view>;

// A program, and the options before and after its file that only decode, mix down or resample it.
struct Converter {
  std::string_view program;
  std::string_view before;
  std::string_view after;
};

constexpr auto kConverters = std::to_array<Converter>({
    {"cat", "", ""},
    {"flac", "-c,-d,-s,-cd,-dc,-cds,-dcs,-scd,-sdc,--decode,--stdout,--silent", ""},
    {"sph2pipe", "-f wav,-f rif,-p", ""},
    {"sox", "-q,-R,-D,-V0,-V1,-t wav,-t flac,-t sph,-t mp3",
     "-,-t wav,-t wavpcm,-b 16,-c 1,-e signed,-e signed-integer,-r RATE,rate RATE,channels 1"},
    {"ffmpeg", "-i,-nostdin,-v quiet,-loglevel quiet,-loglevel error",
     "-,pipe:1,-f wav,-ac 1,-ab 16,-acodec pcm_s16le,-ar RATE"},
});

bool keeps_telephone_band(std::string_view rate) {
  return rate.ends_with('k') ? parse_number<double>(rate.substr(0, rate.size() - 1)) >= 8
                             : parse_number<double>(rate) >= 8000;
}

Words without_options(Words words, std::string_view options) {
  const auto fits = [](auto word, auto wanted) {
    return wanted == "RATE" ? keeps_telephone_band(word) : word == wanted;
  };
  for (std::string_view rest = options; !rest.empty();) {
    const std::size_t end = std::min(rest.find(','), rest.size());
    const auto option = split_words(rest.substr(0, end));
    rest.remove_prefix(std::min(end + 1, rest.size()));
    if (words.size() < option.size() || !std::ranges::equal(words.first(option.size()), option, fits))
      continue;
    words = words.subspan(option.size());
    rest = options;
  }
  return words;
}

// The one file that a command, without its last "|", merely converts.
std::optional<Path> converted_file(std::string_view command, std::span<const Path> roots) {
  const auto all = split_words(command);
  if (all.empty() || command.find_first_of("|;&<>$`*?()\\") != std::string_view::npos) return std::nullopt;
  const auto converter =
      std::ranges::find(kConverters, Path(all[0]).filename().string(), &Converter::program);
  if (converter == kConverters.end()) return std::nullopt;
  Words words = without_options(Words(all).subspan(1), converter->before);
  const bool picks_channel =
      converter->program == "sph2pipe" && without_options(words, "-c 1").size() < words.size();
  if (picks_channel) words = without_options(words.subspan(2), converter->before);
  if (words.empty() || words[0].starts_with('-')) return std::nullopt;

  std::string_view file = words[0];
  std::string_view rest = command.substr(file.data() - command.data());
  const bool quoted = file.starts_with('"') || file.starts_with('\'');
  if (quoted) {
    const std::size_t close = rest.find(file.front(), 1);
    if (close == std::string_view::npos) return std::nullopt;
    file = rest.substr(1, close - 1);
  }
  rest.remove_prefix(file.size() + (quoted ? 2 : 0));
  if (!without_options(split_words(rest), converter->after).empty()) return std::nullopt;
  const auto is_stereo = [&](const Path& root) {
    return peek(root / file).find("channel_count -i 2") != std::string::npos;
  };
  if (picks_channel && std::ranges::any_of(roots, is_stereo)) return std::nullopt;
  return file;
}

// As in "audio.ark:1234".
bool is_archive_offset(std::string_view entry) {
  const std::size_t colon = entry.rfind(':');
  return colon != std::string_view::npos && parse_number<long>(entry.substr(colon + 1));
}

class FolderReader {
 public:
  explicit FolderReader(Path folder) : folder_(std::move(folder)) {}

  std::vector<Utterance> read() && {
    read_recordings();
    const bool segmented = read_segments();
    std::unordered_map<std::string, std::size_t> by_id;
    for (std::size_t i = 0; i < utterances_.size(); ++i) by_id.emplace(utterances_[i].id, i);
    for_each_row("text", [&](const std::string& id, std::string_view text, const Place& place) {
      const auto [entry, is_new] = by_id.emplace(id, utterances_.size());
      if (is_new)
        utterances_.push_back(
            {.id = id,
             .fault = describe(place, fmt::format("{} has text but is not in {}", id,
                                                  segmented ? "segments" : kKaldiRecordings))});
      Utterance& utterance = utterances_[entry->second];
      utterance.transcript = parse_transcript(text);
      std::erase_if(*utterance.transcript, [](const auto& word) { return word.spelling == "!SIL"; });
      utterance.place = place;
    });
    for_each_row("utt2spk", [&](const std::string& id, std::string_view speaker, const Place&) {
      if (const auto found = by_id.find(id); found != by_id.end())
        utterances_[found->second].speaker = speaker;
    });
    throw_if_any(faults_);
    return std::move(utterances_);
  }

 private:
  void fault(const Place& place, std::string_view cause) { faults_.push_back(describe(place, cause)); }

  // Visits the id and the rest of each line. Returns whether the file exists.
  bool for_each_row(const char* name, const auto& visit) {
    const Path path = folder_ / name;
    if (std::error_code ignored; !is_symlink(path, ignored) && !exists(path, ignored)) return false;
    const std::string text = read_text(path);
    std::unordered_map<std::string, int> lines;
    for (int number = 0; std::string_view line : split_lines(text)) {
      ++number;
      line = trim(line);
      if (line.empty()) continue;
      const std::string id(split_words(line).front());
      if (const auto [first, is_new] = lines.emplace(id, number); is_new)
        visit(id, trim(line.substr(id.size())), Place{path, number});
      else
        fault({path, number}, fmt::format("the id \"{}\" is also on line {}", id, first->second));
    }
    return true;
  }

  void read_recordings() {
    const std::vector<Path> roots = recipe_roots(folder_);
    for_each_row(kKaldiRecordings, [&](const std::string& id, std::string_view entry, const Place& place) {
      std::optional<Path> audio = entry;
      if (entry.ends_with('|')) audio = converted_file(entry.substr(0, entry.size() - 1), roots);
      Utterance& added =
          utterances_.emplace_back(Utterance{.id = id, .audio = audio.value_or(entry), .place = place});
      if (!audio)
        added.fault =
            describe(place, id + " is a command that may do more than convert a file, and Tsebe runs none; "
                                 "save its output and list that file");
      else if (audio->empty() || is_archive_offset(entry))
        added.fault = describe(place, id + " needs an audio file of its own");
    });
    if (utterances_.empty()) throw Error({folder_ / kKaldiRecordings}, "no recordings are listed here");
    anchor_audio(utterances_, roots);
  }

  bool read_segments() {
    std::unordered_map<std::string, const Utterance*> recordings;
    for (const Utterance& recording : utterances_) recordings.emplace(recording.id, &recording);
    std::vector<Utterance> segments;
    std::unordered_set<std::string> cut;
    const bool exists = for_each_row("segments", [&](const std::string& id, auto rest, const Place& place) {
      Utterance& segment = segments.emplace_back(Utterance{.id = id, .place = place});
      const auto fields = split_words(rest);
      const double start = fields.size() == 3 ? parse_number<double>(fields[1]).value_or(-1) : -1;
      const double end = fields.size() == 3 ? parse_number<double>(fields[2]).value_or(0) : 0;
      const bool is_span = start >= 0 && std::isfinite(start + end) && (end > start || end == -1);
      if (!is_span)
        return fault(place, "expected an id, a recording, a start in seconds and a later end, or -1");
      const auto recording = recordings.find(std::string(fields[0]));
      if (recording == recordings.end()) {
        segment.fault =
            describe(place, fmt::format("the recording {} is not in {}", fields[0], kKaldiRecordings));
        return;
      }
      cut.insert(recording->first);
      segment.audio = recording->second->audio;
      segment.fault = recording->second->fault;
      segment.start_seconds = start;
      if (end > start) segment.end_seconds = end;
    });
    std::erase_if(utterances_, [&](const Utterance& recording) { return cut.contains(recording.id); });
    utterances_.insert(utterances_.begin(), std::move_iterator(segments.begin()),
                       std::move_iterator(segments.end()));
    return exists;
  }

  Path folder_;
  std::vector<Utterance> utterances_;
  std::vector<std::string> faults_;
};

}  // namespace

std::vector<Utterance> read_kaldi_folder(const Path& folder) { return FolderReader(folder).read(); }

}  // namespace tsebe
