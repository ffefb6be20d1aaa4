#include "grammar/script.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Value = std::optional<ScriptValue>;

constexpr std::size_t kMaxValueBytes = 1 << 16;

bool is_quote(char c) { return c == '"' || c == '\''; }
bool is_in_name(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || c == '.' || (c & 0x80);
}

// Takes a name with its dots, a number, a string or a sign off the front; empty at the end.
Text take_token(Text& text) {
  for (text = trim(text); text.starts_with("//") || text.starts_with("/*"); text = trim(text)) {
    const std::size_t end = text[1] == '/' ? text.find_first_of("\r\n") : text.find("*/", 2);
    text.remove_prefix(end == Text::npos ? text.size() : end + (text[1] == '/' ? 1 : 2));
  }
  if (text.empty()) return {};
  std::size_t size = text.starts_with("+=") ? 2 : 1;
  if (is_quote(text[0])) {
    while (size < text.size() && text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
    if (size++ >= text.size()) throw Error("a string in this tag is never closed");
  } else if (is_in_name(text[0]) || (text[0] == '-' && text.size() > 1 && is_digit(text[1]))) {
    size = std::find_if_not(text.begin() + 1, text.end(), is_in_name) - text.begin();
  }
  const Text token = text.substr(0, size);
  text.remove_prefix(size);
  return token;
}

Error unsupported(Text token) {
  if (token.empty()) return Error("this script tag ends too soon");
  return Error(
      fmt::format("script tags with {} are not supported; a tag may only assign to out, from literals, "
                  "rules.NAME and rules.latest() with + between",
                  token));
}

Value constant(Text token) {
  if (token == "true" || token == "false") return ScriptValue{std::string(token)};
  if (token.empty()) return std::nullopt;
  if (const auto number = parse_number<double>(token); number && is_digit(token.back())) {
    if (!std::ranges::all_of(token, is_digit)) return ScriptValue{fmt::format("{}", *number), number};
    // A telephone or account number keeps every digit, and one with a leading 0 is no sum's term.
    return ScriptValue{std::string(token), token.size() > 1 && token[0] == '0' ? std::nullopt : number};
  }
  if (!is_quote(token[0])) return std::nullopt;
  std::string text;
  for (std::size_t i = 1; i + 1 < token.size(); ++i) {
    if (token[i] == '\\' && is_in_name(token[++i])) throw unsupported(token.substr(i - 1, 2));
    text += token[i];
  }
  return ScriptValue{text};
}

void add(Value& sum, const Value& term) {
  if (!sum || !term) {
    if (term) sum = term;
  } else if (sum->number && term->number) {
    *sum->number += *term->number;
    sum->text = fmt::format("{}", *sum->number);
  } else {
    extend_value(sum->text, term->text);
    sum->number.reset();
  }
}

class Script {
 public:
  Script(Text text, RuleVariables& variables)
      : rest_(text), next_(take_token(rest_)), variables_(variables) {}

  std::vector<Text> run() {
    if (is_lone_literal()) {
      variables_.out = constant(next_).value_or(ScriptValue{std::string(next_)});
      return {};
    }
    while (!next_.empty())
      if (!skip(";")) assign();
    return names_;
  }

 private:
  bool skip(Text token) {
    if (next_ != token) return false;
    next_ = take_token(rest_);
    return true;
  }

  bool is_lone_literal() const {
    if (next_.empty() || !(rest_.empty() || rest_ == ";")) return false;
    return constant(next_) ||
           (is_in_name(next_[0]) && next_ != "out" && next_.find_first_of(".$") == Text::npos);
  }

  void assign() {
    if (!skip("out")) throw unsupported(next_);
    const bool adds = skip("+=");
    if (!adds && !skip("=")) throw unsupported(next_);
    Value sum = term();
    while (skip("+")) add(sum, term());
    if (!adds) variables_.out.reset();
    add(variables_.out, sum);
  }

  Value term() {
    const Text token = std::exchange(next_, take_token(rest_));
    const auto& rules = variables_.rules;
    if (token == "out") return variables_.out;
    if (token == "rules.latest" && skip("(") && skip(")"))
      return rules.empty() ? Value() : rules.back().second;
    if (token.starts_with("rules.") && token.rfind('.') == token.find('.')) {
      const Text name = names_.emplace_back(token.substr(token.find('.') + 1));
      const auto found =
          std::find_if(rules.rbegin(), rules.rend(), [&](auto& rule) { return rule.first == name; });
      return found == rules.rend() ? Value() : found->second;
    }
    Value value = constant(token);
    if (!value) throw unsupported(token);
    return value;
  }

  Text rest_;
  Text next_;
  RuleVariables& variables_;
  std::vector<Text> names_;
};

}  // namespace

void extend_value(std::string& value, Text more) {
  if (value.size() + more.size() > kMaxValueBytes)
    throw Error(fmt::format("the tags make a value longer than the limit of {} bytes", kMaxValueBytes));
  value += more;
}

std::vector<Text> run_script(Text script, RuleVariables& variables) {
  return Script(script, variables).run();
}

bool looks_like_script(Text tag) {
  tag = trim(tag);
  if (!tag.starts_with("out") && !tag.starts_with('$')) return tag.starts_with("var ");
  tag = trim(tag.substr(tag[0] == '$' ? 1 : 3));
  return tag.starts_with('=') || tag.starts_with("+=") || (tag.starts_with('.') && tag.size() > 1);
}

}  // namespace tsebe
