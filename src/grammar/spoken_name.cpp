#include "grammar/spoken_name.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/text.h"
#include "grammar_texts.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Reading = std::vector<NameWord>;

enum class Numerals { kAsNumbers, kByDigits, kByOtherDigits };

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }
bool opens_remark(char c) { return c == '(' || c == '[' || c == '<'; }
bool closes_remark(char c) { return c == ')' || c == ']' || c == '>'; }
bool ends_piece(char c) {
  return c == ',' || c == '.' || c == '"' || c == '*' || c == '/' || opens_remark(c) || closes_remark(c);
}

bool is_punctuation(Text piece) {
  const auto is_said = [](char c) { return is_letter(c) || is_digit(c) || (c & 0x80); };
  return std::ranges::none_of(piece, is_said) || piece == "–" || piece == "—";
}

// "MJ" and "TPK", but not "LEE". Among other capitals, two letters may as well be a word, as in "DE KLERK".
bool is_initials(Text piece, bool among_capitals) {
  constexpr std::array<Text, 7> kAbbreviations = {"MR", "MRS", "MS", "DR", "ST", "JNR", "SNR"};
  if (piece.size() > 4 || !std::ranges::all_of(piece, is_capital)) return false;
  if (piece.find_first_of("AEIOUY") != Text::npos) return piece.size() == 2 && !among_capitals;
  return !among_capitals || std::ranges::count(kAbbreviations, piece) == 0;
}

// The words that numerals.defs gives for it; none if it is not listed.
std::vector<Text> listed(Text written) {
  static const auto words = [] {
    std::map<Text, std::vector<Text>> all;
    for (const Text line : split_lines(grammar_texts::numerals))
      if (const auto fields = split_words(line); !fields.empty() && fields[0] != "#")
        all[fields[0]].assign(fields.begin() + 1, fields.end());
    return all;
  }();
  const auto found = words.find(written);
  return found == words.end() ? std::vector<Text>() : found->second;
}

void say_number(Text digits, Numerals how, Reading& reading) {
  const bool as_number = how == Numerals::kAsNumbers && digits[0] != '0';
  for (; !digits.empty(); digits.remove_prefix(1)) {
    if (const auto rest = listed(digits); as_number && !rest.empty()) return reading.push_back({rest[0]});
    const bool is_ten = as_number && digits.size() == 2 && digits[0] != '0';
    const auto words = listed(std::string(digits.substr(0, 1)) + (is_ten ? "0" : ""));
    reading.push_back({how == Numerals::kByOtherDigits ? words.back() : words.front()});
  }
}

// "12", "2B" and "A-12" are taken apart. A word with small letters, such as "mp3", is the lexicon's to say.
void say_piece(Text piece, int written, bool among_capitals, Numerals how, Reading& reading) {
  if (is_digit(piece[0]) && !is_digit(piece.back()))
    if (const auto words = listed(fold(piece)); !words.empty()) return reading.push_back({words[0]});
  if (std::ranges::none_of(piece, is_digit) || std::ranges::any_of(piece, is_small))
    return reading.push_back({piece, written});
  while (!piece.empty()) {
    const auto is_alike = [&](char c) {
      return is_digit(c) == is_digit(piece[0]) && is_capital(c) == is_capital(piece[0]);
    };
    const Text run(piece.begin(), std::ranges::find_if_not(piece, is_alike));
    piece.remove_prefix(run.size());
    if (is_digit(run[0])) {
      say_number(run, how, reading);
    } else if (!is_punctuation(run)) {
      const std::size_t size = is_initials(run, among_capitals) ? 1 : run.size();
      for (std::size_t i = 0; i < run.size(); i += size) reading.push_back({run.substr(i, size), written});
    }
  }
}

// Gives the number of written words too.
std::pair<Reading, int> read_name(Text name, Numerals how, bool with_remarks) {
  const bool mixed_case = std::ranges::any_of(name, is_small);
  const std::vector<Text> spaced = split_words(name);
  Reading reading;
  reading.reserve(spaced.size());
  int written = 0;
  bool in_remark = false;
  for (std::size_t next = 0; Text rest : spaced) {
    const Text after = ++next < spaced.size() ? spaced[next] : "";
    const bool among_capitals = !mixed_case || (after.size() > 2 && std::ranges::none_of(after, is_small));
    while (!rest.empty()) {
      const std::size_t end = std::ranges::find_if(rest, ends_piece) - rest.begin();
      const char mark = end < rest.size() ? rest[end] : ' ';
      Text piece = rest.substr(0, end + (mark == '.'));
      rest.remove_prefix(std::min(end + 1, rest.size()));
      if (piece.starts_with('-')) piece.remove_prefix(1);  // as in J.-P.
      const std::size_t before = reading.size();
      if (is_punctuation(piece)) {
        for (const Text word : listed(piece)) reading.push_back({word});
      } else {
        const std::size_t size = is_initials(piece, among_capitals) ? 1 : piece.size();
        for (std::size_t i = 0; i < piece.size(); i += size)
          say_piece(piece.substr(i, size), written++, among_capitals, how, reading);
      }
      if (in_remark && !with_remarks) reading.resize(before);
      in_remark = opens_remark(mark) || (in_remark && !closes_remark(mark));
    }
  }
  return {std::move(reading), written};
}

}  // namespace

SpokenName speak_name(Text name) {
  SpokenName spoken;
  for (const bool with_remarks : {true, false}) {
    for (const Numerals how : {Numerals::kAsNumbers, Numerals::kByDigits, Numerals::kByOtherDigits}) {
      auto [reading, written] = read_name(name, how, with_remarks);
      spoken.written_words = written;
      const auto is_same = [&, &fresh = reading](const Reading& other) {
        return std::ranges::equal(fresh, other, {}, &NameWord::spelling, &NameWord::spelling);
      };
      if (written > 0 && !reading.empty() && std::ranges::none_of(spoken.readings, is_same))
        spoken.readings.push_back(std::move(reading));
      if (std::ranges::none_of(name, is_digit)) break;
    }
    if (std::ranges::none_of(name, opens_remark)) break;
  }
  return spoken;
}

std::vector<Text> words_of_name(Text name) {
  std::vector<Text> words;
  for (const NameWord& word : read_name(name, Numerals::kAsNumbers, true).first)
    words.push_back(word.spelling);
  return words;
}

}  // namespace tsebe
