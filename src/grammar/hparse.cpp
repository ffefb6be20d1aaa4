#include "grammar/hparse.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_set>
#include <utility>

#include "base/htk_string.h"
#include "base/text.h"
#include "grammar/expression.h"
#include "grammar/hparse_advice.h"
#include "grammar/parser_action.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Kind = Expression::Kind;

constexpr int kMaxFaults = 100;  // to tell of; each may compare a name with every variable
constexpr Text kOpeners = "([{<";
constexpr Text kClosers = ")]}>";

// The notation has no weights, so one is written as a word: `!WEIGHT%0.1`.
NetworkDraft with_weights(NetworkDraft draft) {
  for (WordNetwork::Arc& arc : draft.graph.arcs) {
    if (arc.word == WordNetwork::kNoWord || draft.graph.words[arc.word].spelling != "!WEIGHT") continue;
    const Word& mark = draft.graph.words[std::exchange(arc.word, WordNetwork::kNoWord)];
    arc.log_weight = std::log(parse_number<float>(mark.value.value_or("")).value_or(0));
    if (!std::isfinite(arc.log_weight))
      throw Error(mark.place, "a weight is a number above 0, as in !WEIGHT%0.1");
  }
  return draft;
}

// Builds expressions as the parser below reports pieces of text, and collects the faults.
class Reader {
 public:
  Reader(const Source& source, HparseWords words, const GrammarOptions& options)
      : source_(source),
        options_(options),
        checked_(words == HparseWords::kChecked),
        last_end_(source.text().data()) {}

  void begin_definition(Text variable) { defining_ = name_of(variable); }
  void equals(Text sign) { passed(sign); }

  void end_definition(Text next) {
    if (next != ";") refuse_unended_definition(next);
    passed(next);
    // All uses share one expression, so a redefinition changes the earlier uses too, as in HTK.
    const auto [entry, is_new] = variables_.try_emplace(defining_, expressions_.size());
    if (is_new) expressions_.emplace_back();
    expressions_[entry->second] = {.parts = {stack_.back()}, .at = defining_.data() - 1};
    stack_.pop_back();
  }

  void begin_main(Text next) {
    main_ = next.data();
    if (next.empty())
      stop(last_end_, "the grammar has no sentences: after any definitions, write them in ( )");
    if (next == "#") stop(main_, "a comment is written /* like this */");
  }

  void end_main(Text next) {
    const bool bracketed = *main_ == '(';
    if (!bracketed && (next.empty() || next == ")"))
      stop(main_,
           fmt::format("the sentences after the definitions must be inside one pair of ( ); add ( here{}",
                       next.empty() ? " and ) at the end" : ""));
    if (next == ";")
      stop(next.data(),
           "only a definition, such as $name = A | B; ends in ';', and the sentences in ( ) come last");
    if (!next.empty()) refuse(next);
    if (first_group_end_ != last_end_)
      stop(first_group_end_ - 1,
           "this ) ends the grammar, but more follows; put all the sentences inside one ( )");
  }

  void begin_list(Text here) { lists_.emplace_back(stack_.size(), here.data()); }
  void end_sequence(Text) { end_list(Kind::kSequence); }
  void end_choice(Text) { end_list(Kind::kChoice); }

  void missing_item(Text next) {
    if (next.empty() && !brackets_.empty()) close(next);
    if (!next.empty() && Text("|;)]}>").find(next) == Text::npos) refuse(next);
    stop(next.empty() ? last_end_ : next.data(),
         "expected a word, a $variable or a bracket here; to make something optional, put it in [ ]");
  }

  void open(Text bracket) {
    if (bracket == "<<")
      stop(bracket.data(), "context-dependent loops, << >>, are not supported; for nested repeats write < <");
    if (brackets_.size() == kMaxNesting)
      stop(bracket.data(), fmt::format("brackets nest deeper than the limit of {}", kMaxNesting));
    brackets_.push_back(passed(bracket).data());
  }

  void close(Text next) {
    const char* opener = brackets_.back();
    const std::size_t shape = kOpeners.find(*opener);
    if (next != kClosers.substr(shape, 1)) refuse_unclosed(opener, kClosers[shape], next);
    passed(next);
    brackets_.pop_back();
    if (opener == main_) first_group_end_ = last_end_;
    if (*opener == '(') return;
    stack_.back() = add({.kind = Kind::kRepeat,
                         .parts = {stack_.back()},
                         .at = opener,
                         .least = *opener == '<',
                         .most = *opener == '[' ? 1 : Expression::kUnbounded});
  }

