#include "grammar/hparse_advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/text.h"

namespace tsebe {
namespace {

constexpr std::size_t kLongestCompared = 64;

int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j)
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + (c != b[j])}));
  }
  return row.back();
}

std::string suggest_spelling(std::string_view name, const Variables& variables) {
  const std::string key = fold(name.substr(0, kLongestCompared));
  std::pair<int, std::string_view> best(std::min<int>(key.size() / 2, 3) + 1, "");
  for (const auto& [known, expression] : variables)
    best = std::min(best, {edit_distance(key, fold(known.substr(0, kLongestCompared))), known});
  return best.second.empty() ? "" : fmt::format("; did you mean ${}?", best.second);
}

std::string explain_joined(std::string_view names, const Variables& variables) {
  std::vector<std::string_view> pieces;
  std::vector<std::string_view> unknown;
  std::string more =
      names.find("-$") == std::string_view::npos ? "" : "; a hyphen is not spoken: leave it out";
  for (std::size_t at = 0; at < names.size();) {
    std::string_view piece = names.substr(at, names.find('$', at) - at);
    at += piece.size() + 1;
    if (piece.ends_with('-')) piece.remove_suffix(1);
    pieces.push_back(piece);
    if (variables.contains(piece) || unknown.size() == 10 || std::ranges::count(unknown, piece) > 0) continue;
    unknown.push_back(piece);
    more += fmt::format("\n  also, ${} is not defined{}", piece, suggest_spelling(piece, variables));
  }
  return fmt::format("${} is read as one name; put spaces between the names: ${}{}", names,
                     fmt::join(pieces, " $"), more);
}

bool is_range(std::string_view word) {
  const auto within = [&](char least, char most) {
    return least <= word[0] && word[0] < word[2] && word[2] <= most;
  };
  return word.size() == 3 && word[1] == '-' && (within('A', 'Z') || within('a', 'z') || within('0', '9'));
}

}  // namespace

std::string explain_undefined(std::string_view name, std::string_view rest, const Variables& variables) {
  if (variables.contains(name))
    return fmt::format("${} is used before it is defined; a definition can use only those above it", name);
  if (name.find('$') != std::string_view::npos) return explain_joined(name, variables);
  rest = trim(rest.substr(0, kLongestCompared));
  const std::string whole = fmt::format("{}{}", name, rest.substr(0, rest.find_first_of(" \t\r\n|;)]}>")));
  if (variables.contains(whole))
    return fmt::format("${} is not defined; did you mean ${}, without the space?", name, whole);
  return fmt::format("${} is not defined{}", name, suggest_spelling(name, variables));
}

std::string explain_odd_word(std::string_view written, bool alone_in_square_brackets,
                             const Variables& variables) {
  if (written.starts_with("...") || written.starts_with("…"))
    return "'...' does not stand for the words left out; write each one, with | between them";
  if (written.starts_with("//")) return "a comment is written /* like this */";
  if (alone_in_square_brackets && is_range(written)) {
    std::vector<char> members(written[2] - written[0] + 1);
    std::iota(members.begin(), members.end(), written[0]);
    return fmt::format(
        "[{}] is no range, since [ ] marks what is optional; write ( {} ), or [{}\\{}] for the word", written,
        fmt::join(members, " | "), written[0], written.substr(1));
  }
  if (const auto at = written.find('$');
      at != std::string_view::npos && written[at - 1] != '\\' && variables.contains(written.substr(at + 1)))
    return fmt::format("{} is read as one word; put a space before the $", written);
  if (const auto at = written.rfind('@');
      at != std::string_view::npos && at > 0 && written[at - 1] != '\\' && written.size() - at == 3)
    return "a language is named by its three-letter ISO 639-3 code; write \\@ for an @ within a word";
  return {};
}

}  // namespace tsebe
