#include "grammar/tags.h"

#include <algorithm>
#include <utility>

#include "grammar/compact.h"
#include "grammar/graph.h"
#include "grammar/script.h"
#include "grammar/value_check.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

Tag kind_of(const Word& tag) { return static_cast<Tag>(tag.value->front()); }
std::string_view text_of(const Word& tag) { return std::string_view(*tag.value).substr(1); }

// Follows a path with a stack of the rules that are open. Marks that do not pair up, as an edited SLF file
// may have, do no harm.
class Evaluation {
 public:
  std::string run(std::span<const Word* const> path) try {
    bool put_off = false;
    for (const Word* word : path) {
      if (!is_tag(*word)) {
        if (word->value) pieces() += *word->value;
        if (word->printed) printed_.push_back(word->spelling);
      } else if (std::exchange(put_off, kind_of(*word) == Tag::kPutOff)) {
        open_.back().put_off.push_back(word);
      } else {
        follow(*word);
      }
    }
    while (open_.size() > 1) close();
    return result().text;
  } catch (const Error& error) {
    const auto placed =
        std::ranges::find_if(path, [](const Word* word) { return !word->place.file.empty(); });
    if (placed == path.end()) throw;
    throw Error({(*placed)->place.file}, error.what());
  }

  bool passed() const { return passed_; }

  // The value that a tag gives whatever came before it, if it gives one.
  std::optional<std::string> constant(const Word& tag) {
    if (kind_of(tag) == Tag::kScript && text_of(tag).find("rules.") != std::string_view::npos) return {};
    assign(tag);
    const auto& out = open_.back().variables.out;
    return out ? std::optional(out->text) : open_.back().pieces;
  }

 private:
  struct Rule {
    std::string_view name;
    bool joins = true;
    std::size_t first_word = 0;
    bool ends_with_next = false;
    RuleVariables variables;
    std::optional<std::string> pieces;
    std::vector<const Word*> put_off;  // the last is due first
  };

  std::string& pieces() {
    std::optional<std::string>& so_far = open_.back().pieces;
    return so_far ? *so_far : so_far.emplace();
  }

  void assign(const Word& tag) {
    RuleVariables& variables = open_.back().variables;
    if (kind_of(tag) == Tag::kPiece) extend_value(pieces(), text_of(tag));
    if (kind_of(tag) == Tag::kLiteral) variables.out = ScriptValue{std::string(text_of(tag))};
    if (kind_of(tag) == Tag::kScript) run_script(text_of(tag), variables);
  }

  void follow(const Word& tag) {
    const Tag kind = kind_of(tag);
    if (kind == Tag::kOpen || kind == Tag::kOpenJoin)
      open_.push_back({.name = text_of(tag), .joins = kind == Tag::kOpenJoin, .first_word = printed_.size()});
    if (kind == Tag::kCheck && !passes_check(text_of(tag), result().text)) passed_ = false;
    if (kind == Tag::kLast) open_.back().ends_with_next = true;
    for (bool due = kind == Tag::kClose; due && open_.size() > 1; due = open_.back().ends_with_next) close();
    assign(tag);
  }

  void close() {
    for (auto& waiting = open_.back().put_off; !waiting.empty(); waiting.pop_back()) assign(*waiting.back());
    const std::string_view name = open_.back().name;
    const bool only_words = open_.back().joins && !open_.back().pieces;
    ScriptValue value = result();
    open_.pop_back();
    if (!only_words) extend_value(pieces(), value.text);
    open_.back().variables.rules.emplace_back(name, std::move(value));
  }

  ScriptValue result() const {
    const Rule& rule = open_.back();
    if (rule.variables.out) return *rule.variables.out;
    if (!rule.joins && !rule.variables.rules.empty()) return rule.variables.rules.back().second;
    if (rule.pieces) return {*rule.pieces};
    std::string words;
    for (const std::string_view word : std::span(printed_).subspan(rule.first_word))
      words.append(words.empty() ? "" : " ").append(word);
    return {words};
  }

  std::vector<Rule> open_{1};
  std::vector<std::string_view> printed_;
  bool passed_ = true;
};

// So that "yes" and "yeah" with one tag are not rivals when a result's confidence is weighed.
void give_words_their_tags(WordNetwork& graph) {
  const ArcIndex leaving(graph);
  for (WordNetwork::Arc& arc : graph.arcs) {
    if (has_no_word(arc) || graph.words[arc.word].value || leaving[arc.to].size() != 1) continue;
    const WordNetwork::Arc& next = graph.arcs[leaving[arc.to].front()];
    if (has_no_word(next) || !is_tag(graph.words[next.word])) continue;
    Word word = graph.words[arc.word];
    word.value = Evaluation().constant(graph.words[next.word]);
    if (!word.value) continue;
    arc.word = graph.words.size();
    graph.words.push_back(std::move(word));
  }
}

}  // namespace

Word tag_word(Tag tag, std::string_view text) {
  return {.value = static_cast<char>(tag) + std::string(text), .printed = false};
}

std::string value_of(std::span<const Word* const> path) { return Evaluation().run(path); }

bool path_passes(std::string_view check, std::span<const Word* const> path) {
  if (check.empty()) return true;
  Evaluation evaluation;
  const std::string value = evaluation.run(path);
  const bool has_tags = std::ranges::any_of(path, [](const Word* word) { return is_tag(*word); });
  return has_tags ? evaluation.passed() : passes_check(check, value);
}

NetworkDraft without_tags(NetworkDraft draft) {
  for (WordNetwork::Arc& arc : draft.graph.arcs)
    if (!has_no_word(arc) && is_tag(draft.graph.words[arc.word])) arc.word = WordNetwork::kNoWord;
  remove_unused_words(draft.graph);
  return draft;
}

NetworkDraft set_tags_apart(NetworkDraft draft) {
  const std::vector<Word>& words = draft.graph.words;
  if (std::ranges::none_of(words, is_tag)) return draft;
  const auto said = std::ranges::find_if_not(words, is_tag);
  draft.graph.tagged =
      std::make_shared<WordNetwork>(compact(draft, said == words.end() ? "" : said->place.file));
  give_words_their_tags(draft.graph);
  draft = without_tags(std::move(draft));
  merge_words(draft.graph);
  return draft;
}

}  // namespace tsebe
