#include "corpus/transcript.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/htk_string.h"
#include "base/text.h"

namespace tsebe {
namespace {

using Marks = std::span<const std::string_view>;

constexpr auto kOpeners =
    std::to_array<std::string_view>({"\"", "(", "“", "”", "„", "«", "¿", "¡", "…", "...", "—", "**"});
constexpr auto kClosers =
    std::to_array<std::string_view>({",", ".", "?",  "!",  ";",  ":",  "\"", ")", "”", "“", "»",
                                     "…", "—", "。", "，", "、", "？", "！", "،", "؟", "**"});
constexpr auto kApostrophes = std::to_array<std::string_view>({"'", "‘", "’"});
constexpr auto kDashes = std::to_array<std::string_view>({"-", "--", "–"});
constexpr auto kParters =
    std::to_array<std::string_view>({",", ";", "?", "...", "…", "—", "--", "，", "、", "،"});

bool drop_first(std::string_view& word, Marks marks) {
  const auto mark = std::ranges::find_if(marks, [&](auto text) { return word.starts_with(text); });
  if (mark != marks.end()) word.remove_prefix(mark->size());
  return mark != marks.end();
}

bool drop_last(std::string_view& word, Marks marks) {
  const auto mark = std::ranges::find_if(marks, [&](auto text) { return word.ends_with(text); });
  if (mark != marks.end()) word.remove_suffix(mark->size());
  return mark != marks.end();
}

// As in "U.S." and "Ph.D.".
bool ends_in_initial(std::string_view word) {
  return word.size() >= 4 && word.back() == '.' && is_letter(word.end()[-2]) && word.end()[-3] == '.';
}

std::string_view without_punctuation(std::string_view word) {
  while (drop_first(word, kOpeners)) continue;
  while (!ends_in_initial(word) && drop_last(word, kClosers)) continue;
  return std::ranges::count(kDashes, word) ? std::string_view() : word;
}

// The space after a mark is often left out: "yes,no" is two words, but "1,000" and "<a,b>" are one.
void add_parts(std::string_view typed, std::vector<std::string_view>& words) {
  std::size_t start = 0;
  for (std::size_t i = 1; i + 1 < typed.size() && typed[0] != '<'; ++i) {
    std::string_view rest = typed.substr(i);
    if (is_letter(typed[i]) || (is_digit(typed[i - 1]) && is_digit(typed[i + 1])) ||
        !drop_first(rest, kParters))
      continue;
    if (rest == "'" || rest == "’") continue;  // it closes a quotation
    words.push_back(without_punctuation(typed.substr(start, i - start)));
    start = typed.size() - rest.size();
    i = start - 1;
  }
  words.push_back(without_punctuation(typed.substr(start)));
}

// Apostrophes are quotation marks only in pairs, and one before a clitic such as 'n or 'em opens nothing.
void drop_single_quotes(std::vector<std::string_view>& words) {
  std::string_view* opener = nullptr;
  for (std::string_view& word : words) {
    if (std::string_view rest = word; drop_first(rest, kApostrophes) && rest.size() > 2) opener = &word;
    if (opener == nullptr || !drop_last(word, kApostrophes)) continue;
    drop_first(*opener, kApostrophes);
    *opener = without_punctuation(*opener);
    word = without_punctuation(word);
    opener = nullptr;
  }
}

void bracket_each_word_of_events(std::vector<TranscriptWord>& words) {
  TranscriptWord* opener = nullptr;
  for (TranscriptWord& word : words) {
    if (word.spelling.starts_with('[')) opener = &word;
    if (word.spelling.find(']') == std::string::npos) continue;
    for (; opener != nullptr && opener != &word && word.spelling.ends_with(']'); ++opener) {
      opener[0].spelling += ']';
      opener[1].spelling.insert(0, "[");
    }
    opener = nullptr;
  }
}

}  // namespace

bool is_event(std::string_view word) {
  if (word.starts_with('<')) return word.ends_with('>') && word.find("</", 1) == std::string_view::npos;
  return word.starts_with('[') && word.ends_with(']');
}

bool is_language_code(std::string_view text) {
  return text.size() == 3 && std::ranges::all_of(text, is_letter);
}

std::vector<TranscriptWord> parse_transcript(std::string_view text) {
  std::vector<std::string_view> typed;
  for (const std::string_view spaced : split_words(text)) add_parts(spaced, typed);
  drop_single_quotes(typed);
  std::vector<TranscriptWord> words;
  words.reserve(typed.size());
  for (std::string_view word : typed) {
    std::string language;
    if (const auto at = word.rfind('@');
        at != std::string_view::npos && at > 0 && is_language_code(word.substr(at + 1))) {
      language = fold(word.substr(at + 1));
      word = without_punctuation(word.substr(0, at));
    }
    if (!word.empty()) words.push_back({std::string(word), language});
  }
  if (text.find('[') != std::string_view::npos) bracket_each_word_of_events(words);
  return words;
}

std::string escape_field(std::string_view text, std::string_view reserved) {
  std::string field;
  for (const std::string_view character : split_characters(text)) {
    const auto byte = static_cast<unsigned char>(character.front());
    const bool is_unsafe = character.size() == 1 ? byte < ' ' || byte > '~' || byte == '\\' ||
                                                       reserved.find(character) != std::string_view::npos
                                                 : character < "\u00A0";  // the C1 controls
    if (is_unsafe)
      for (const unsigned char each : character) field += fmt::format("\\{:03o}", each);
    else
      field += character;
  }
  return field;
}

std::string unescape_field(std::string_view text) {
  const auto opens_octal = [](char a, char b) { return a == '\\' && b >= '0' && b <= '3'; };
  return std::ranges::adjacent_find(text, opens_octal) == text.end() ? std::string(text) : htk_unescape(text);
}

}  // namespace tsebe
