// JSGF, and the ABNF form of SRGS that grew out of it. They differ in their words and signs, not in shape.
#include <fmt/core.h>

#include <utility>

#include "base/text.h"
#include "grammar/parser_action.h"
#include "grammar/rule_file.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Kind = Expression::Kind;
using Leaf = RuleFile::Leaf;

Text inside(Text text, std::size_t marks = 1) { return text.substr(marks, text.size() - 2 * marks); }

std::string unescaped(Text text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) plain += text[i += text[i] == '\\'];
  return plain;
}

// Fills in the file as the parser below reports pieces of its text.
class Reader {
 public:
  explicit Reader(RuleFile& file) : file_(file), jsgf_(file.syntax == RuleSyntax::kJsgf) {}

  bool is_jsgf() const { return jsgf_; }

  // Gives the text after it.
  Text header() {
    const Text text = file_.source.text();
    const auto [mark, version, encoding, locale] = header_fields(text);
    const std::size_t end = text.find_first_of(";\r\n", mark.data() - text.data());
    if (mark.size() != 5 || fold(version) != (jsgf_ ? "v1.0" : "1.0") || end == Text::npos ||
        text[end] != ';')
      stop(mark.data(), fmt::format("the first line must be {}; with any encoding before the ;",
                                    jsgf_ ? "#JSGF V1.0" : "#ABNF 1.0"));
    const Text rest = text.substr(end + 1);
    if (!jsgf_ && !trim(rest.substr(0, rest.find_first_of("\r\n"))).empty())
      stop(rest.data(), "the header of an ABNF grammar must be alone on its line");
    if (!locale.empty()) file_.declare("language", locale, locale.data());
    return rest;
  }

  void argument(Text text) { arguments_.push_back(passed(text)); }

  void end_declaration(Text next) {
    const std::vector<Text> words = std::exchange(arguments_, {});
    if (words.empty()) refuse(next);
    const Text keyword = words[0];
    const Text value = words.back();
    const bool one = words.size() == 2;
    const bool uri = words.size() >= 2 && words[1].starts_with('<');
    if (one && keyword == "grammar" && jsgf_)
      file_.declare(keyword, value, value.data());
    else if (one && keyword == "import" && uri && jsgf_)
      file_.imports.push_back({std::string(trim(inside(value))), value.data()});
    else if (jsgf_ || !declare_in_abnf(words, one, uri))
      stop(keyword.data(),
           fmt::format("expected a rule, such as {} = yes | no; or a declaration that ends in ;",
                       jsgf_ ? "public <answer>" : "$answer"));
    if (next != ";") stop(last_end_, "missing ; after this declaration");
  }

  void outer_tag(Text tag) { file_.outer_tags.push_back({tag_text(tag), tag.data()}); }
  void scope(Text word) { public_ = word == "public"; }
  void begin_rule(Text name) { rule_ = passed(name); }

  void end_rule(Text next) {
    if (next.empty()) stop(last_end_, fmt::format("missing ; at the end of the rule {}", rule_));
    if (next != ";") refuse(next);
    if (lone_nothing_) stop(lone_nothing_, "this rule is empty; to match nothing, refer to the rule NULL");
    file_.define(std::string(name_of(rule_)), public_, stack_.back(), rule_.data());
    stack_.pop_back();
  }

  void begin_list(Text here) { lists_.push_back({stack_.size(), here.data()}); }
  void weight(Text text) { lists_.back().weight = passed(text); }

  void end_sequence(Text here) {
    const List list = lists_.back();
    const bool empty = stack_.size() == list.first;
    end_list(Kind::kSequence);
    if (empty) lists_.back().empty = here.data();
    if (!list.weight.empty()) file_.set_weight(stack_.back(), inside(list.weight), list.weight.data());
  }

  void end_choice(Text) {
    const List list = lists_.back();
    lone_nothing_ = list.empty;
    if (list.empty && stack_.size() > list.first + 1 && ends_alternative(list.empty))
      stop(list.empty, "an alternative is missing here; to make something optional, put it in [ ]");
    end_list(Kind::kChoice);
  }

  void open(Text bracket) {
    if (brackets_.size() == kMaxNesting)
      stop(bracket.data(), fmt::format("brackets nest deeper than the limit of {}", kMaxNesting));
    brackets_.emplace_back(passed(bracket).data(), file_.leaves.size());
  }

