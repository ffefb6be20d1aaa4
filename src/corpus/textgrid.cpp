#include "corpus/textgrid.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "corpus/ids.h"

namespace tsebe {
namespace {

constexpr double kTickSeconds = 1e-4;

struct Interval {
  double start_seconds;
  double end_seconds;
  std::string text;
};

struct Tier {
  std::string name;
  std::vector<Interval> intervals;

  double end_seconds() const { return intervals.empty() ? 0 : intervals.back().end_seconds; }

  void fill_to(double seconds) {
    if (seconds >= end_seconds() + kTickSeconds) intervals.push_back({end_seconds(), seconds, ""});
  }

  // Praat wants intervals that abut and that have some length.
  void add(double start, double end, const std::string& text) {
    fill_to(start);
    intervals.push_back({end_seconds(), std::max(end, end_seconds() + kTickSeconds), text});
  }
};

// A tier of words, then one of their phones; parts that overlap, as two speakers' do, get a further pair.
std::vector<Tier> make_tiers(std::span<const Result> results) {
  std::vector<const std::vector<TimedWord>*> parts;
  for (const Result& result : results)
    if (!result.best.words.empty()) parts.push_back(&result.best.words);
  std::ranges::stable_sort(parts, {}, [](const auto* words) { return words->front().start_seconds; });
  std::vector<Tier> tiers{{"words"}, {"phones"}};
  for (const auto* words : parts) {
    std::size_t free = 0;
    while (free < tiers.size() && tiers[free].end_seconds() > words->front().start_seconds + kTickSeconds)
      free += 2;
    if (free == tiers.size())
      for (const char* name : {"words", "phones"})
        tiers.push_back({fmt::format("{} {}", name, free / 2 + 1)});
    for (const TimedWord& word : *words) {
      tiers[free].add(word.start_seconds, word.end_seconds, word.word);
      for (const TimedPhone& phone : word.phones)
        tiers[free + 1].add(phone.start_seconds, phone.end_seconds, phone.phone);
    }
  }
  std::erase_if(tiers, [](const Tier& tier) { return tier.intervals.empty() && tier.name != "words"; });
  return tiers;
}

std::string with_doubled_quotes(std::string_view text) {
  std::string doubled;
  for (const char c : text) doubled.append(c == '"' ? 2 : 1, c);
  return doubled;
}

}  // namespace

std::string format_textgrid(std::span<const Result> results) {
  double end = kTickSeconds;
  for (const Result& result : results) {
    if (result.audio != results.front().audio)
      throw Error("a TextGrid holds one recording; for several, name a folder with -o");
    end = std::max(end, result.end_seconds);
  }
  std::vector<Tier> tiers = make_tiers(results);
  for (const Tier& tier : tiers) end = std::max(end, tier.end_seconds());
  std::string text = fmt::format(
      "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n"
      "xmin = 0\nxmax = {:.10g}\ntiers? <exists>\nsize = {}\nitem []:\n",
      end, tiers.size());
  for (int t = 0; Tier & tier : tiers) {
    tier.fill_to(end);
    tier.intervals.back().end_seconds = end;
    text += fmt::format(
        "    item [{}]:\n        class = \"IntervalTier\"\n        name = \"{}\"\n"
        "        xmin = 0\n        xmax = {:.10g}\n        intervals: size = {}\n",
        ++t, tier.name, end, tier.intervals.size());
    for (int i = 0; const Interval& interval : tier.intervals)
      text += fmt::format(
          "        intervals [{}]:\n            xmin = {:.10g}\n            xmax = {:.10g}\n"
          "            text = \"{}\"\n",
          ++i, interval.start_seconds, interval.end_seconds, with_doubled_quotes(interval.text));
  }
  return text;
}

TextGridFolder::TextGridFolder(Path folder, std::span<const Utterance> utterances)
    : folder_(std::move(folder)) {
  if (exists(folder_)) check_writable(folder_ / "*.TextGrid");
  for (const Utterance& utterance : utterances) ++grids_[utterance.audio].part_count;
  std::vector<Utterance> recordings;
  recordings.reserve(grids_.size());
  for (const auto& [audio, grid] : grids_) recordings.push_back({.id = default_id(audio), .audio = audio});
  make_ids_unique(recordings);
  for (const Utterance& recording : recordings) grids_[recording.audio].name = recording.id + ".TextGrid";
}

void TextGridFolder::add(Result result) {
  Grid& grid = grids_.at(result.audio);
  grid.parts.push_back(std::move(result));
  if (grid.parts.size() < grid.part_count) return;
  const std::vector<Result> parts = std::move(grid.parts);
  if (std::ranges::count(parts, Status::kError, &Result::status) == parts.size()) return;
  const Path path = folder_ / grid.name;
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  if (error) throw Error({path.parent_path()}, "cannot make the folder: " + error.message());
  write_file(path, format_textgrid(parts));
}

}  // namespace tsebe
