#include "lexicon/word_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "base/error.h"
#include "base/text.h"

namespace tsebe {
namespace {

constexpr std::size_t kMaxPronunciations = 1000;

bool is_silence(const std::string& phone) {
  return phone == "sp" || phone == "sil" || phone == "SP" || phone == "SIL";
}

// What ends the word in a line of a table, such as "word,ph o nes"; NUL if a space does.
char table_mark(std::string_view line) {
  const std::size_t at = line.find_first_of(",;\t ");
  return at == std::string_view::npos || line.starts_with(";;;") || line[at] == ' ' ? '\0' : line[at];
}

// The mark of most lines.
char table_mark(const std::vector<std::string_view>& lines) {
  const auto filled = std::ranges::count_if(lines, [](auto line) { return !trim(line).empty(); });
  for (const char mark : {'\t', ',', ';'})
    if (2 * std::ranges::count_if(lines, [&](auto line) { return table_mark(line) == mark; }) > filled)
      return mark;
  return '\0';
}

// In a table, "van Wyk" would read as "van" with a first phone "Wyk".
void check_one_word(std::string_view cell, const Place& place) {
  const auto words = split_words(cell);
  if (words.size() > 1 && words[0].find_first_of("#;\"'") != 0 && !words[1].starts_with('[') &&
      words[1] != "#" && !parse_number<double>(words[1]))
    throw Error(place, fmt::format("\"{}\" is more than one word; give each word a line of its own", cell));
}

// A spreadsheet's two columns, or text with a web page's spaces, as a dictionary's lines.
std::string with_plain_spaces(std::string_view text, const std::string& file) {
  const auto lines = split_lines(text);
  const char mark = table_mark(lines);
  std::string plain;
  plain.reserve(text.size());
  for (int number = 1; const auto line : lines) {
    std::string cells(trim(line));
    const std::size_t end = cells.starts_with(";;;") ? cells.npos : cells.find(mark);
    if (end != cells.npos && (mark != '\t' || cells.find("\"\t\"") != cells.npos)) {
      std::erase(cells, '"');
      std::ranges::replace(cells, mark, '\t');
    }
    if (end != cells.npos && trim(cells).find('\t') != cells.npos &&
        !trim(cells.substr(cells.find('\t'))).starts_with('#'))
      check_one_word(std::string_view(cells).substr(0, cells.find('\t')), {file, number});
    for (const auto field : split_words(cells)) plain.append(field) += ' ';
    plain += '\n';
    ++number;
  }
  return plain;
}

bool is_heading(const DictionaryEntry& entry) {
  constexpr auto kHeadings = std::to_array<std::string_view>(
      {"pronunciation", "phones", "phonemes", "transcription", "ipa", "arpabet"});
  return !entry.phones.empty() && std::ranges::count(kHeadings, fold(entry.phones.back())) > 0;
}

}  // namespace

std::vector<DictionaryEntry> spoken_entries(std::string_view text, const std::string& file) {
  auto entries = parse_dictionary(with_plain_spaces(text, file), file);
  std::erase_if(entries, [](const auto& entry) { return entry.word.starts_with('#'); });
  if (!entries.empty() && is_heading(entries.front())) entries.erase(entries.begin());
  for (auto& entry : entries) {
    if (entry.phones.empty() && !entry.output && !entry.word.starts_with('!'))
      throw Error(
          {file, entry.line},
          fmt::format("{} has no phones; a line is a word, then its phones, with spaces or tabs between",
                      entry.word));
    std::erase_if(entry.phones, is_silence);
  }
  std::erase_if(entries, [](const auto& entry) { return entry.phones.empty(); });
  return entries;
}

NotationFit fit_notation(const std::vector<DictionaryEntry>& entries, const PhoneSet& phones) {
  std::unordered_set<std::string_view> symbols;
  for (const auto& entry : entries) symbols.insert(entry.phones.begin(), entry.phones.end());
  NotationFit best;
  for (const auto notation : {Notation::kName, Notation::kXsampa, Notation::kIpa}) {
    const double known =
        std::ranges::count_if(symbols, [&](auto symbol) { return phones.find(symbol, notation); });
    if (known > 0 && known / symbols.size() > best.share) best = {notation, known / symbols.size()};
  }
  return best;
}

Pronunciation to_pronunciation(DictionaryEntry entry, const std::string& language, Origin origin) {
  constexpr double kLeastProbability = 1e-10;
  const float log_probability = std::log(std::max(entry.probability.value_or(1), kLeastProbability));
  return {language, language, std::move(entry.phones), log_probability, origin};
}

void add_entries(WordList& words, std::vector<DictionaryEntry> entries, const std::string& language,
                 const PhoneSet& phones, Origin origin) {
  const NotationFit fit = fit_notation(entries, phones);
  for (auto& entry : entries) {
    if (fit.convincing())
      for (auto& symbol : entry.phones)
        if (const Phone* phone = phones.find(symbol, fit.notation)) symbol = phone->name;
    Pronunciations& known = words[fold(entry.word)];
    if (known.size() == kMaxPronunciations)
      throw Error(
          fmt::format("a dictionary gives {} more than the limit of {} pronunciations, by its line {}",
                      entry.word, kMaxPronunciations, entry.line));
    add_pronunciation(known, to_pronunciation(std::move(entry), language, origin));
  }
}

}  // namespace tsebe