  void variable(Text variable) {
    const Text name = name_of(variable);
    if (options_.lists.contains(name)) {
      const int word =
          words_.add({.spelling = '$' + std::string(name), .place = source_.place(variable.data())});
      stack_.push_back(add({.kind = Kind::kWord, .word = word, .at = variable.data()}));
      return;
    }
    const auto found = variables_.find(name);
    if (found == variables_.end()) undefined_.push_back(name);
    stack_.push_back(found == variables_.end() ? add({}) : found->second);
  }

  void spelling(Text written) {
    const bool alone = !brackets_.empty() && *brackets_.back() == '[' && last_end_ == brackets_.back() + 1 &&
                       trim(rest(written).substr(0, 8)).starts_with(']');
    if (const std::string odd = explain_odd_word(written, alone, variables_); checked_ && !odd.empty())
      faults_.emplace(written.data(), odd);
    passed(written);
    word_ = checked_ ? parse_word(written) : Word{htk_unescape(written)};
    word_.place = source_.place(written.data());
  }

  void value(Text written) {
    if (written.empty())
      stop(last_end_, "a value must follow %; write %% for a word that is not printed, or \\% for the sign");
    if (passed(written) == "%") {
      word_.printed = false;
      return;
    }
    if (checked_ && word_.language.empty()) word_.language = take_language(written);
    word_.value = htk_unescape(written);
  }

  void end_word(Text written) {
    for (const std::string& text : {word_.spelling, word_.value.value_or("")})
      if (checked_ && utf8_prefix_size(text) < text.size())
        faults_.emplace(written.data(), "this word is not UTF-8");
    stack_.push_back(add({.kind = Kind::kWord, .word = words_.add(std::move(word_)), .at = written.data()}));
  }

  NetworkDraft finish() {
    if (!faults_.empty() || !undefined_.empty()) throw all_faults();
    NetworkDraft draft = build_network(expressions_, stack_.back(), std::move(words_), options_.max_size,
                                       [&](const char* at, Text cause) { return source_.error(at, cause); });
    return checked_ ? with_weights(std::move(draft)) : std::move(draft);
  }

 private:
  Text passed(Text token) {
    last_end_ = token.data() + token.size();
    return token;
  }

  Text rest(Text token) const {
    return source_.text().substr(token.data() + token.size() - source_.text().data());
  }

  Text name_of(Text variable) {
    const Text name = trim(passed(variable).substr(1));
    if (checked_ && name.data() != variable.data() + 1)
      faults_.emplace(variable.data(), fmt::format("no space may follow $; write ${}", name));
    return name;
  }

  int add(Expression expression) {
    expressions_.push_back(std::move(expression));
    return expressions_.size() - 1;
  }

  void end_list(Kind kind) {
    const auto [first, at] = lists_.back();
    lists_.pop_back();
    if (stack_.size() == first + 1) return;
    const int list = add({.kind = kind, .parts = {stack_.begin() + first, stack_.end()}, .at = at});
    stack_.resize(first);
    stack_.push_back(list);
  }

  // Items stop at a `$` only where a definition begins, or where no name follows.
  bool begins_definition(Text next) const {
    const Text after = rest(next);
    return next == "$" && after.find_first_of("=|;()[]{}<>") == after.find('=') &&
           after.find('=') != Text::npos;
  }

  [[noreturn]] void refuse_unclosed(const char* opener, char closer, Text next) {
    if (!next.empty() && Text(";)]}>").find(next) == Text::npos && !begins_definition(next)) refuse(next);
    const Place place = source_.place(next.empty() ? last_end_ : next.data());
    stop(opener, fmt::format("this {} is never closed; expected {} before {}", *opener, closer,
                             next.empty() ? "the end of the file"
                                          : fmt::format("the {} at line {}, column {}", next, place.line,
                                                        place.column)));
  }

