// One JSGF or SRGS file as it is parsed: rules whose references are still names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/expression.h"
#include "grammar/rule_header.h"
#include "grammar/source.h"

namespace tsebe {

/// The parsers fill it in, and every fault is an Error. Each `at` points into the text.
struct RuleFile {
  /// An expression of kind kWord holds the index of one of these.
  struct Leaf {
    enum class Kind { kWord, kTag, kRuleName, kUri };

    Kind kind = Kind::kWord;
    std::string text;
    const char* at = nullptr;
    std::optional<std::string> language;  ///< Of a word; by default the file's.
    std::string media_type;               ///< Of a URI, if it gives one.
  };

  struct Rule {
    int expression = 0;
    bool is_public = false;
  };

  struct Declared {
    std::string text;
    const char* at = nullptr;  ///< Null if it is not declared.
  };

  RuleFile(std::string utf8, const std::string& file_name, RuleSyntax written_in);
  RuleFile(const RuleFile&) = delete;
  RuleFile& operator=(const RuleFile&) = delete;

  /// These give an expression's index.
  int add(Expression expression);
  int add(Leaf leaf);
  int add_words(std::string_view words, const char* at);
  int add_rule_name(std::string_view rule, const char* at);
  /// `count` is as in `2`, `2-5` or `2-`; `chance` may be empty.
  int add_repeat(int part, std::string_view count, std::string_view chance, const char* at);
  /// One part stands for itself, unless it has a weight to be rid of.
  int add_list(Expression::Kind kind, std::vector<int> parts, const char* at);

  void define(const std::string& rule, bool is_public, int body, const char* at);
  /// `what` is root, mode, language, tag-format, base or grammar.
  void declare(std::string_view what, std::string_view value, const char* at);
  void set_weight(int expression, std::string_view weight, const char* at);
  /// Of the words from that leaf on which have none yet.
  void set_language(std::size_t first_leaf, std::string_view tag, const char* at);
  /// Checks the declarations, and gives the words the file's language, unless that is English.
  void finish(bool needs_language);

  const std::string text;
  const std::string name;
  const Source source;
  const RuleSyntax syntax;

  std::vector<Expression> expressions;
  std::vector<Leaf> leaves;
  std::map<std::string, Rule, std::less<>> rules;
  std::map<std::string_view, Declared> declared;
  std::string meta_base;  ///< Yields to a declared base.
  std::vector<Declared> imports;
  std::vector<Declared> outer_tags;
  std::vector<const char*> lexicons;
};

/// Fill in a file of their syntax.
void parse_jsgf_or_abnf(RuleFile& file);
void parse_srgs_xml(RuleFile& file);

}  // namespace tsebe
