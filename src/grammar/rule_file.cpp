#include "grammar/rule_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/language_tag.h"
#include "base/text.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Kind = Expression::Kind;

// SRGS demands a language, so a grammar for mixed speech says en-ZA and marks nothing. Left open, its English
// words are still English, and the lexicon can tell the others.
constexpr Text kCustomaryLanguage = "eng";

constexpr int kMaxRepeats = 100'000;

void require_utf8(Text text, const char* at, const Source& source) {
  if (utf8_prefix_size(text) < text.size())
    throw source.error(at, "not UTF-8 text; save the file as UTF-8, or declare its encoding");
}

}  // namespace

RuleFile::RuleFile(std::string utf8, const std::string& file_name, RuleSyntax written_in)
    : text(std::move(utf8)), name(file_name), source(text, file_name), syntax(written_in) {}

int RuleFile::add(Expression expression) {
  expressions.push_back(std::move(expression));
  return expressions.size() - 1;
}

int RuleFile::add(Leaf leaf) {
  require_utf8(leaf.text, leaf.at, source);
  leaves.push_back(std::move(leaf));
  return add(
      Expression{.kind = Kind::kWord, .word = static_cast<int>(leaves.size() - 1), .at = leaves.back().at});
}

int RuleFile::add_words(Text words, const char* at) {
  std::vector<int> parts;
  for (Text word : split_words(words)) {
    Leaf leaf{.at = at + std::min(word.data() - words.data(), text.data() + text.size() - at)};
    if (std::string language = take_language(word); !language.empty()) leaf.language = std::move(language);
    leaf.text = word;
    parts.push_back(add(std::move(leaf)));
  }
  return add_list(Kind::kSequence, std::move(parts), at);
}

int RuleFile::add_rule_name(Text rule, const char* at) {
  if (rule == "NULL") return add(Expression{.kind = Kind::kSequence, .at = at});
  if (rule == "VOID") return add(Expression{.kind = Kind::kChoice, .at = at});
  return add(Leaf{Leaf::Kind::kRuleName, std::string(rule), at});
}

int RuleFile::add_repeat(int part, Text count, Text chance, const char* at) {
  if (const Expression& last = expressions[part]; syntax == RuleSyntax::kJsgf && last.kind == Kind::kWord &&
                                                  leaves[last.word].kind == Leaf::Kind::kTag &&
                                                  count != "0-1")
    throw source.error(at, "this would repeat only the tag; put the words and their tag in ( )");
  const std::size_t dash = count.find('-');
  const Text upper = trim(count.substr(dash + 1));
  const auto least = parse_number<int>(trim(count.substr(0, dash)));
  const auto most = upper.empty() ? Expression::kUnbounded : parse_number<int>(upper);
  if (!least || !most || *most < *least)
    throw source.error(at, fmt::format("\"{}\" is no repeat; write it as 3, 2-5 or 1-", count));
  if ((upper.empty() ? *least : *most) > kMaxRepeats)
    throw source.error(
        at, fmt::format("this repeat is over the limit of {}; for any number, write 1-", kMaxRepeats));
  const auto again = chance.empty() ? 0.5F : parse_number<float>(trim(chance));
  if (!again || std::isnan(*again) || *again < 0 || *again > 1)
    throw source.error(at, "a repeat's probability is a number from 0 to 1");
  return add(Expression{
      .kind = Kind::kRepeat, .parts = {part}, .at = at, .least = *least, .most = *most, .again = *again});
}

int RuleFile::add_list(Kind kind, std::vector<int> parts, const char* at) {
  if (parts.size() == 1 && expressions[parts[0]].weight == 1) return parts[0];
  return add(Expression{.kind = kind, .parts = std::move(parts), .at = at});
}

void RuleFile::define(const std::string& rule, bool is_public, int body, const char* at) {
  require_utf8(rule, at, source);
  if (rule == "NULL" || rule == "VOID" || (rule == "GARBAGE" && syntax != RuleSyntax::kJsgf))
    throw source.error(at, fmt::format("{} is a special rule, and cannot be defined", rule));
  const int expression = add(Expression{.kind = Kind::kRule, .parts = {body}, .at = at});
  if (const auto [entry, is_new] = rules.try_emplace(rule, expression, is_public); !is_new)
    throw source.error(at, fmt::format("the rule {} is already defined, on line {}", rule,
                                       source.place(expressions[entry->second.expression].at).line));
}

void RuleFile::declare(Text what, Text value, const char* at) {
  if (declared[what].at) throw source.error(at, fmt::format("{} is declared twice", what));
  declared[what] = {std::string(trim(value)), at};
  if (what == "mode" && value != "voice")
    throw source.error(at, value == "dtmf" ? "DTMF grammars are not supported; Tsebe hears only voice"
                                           : "the mode must be voice");
}

void RuleFile::set_weight(int expression, Text weight, const char* at) {
  const auto number = parse_number<float>(trim(weight));
  if (!number || !std::isfinite(*number) || *number < 0)
    throw source.error(at, "a weight is a number that is not negative, such as 10 or 0.5");
  expressions[expression].weight = *number;
}

void RuleFile::set_language(std::size_t first_leaf, Text tag, const char* at) {
  const auto language = language_of_tag(tag);
  if (!language) throw source.error(at, fmt::format("\"{}\" is no language tag, such as en-ZA or nso", tag));
  for (std::size_t i = first_leaf; i < leaves.size(); ++i)
    if (!leaves[i].language) leaves[i].language = language;
}

void RuleFile::finish(bool needs_language) {
  if (const Declared& language = declared["language"]; language.at)
    set_language(0, language_of_tag(language.text) == kCustomaryLanguage ? "mul" : language.text,
                 language.at);
  else if (needs_language)
    throw Error({name},
                fmt::format("a voice grammar must declare its language, as in {}; mul allows any mix",
                            syntax == RuleSyntax::kXml ? "xml:lang=\"en-ZA\"" : "\"language en-ZA;\""));
  if (rules.empty()) throw Error({name}, "the grammar has no rules");
  if (const Declared& root = declared["root"]; root.at && !rules.contains(root.text))
    throw source.error(root.at, fmt::format("the root rule {} is not defined", root.text));
}

}  // namespace tsebe