  void close(Text next) {
    const auto [opener, first_leaf] = brackets_.back();
    brackets_.pop_back();
    if (const Text closer = *opener == '(' ? ")" : "]"; next != closer) {
      if (Text(";)]").find(next) == Text::npos) refuse(next);
      stop(opener, fmt::format("this {} is never closed; expected {}", *opener, closer));
    }
    passed(next);
    if (*opener == '[') stack_.back() = file_.add_repeat(stack_.back(), "0-1", "", opener);
    first_leaf_ = first_leaf;
  }

  void word(Text text) {
    begin_item(text);
    const Text words = text.starts_with('"') ? inside(text) : text;
    stack_.push_back(file_.add_words(jsgf_ && words != text ? unescaped(words) : words, words.data()));
  }

  void tag(Text text) {
    begin_item(text);
    stack_.push_back(file_.add(Leaf{Leaf::Kind::kTag, tag_text(text), text.data()}));
  }

  // <name>, $name, or $<uri> and then perhaps ~<type>.
  void reference(Text text) {
    begin_item(text);
    if (!text.starts_with("$<")) return stack_.push_back(file_.add_rule_name(name_of(text), text.data()));
    const std::size_t end = text.find('>') + 1;
    Leaf leaf{Leaf::Kind::kUri, std::string(trim(inside(text.substr(1, end - 1)))), text.data()};
    if (end < text.size()) leaf.media_type = inside(text.substr(end + 1));
    stack_.push_back(file_.add(std::move(leaf)));
  }

  // *, +, or as in <2-5 /0.8/>.
  void repeat(Text text) {
    const Text written = passed(text) == "*" ? "0-" : text == "+" ? "1-" : trim(inside(text));
    const std::size_t slash = std::min(written.find('/'), written.size());
    const Text chance = written.substr(slash);
    stack_.back() =
        file_.add_repeat(stack_.back(), written.substr(0, slash),
                         chance.size() > 2 && chance.ends_with('/') ? inside(chance) : chance, text.data());
  }

  void language(Text text) {
    file_.set_language(std::exchange(first_leaf_, file_.leaves.size()), passed(text).substr(1), text.data());
  }

 private:
  struct List {
    std::size_t first;  // in stack_
    const char* at;
    Text weight;                  // of a sequence
    const char* empty = nullptr;  // a choice's last alternative with nothing in it
  };

  bool declare_in_abnf(const std::vector<Text>& words, bool one, bool uri) {
    const Text keyword = words[0];
    const Text value = words.back();
    const auto is_quoted = [](Text text) { return text.starts_with('"') || text.starts_with('\''); };
    if (one && (keyword == "language" || keyword == "mode"))
      file_.declare(keyword, value, value.data());
    else if (one && keyword == "root" && value.starts_with('$'))
      file_.declare(keyword, value.substr(1), value.data());
    else if (one && uri && (keyword == "base" || keyword == "tag-format"))
      file_.declare(keyword, inside(value), value.data());
    else if (uri && keyword == "lexicon" && (one || (words.size() == 4 && words[2] == "~")))
      file_.lexicons.push_back(keyword.data());
    else if ((keyword != "meta" && keyword != "http-equiv") || words.size() != 4 || !is_quoted(words[1]) ||
             words[2] != "is" || !is_quoted(value))
      return false;
    else if (keyword == "meta" && inside(words[1]) == "base")
      file_.meta_base = inside(value);
    return true;
  }

  Text passed(Text token) {
    last_end_ = token.data() + token.size();
    return token;
  }

  void begin_item(Text token) {
    passed(token);
    first_leaf_ = file_.leaves.size();
  }

  Text name_of(Text written) const { return jsgf_ ? trim(inside(written)) : written.substr(1); }

  std::string tag_text(Text tag) const {
    if (jsgf_) return unescaped(inside(tag));
    return std::string(inside(tag, tag.starts_with("{!{") ? 3 : 1));
  }

  // Otherwise some stray sign stopped the parse, and `refuse` will name it.
  static bool ends_alternative(const char* at) { return Text("|;)]").find(*at) != Text::npos; }

  void end_list(Kind kind) {
    const List list = lists_.back();
    lists_.pop_back();
    const int expression = file_.add_list(kind, {stack_.begin() + list.first, stack_.end()}, list.at);
    stack_.resize(list.first);
    stack_.push_back(expression);
  }

  [[noreturn]] void refuse(Text next) const {
    const char* at = next.data();
    if (next == "/")
      stop(at, at[1] == '*' ? "this comment is never closed; end it with */"
                            : "a weight, such as /0.5/, goes at the start of an alternative");
    if (next == "{" || next == "\"" || next == "<") stop(at, fmt::format("this {} is never closed", next));
    if (next == "}" || next == ")" || next == "]") stop(at, fmt::format("this {} closes nothing", next));
    if (!jsgf_ && (next == "*" || next == "+" || next == "?"))
      stop(at, fmt::format("{} is no repeat in ABNF; write <0->, <1-> or <0-1>", next));
    stop(at, fmt::format("unexpected {}", next));
  }

