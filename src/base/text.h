// UTF-8 text: lines, words, numbers, and when two spellings are one word.
#pragma once

#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tsebe {

/// Of ASCII, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// The number of leading bytes that are valid UTF-8 with no NUL.
std::size_t utf8_prefix_size(std::string_view text);

std::string_view without_byte_order_mark(std::string_view text);

/// Line n is element n - 1. Lines end in LF, CRLF or CR, and the last needs no ending.
std::vector<std::string_view> split_lines(std::string_view text);

/// The pieces between runs of white space, no-break spaces included.
std::vector<std::string_view> split_words(std::string_view text);

/// One view for each code point.
std::vector<std::string_view> split_characters(std::string_view text);

std::string_view trim(std::string_view text);

/// The key under which words are compared: composed, case-folded, and with one kind of apostrophe.
std::string fold(std::string_view word);

/// Leaves all but a to z alone, as HTK does.
std::string ascii_capitals(std::string_view text);

/// The number that is all of `text`, in the C locale.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace tsebe
