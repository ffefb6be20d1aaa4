#include "base/text.h"

#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

namespace tsebe {
namespace {

bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
const utf8proc_uint8_t* bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

// The size of the first code point, or 0 if it is not valid.
std::size_t character_size(std::string_view text) {
  if (is_ascii(text.front())) return text.front() != '\0';
  utf8proc_int32_t code = 0;
  return std::max<utf8proc_ssize_t>(utf8proc_iterate(bytes(text), text.size(), &code), 0);
}

// Unicode's spaces, and the unseen marks that come with text copied from pages, mail and other files.
bool is_blank(utf8proc_int32_t code) {
  return code == 0xA0 || (code >= 0x2000 && code <= 0x200B) || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202F) || code == 0x3000 || code == 0xFEFF;
}

std::size_t leading_space(std::string_view text) {
  if (text.empty() || is_ascii(text.front())) return !text.empty() && is_space(text.front());
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(bytes(text), text.size(), &code);
  return size > 0 && is_blank(code) ? size : 0;
}

std::size_t trailing_space(std::string_view text) {
  if (text.empty() || is_ascii(text.back())) return !text.empty() && is_space(text.back());
  for (const std::size_t size : {2, 3})
    if (text.size() >= size && leading_space(text.substr(text.size() - size)) == size) return size;
  return 0;
}

}  // namespace

std::size_t utf8_prefix_size(std::string_view text) {
  std::size_t good = 0;
  while (good < text.size()) {
    constexpr std::size_t kRun = 16;  // of plain ASCII, which is checked as one vector
    const std::string_view rest = text.substr(good);
    signed char least = rest.size() >= kRun;
    if (least > 0)
      for (const signed char byte : std::string_view(rest.data(), kRun)) least = std::min(least, byte);
    const std::size_t size = least > 0 ? kRun : character_size(rest);
    if (size == 0) break;
    good += size;
  }
  return good;
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\uFEFF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  text = without_byte_order_mark(text);
  while (!text.empty()) {
    const auto size =
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin();
    lines.push_back(text.substr(0, size));
    text.remove_prefix(size);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
  }
  return lines;
}

std::vector<std::string_view> split_words(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trim(text); !text.empty(); text = trim(text)) {
    std::size_t size = 1;
    while (size < text.size() && leading_space(text.substr(size)) == 0) ++size;
    words.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return words;
}

std::vector<std::string_view> split_characters(std::string_view text) {
  std::vector<std::string_view> characters;
  while (!text.empty()) {
    characters.push_back(text.substr(0, std::max<std::size_t>(character_size(text), 1)));
    text.remove_prefix(characters.back().size());
  }
  return characters;
}

std::string_view trim(std::string_view text) {
  while (const std::size_t size = leading_space(text)) text.remove_prefix(size);
  while (const std::size_t size = trailing_space(text)) text.remove_suffix(size);
  return text;
}

std::string ascii_capitals(std::string_view text) {
  std::string capitals(text);
  for (char& c : capitals) c -= c >= 'a' && c <= 'z' ? 'a' - 'A' : 0;
  return capitals;
}

std::string fold(std::string_view word) {
  if (std::ranges::all_of(word, is_ascii)) {
    std::string key(word);
    for (char& c : key) c += c >= 'A' && c <= 'Z' ? 'a' - 'A' : 0;
    return key;
  }
  const auto plain_apostrophe = [](utf8proc_int32_t code, void*) -> utf8proc_int32_t {
    return code == U'’' || code == U'‘' ? '\'' : code;
  };
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD |
                                                      UTF8PROC_IGNORE);
  utf8proc_uint8_t* mapped = nullptr;
  const auto size =
      utf8proc_map_custom(bytes(word), word.size(), &mapped, options, plain_apostrophe, nullptr);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? std::string(word) : std::string(reinterpret_cast<const char*>(mapped), size);
}

}  // namespace tsebe