  [[noreturn]] void stop(const char* at, Text cause) const { throw file_.source.error(at, cause); }

  RuleFile& file_;
  bool jsgf_;
  std::vector<Text> arguments_;  // of a declaration, with its keyword
  Text rule_;
  bool public_ = false;
  std::vector<int> stack_;  // expressions that are not yet part of another
  std::vector<List> lists_;
  std::vector<std::pair<const char*, std::size_t>> brackets_;  // each with the first leaf inside it
  std::size_t first_leaf_ = 0;                                 // of the last item
  const char* last_end_ = nullptr;                             // of the last token
  const char* lone_nothing_ = nullptr;                         // where the last choice was empty
};

namespace rules {

using namespace syntax;

const auto jsgf = eps[([](auto& context) { x3::_pass(context) = x3::get<Reader>(context).is_jsgf(); })];
const auto abnf = !jsgf;

auto between(char opener, char closer) { return opener >> *~char_(closer) >> closer; }
auto escaped_between(char opener, char closer) {
  return opener >> *('\\' >> char_ | ~char_(closer)) >> closer;
}

const auto skipped = space | "//" >> *~char_("\r\n") | "/*" >> *(char_ - "*/") >> "*/";
const auto word = +(!space >> (jsgf >> ~char_(";=|*+<>()[]{}/\"") | ~char_(";=|*+<>()[]{}/\"?$!")));
const auto angled = '<' >> *~char_("<>\r\n") >> '>';
const auto name = lexeme[jsgf >> angled | abnf >> '$' >> word];
const auto tag = lexeme[jsgf >> escaped_between('{', '}') | abnf >> "{!{" >> *(char_ - "}!}") >> "}!}" |
                        abnf >> !lit("{!{") >> between('{', '}')];
const auto scope = -(lit("public") | "private");

// A rule of its own keeps the types small, and so the compiler quick.
const x3::rule<class Head> head = "head";
const auto head_def = x3::omit[scope >> name >> '='];
BOOST_SPIRIT_DEFINE(head)

// What stops a list; nothing, if that is the next rule.
auto closer(void (Reader::*handle)(Text)) { return on(&head | next, handle); }

const x3::rule<class Choice> choice = "choice";
const auto uri = lexeme[abnf >> '$' >> angled >> -('~' >> angled)];
const auto quoted = jsgf >> escaped_between('"', '"') | abnf >> between('"', '"');
const auto atom = on(char_("(["), &Reader::open) >> choice >> closer(&Reader::close) | on(tag, &Reader::tag) |
                  on(uri | name, &Reader::reference) | on(lexeme[quoted | word], &Reader::word);
const auto suffix = on(lexeme[jsgf >> char_("*+") | abnf >> angled], &Reader::repeat) |
                    on(lexeme[abnf >> '!' >> word], &Reader::language);
const auto weight = on(lexeme['/' >> +~char_("/*\r\n") >> '/'], &Reader::weight);
const auto sequence = on(eps, &Reader::begin_list) >> -weight >> *(!head >> atom >> *suffix) >>
                      on(eps, &Reader::end_sequence);
const auto choice_def = on(eps, &Reader::begin_list) >> sequence % '|' >> on(eps, &Reader::end_choice);
BOOST_SPIRIT_DEFINE(choice)

const auto rule = &head >> on(scope, &Reader::scope) >> on(name, &Reader::begin_rule) >> '=' >> choice >>
                  closer(&Reader::end_rule);
const auto argument = lexeme[between('"', '"') | between('\'', '\'') | angled | +(~char_(";<\"'/") - space)];
const auto declaration = &char_ >> *(!head >> on(argument, &Reader::argument)) >>
                         closer(&Reader::end_declaration);
const auto grammar = *(rule | &lit('{') >> on(tag, &Reader::outer_tag) >> -lit(';') | declaration);

}  // namespace rules
}  // namespace

void parse_jsgf_or_abnf(RuleFile& file) {
  Reader reader(file);
  const Text text = reader.header();
  const char* first = text.data();
  // The grammar matches any text; it is the Reader that refuses.
  rules::x3::phrase_parse(first, first + text.size(), rules::x3::with<Reader>(reader)[rules::grammar],
                          rules::skipped);
  file.finish(!reader.is_jsgf());
}

}  // namespace tsebe
