#include "scoring/tally.h"

#include <fmt/core.h>

#include <algorithm>

namespace tsebe {

void Tally::add(Edit edit) {
  hits += edit == Edit::kHit;
  substitutions += edit == Edit::kSubstitution;
  deletions += edit == Edit::kDeletion;
  insertions += edit == Edit::kInsertion;
}

void Tally::add_sentence(std::span<const Edit> alignment) {
  const std::int64_t errors_before = errors();
  for (const Edit edit : alignment) add(edit);
  ++sentences;
  right_sentences += errors() == errors_before;
}

Tally& Tally::operator+=(const Tally& other) {
  for (const auto count : {&Tally::sentences, &Tally::right_sentences, &Tally::hits, &Tally::substitutions,
                           &Tally::deletions, &Tally::insertions})
    this->*count += other.*count;
  return *this;
}

std::string format_percent(std::int64_t part, std::int64_t whole, int decimals) {
  if (whole == 0) return part == 0 ? "-nan" : part < 0 ? "-inf" : "inf";
  return fmt::format("{:.{}f}", static_cast<float>(100.0 * part / whole), decimals);
}

std::string pad_left(std::string_view text, std::size_t width) {
  return std::string(width - std::min(width, text.size()), ' ').append(text);
}

std::string pad_right(std::string_view text, std::size_t width) {
  return std::string(text).append(width - std::min(width, text.size()), ' ');
}

std::string format_rule(std::string_view title, char fill, int width) {
  std::string line(width, fill);
  if (!title.empty())
    line.replace((width - title.size() - 3) / 2, title.size() + 2, fmt::format(" {} ", title));
  return line + '\n';
}

std::string format_totals(const Tally& tally, const TallyNames& names) {
  return fmt::format(
      "{}: %Correct={} [H={}, S={}, N={}]\n"
      "{}: %Corr={}, Acc={} [H={}, D={}, S={}, I={}, N={}]\n",
      names.sentence, format_percent(tally.right_sentences, tally.sentences), tally.right_sentences,
      tally.sentences - tally.right_sentences, tally.sentences, names.word,
      format_percent(tally.hits, tally.words()), format_percent(tally.hits - tally.insertions, tally.words()),
      tally.hits, tally.deletions, tally.substitutions, tally.insertions, tally.words());
}

std::string format_report(const Tally& tally) {
  return format_rule("Overall Results", '-') + format_totals(tally) + format_rule("", '=');
}

}  // namespace tsebe
