#include "recognizer/keypad.h"

#include <algorithm>
#include <utility>

#include "grammar/value_check.h"

namespace tsebe {
namespace {

bool is_keys(std::string_view text) { return text.find_first_not_of(kKeys) == std::string_view::npos; }

// Absent for a word that cannot be keyed.
std::optional<std::string_view> own_keys(const Word& word) {
  const bool has_letter = std::ranges::any_of(word.spelling, [](char c) { return c >= 'A'; });
  if (is_keys(word.spelling) && !has_letter) return word.spelling;
  if (!word.value) return "";
  return is_keys(*word.value) ? std::optional<std::string_view>(*word.value) : std::nullopt;
}

bool takes_one_or_two(const Word& word) { return own_keys(word).value_or("").find_first_of("12") == 0; }

}  // namespace

KeyMatch::KeyMatch(const WordNetwork& grammar)
    : grammar_(grammar), keys_truth_(std::ranges::none_of(grammar.words, takes_one_or_two)) {
  leave({{grammar.start, Trail()}});
}

std::optional<std::string_view> KeyMatch::keys_of(const Word& word) const {
  if (keys_truth_ && word.value == "true") return "1";
  if (keys_truth_ && word.value == "false") return "2";
  return own_keys(word);
}

void KeyMatch::press(char key) {
  pressed_ += key;
  std::map<int, Trail> reached;
  for (Way& way : std::exchange(ways_, {})) {
    if (!way.keys.starts_with(key)) continue;
    way.keys.remove_prefix(1);
    if (way.keys.empty())
      reached.try_emplace(way.node, way.trail);
    else
      ways_.push_back(way);
  }
  leave(reached);
}

// Takes the words so far at each node that the keys lead to.
void KeyMatch::leave(const std::map<int, Trail>& arrivals) {
  std::map<int, int> reached;  // each node's trail
  std::vector<int> open;
  const auto reach = [&](int node, Trail trail) {
    if (!reached.try_emplace(node, trails_.size()).second) return;
    trails_.push_back(trail);
    open.push_back(node);
  };
  for (const auto& [node, trail] : arrivals) reach(node, trail);
  while (!open.empty()) {
    const int node = open.back();
    open.pop_back();
    for (const auto& arc : std::ranges::equal_range(grammar_.arcs, node, {}, &WordNetwork::Arc::from)) {
      const std::optional<std::string_view> keys =
          arc.word == WordNetwork::kNoWord ? "" : keys_of(grammar_.words[arc.word]);
      if (!keys) continue;
      const Trail trail{arc.word, reached[node]};
      if (keys->empty())
        reach(arc.to, trail);
      else
        ways_.push_back({*keys, arc.to, trail});
    }
  }
  const auto end = reached.find(grammar_.end);
  sentence_ = end == reached.end() || pressed_.empty() ? std::nullopt : std::optional(end->second);
}

// Only tags need the acceptor. It would read the keys 205, as "twenty five", as 25.
std::optional<std::string> KeyMatch::value(const Acceptor& acceptor) const {
  if (!sentence_) return std::nullopt;
  std::vector<Word> words;
  for (int at = *sentence_; at >= 0; at = trails_[at].before)
    if (trails_[at].word != WordNetwork::kNoWord) words.push_back(grammar_.words[trails_[at].word]);
  std::ranges::reverse(words);
  std::string value;
  for (const Word& word : words) value += word.value.value_or("");
  if (grammar_.tagged) {
    const Verdict verdict = acceptor.accept(words);
    if (!verdict.failed_check.empty()) return std::nullopt;
    value = verdict.value;
  }
  if (value.empty()) value = pressed_;
  return grammar_.tagged || passes_check(grammar_.check, value) ? std::optional(value) : std::nullopt;
}

}  // namespace tsebe