  [[noreturn]] void refuse_unended_definition(Text next) {
    if (!next.empty() && !begins_definition(next)) refuse(next);
    Text definition(defining_.data(), last_end_);
    if (const auto main = definition.rfind("\n("); next.empty() && main != Text::npos) {
      definition = trim(definition.substr(0, main));  // the definition has swallowed the sentences
      std::erase(undefined_, defining_);
    }
    stop(definition.data() + definition.size(),
         fmt::format("missing ; at the end of the definition of ${}", defining_));
  }

  [[noreturn]] void refuse(Text next) {
    const char* at = next.data();
    if (next == "/") stop(at, "this comment is never closed; end it with */");
    if (next == "=") stop(at, "= belongs in a definition, such as $name = A | B; write \\= within a word");
    if (next == "%") stop(at, "% gives a value to the one word before it, as in ONE%1");
    if (begins_definition(next)) stop(at, "definitions must come before the sentences in ( )");
    if (next == "$") stop(at, "a name must follow $; write \\$ for the sign");
    if (const auto shape = kClosers.find(next); shape != Text::npos)
      stop(at, fmt::format("this {} closes nothing; remove it, or add its {}", next, kOpeners[shape]));
    stop(at, fmt::format("unexpected {}", next));
  }

  [[noreturn]] void stop(const char* at, const std::string& cause) {
    faults_.emplace(at, cause);
    throw all_faults();
  }

  Error all_faults() {
    std::unordered_set<Text> named;
    for (const Text name : undefined_)
      if (named.size() <= kMaxFaults && named.insert(name).second)
        faults_.emplace(name.data() - 1, explain_undefined(name, rest(name), variables_));
    std::string message;
    for (int count = 0; const auto& [at, cause] : faults_) {
      if (++count > kMaxFaults) return Error(message + "\nand more");
      message += (message.empty() ? "" : "\n") + source_.describe(at, cause);
    }
    return Error(message);
  }

  const Source& source_;
  const GrammarOptions& options_;
  bool checked_;
  std::vector<Expression> expressions_;
  WordTable words_;
  Variables variables_;

  std::vector<int> stack_;  // expressions that are not yet part of another
  std::vector<std::pair<std::size_t, const char*>>
      lists_;  // where each open list starts: in stack_, in the text
  std::vector<const char*> brackets_;
  Word word_;
  Text defining_;
  const char* last_end_;  // of the last token
  const char* main_ = nullptr;
  const char* first_group_end_ = nullptr;

  std::vector<Text> undefined_;
  std::multimap<const char*, std::string> faults_;
};

namespace hparse {

using namespace syntax;

const auto skipped = space | lit("/*") >> *(char_ - "*/") >> "*/";
const auto name = lexeme[!lit('$') >> +('\\' >> char_ | (char_ - char_("{}[]<>()|=;%") - space - "/*"))];
const auto variable = lexeme['$' >> *lit(' ') >> name];

const x3::rule<class Choice> choice = "choice";
const auto word =
    on(on(name, &Reader::spelling) >> -('%' >> on(-(lit('%') | name), &Reader::value)), &Reader::end_word);
const auto group = on(lit("<<") | char_("([{<"), &Reader::open) >> choice >> on(next, &Reader::close);
const auto item = word | group | !(variable >> '=') >> on(variable, &Reader::variable);
const auto sequence = on(eps, &Reader::begin_list) >> (+item | on(next, &Reader::missing_item)) >>
                      on(eps, &Reader::end_sequence);
const auto choice_def = on(eps, &Reader::begin_list) >> sequence % '|' >> on(eps, &Reader::end_choice);
BOOST_SPIRIT_DEFINE(choice)

const auto definition = &(variable >> '=') >> on(variable, &Reader::begin_definition) >>
                        on(lit('='), &Reader::equals) >> choice >> on(next, &Reader::end_definition);
const auto grammar = *definition >> &on(next, &Reader::begin_main) >> choice >> on(next, &Reader::end_main);

}  // namespace hparse
}  // namespace

NetworkDraft read_hparse(const Source& source, HparseWords words, const GrammarOptions& options) {
  Reader reader(source, words, options);
  const char* first = source.text().data();
  // The grammar matches any text; it is the Reader that refuses.
  syntax::x3::phrase_parse(first, first + source.text().size(),
                           syntax::x3::with<Reader>(reader)[hparse::grammar], hparse::skipped);
  return reader.finish();
}

}  // namespace tsebe
