#include "grammar/rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/text.h"
#include "grammar/builtin.h"
#include "grammar/reference.h"
#include "grammar/rule_file.h"
#include "grammar/script.h"
#include "grammar/splice.h"
#include "grammar/tags.h"

namespace tsebe {
namespace {

using Text = std::string_view;
using Kind = Expression::Kind;
using Leaf = RuleFile::Leaf;

constexpr std::size_t kMaxFiles = 1000;
constexpr std::size_t kMaxBuiltins = 100;
constexpr std::size_t kMaxFaults = 20;

// "a.b.c" gives "a.b" and "c".
std::pair<Text, Text> split_at_last_dot(Text name) {
  const std::size_t dot = name.rfind('.');
  return {name.substr(0, dot == Text::npos ? 0 : dot), name.substr(dot + 1)};
}

// A fault with a place of its own, which is not the referring file's to claim.
struct PlacedError : Error {
  explicit PlacedError(const Error& error) : Error(error) {}
};

// Gathers the expressions of all files in one vector, and turns their leaves into words, tags and rules.
class Linker {
 public:
  explicit Linker(const GrammarOptions& options) : options_(options) {}

  NetworkDraft link(Text text, const std::string& file_name) {
    File& main = add_file(std::string(text), file_name);
    if (options_.text_may_name_files) by_path_[identity(file_name)] = &main;
    for (std::size_t done = 0; done < files_.size();) resolve(files_[done++]);  // which may add more
    throw_if_any(undefined_);
    const int root = add({.kind = Kind::kChoice, .parts = roots(main), .at = main.source.text().data()});
    if (tagged_)
      for (const auto& [rule, opening] : openings_) expressions_[rule].word = words_.add(opening);
    NetworkDraft draft = build_network(expressions_, root, std::move(words_), options_.max_size,
                                       [&](const char* at, Text cause) { return blame(at, cause); });
    for (auto& [word, builtin] : builtins_)
      splice(draft.graph, word, std::move(builtin.graph), options_.max_size);
    draft.graph.check = check_;
    return draft;
  }

 private:
  struct File : RuleFile {
    using RuleFile::RuleFile;

    int first = 0;  // its first expression
    Tag tag_kind = Tag::kPiece;
    std::map<Text, std::set<File*>> imported;  // by the name of a rule, or *
  };

  static Path identity(const Path& path) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path, ignored), ignored);
  }

  int add(Expression expression) {
    expressions_.push_back(std::move(expression));
    return expressions_.size() - 1;
  }

  Error blame(const char* at, Text cause) const {
    for (const File& file : files_)
      if (std::less_equal()(file.text.data(), at) &&
          std::less_equal()(at, file.text.data() + file.text.size()))
        return file.source.error(at, cause);
    return Error({files_.front().name}, cause);
  }

  void warn(const File& file, const char* at, Text note) {
    if (options_.warn && warned_.insert(note).second) options_.warn(describe(file.source.place(at), note));
  }

  // Runs a step whose faults have no place, and gives them one.
  auto placed(const File& file, const char* at, auto step) {
    try {
      return step();
    } catch (const PlacedError&) {
      throw;
    } catch (const Error& error) {
      throw file.source.error(at, error.what());
    }
  }

  File& add_file(std::string text, const std::string& name) {
    const RuleSyntax syntax = *rule_syntax(text);
    File& file = files_.emplace_back(std::move(text), name, syntax);
    syntax == RuleSyntax::kXml ? parse_srgs_xml(file) : parse_jsgf_or_abnf(file);
    file.first = expressions_.size();
    for (Expression& expression : file.expressions) {
      for (int& part : expression.parts) part += file.first;
      expressions_.push_back(std::move(expression));
    }
    for (auto& [rule_name, rule] : file.rules) rule.expression += file.first;
    return file;
  }

  File& open(const Path& path) {
    File*& file = by_path_[identity(path)];
    if (file) return *file;
    if (files_.size() == kMaxFiles) throw Error(fmt::format("more than the limit of {} files", kMaxFiles));
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored))
      throw Error(fmt::format("there is no file {}", path.native()));
    std::string text = from_declared_encoding(read_file(path), path);
    if (!rule_syntax(text)) throw Error(fmt::format("{} is neither SRGS nor JSGF", path.native()));
    try {
      return *(file = &add_file(std::move(text), path));
    } catch (const Error& error) {
      throw PlacedError(error);
    }
  }

  // Asked before the disk is, so that a client's text cannot even learn whether a file is there.
  Path folder_of(const File& file) const {
    if (!options_.text_may_name_files) throw Error("references to files are not allowed in this grammar");
    return Path(file.name).parent_path();
  }

  void resolve(File& file) {
    choose_tag_kind(file);
    for (const char* at : file.lexicons)
      warn(file, at, "a declared lexicon is not read; give a dictionary with -l");
    for (const auto& [name, at] : file.imports)
      placed(file, at, [&, &name = name] { add_import(file, name); });
    for (const auto& [name, rule] : file.rules)
      openings_.emplace_back(rule.expression,
                             tag_word(file.tag_kind == Tag::kPiece ? Tag::kOpenJoin : Tag::kOpen, name));
    for (int i = file.first; i < file.first + file.expressions.size(); ++i) {
      if (expressions_[i].kind != Kind::kWord) continue;
      Leaf& leaf = file.leaves[expressions_[i].word];
      if (leaf.kind == Leaf::Kind::kWord) {
        expressions_[i].word = add_word(file, std::move(leaf.text), leaf.language.value_or(""), leaf.at);
      } else if (leaf.kind == Leaf::Kind::kTag) {
        expressions_[i].word = words_.add(tag_word(file.tag_kind, trim(leaf.text)));
      } else {
        const std::optional<int> rule = placed(file, leaf.at, [&] { return find_reference(file, leaf); });
        expressions_[i] = {.at = leaf.at, .weight = expressions_[i].weight};
        if (rule) expressions_[i].parts = {*rule};
      }
    }
    if (file.tag_kind == Tag::kScript) check_scripts(file);
  }

  int add_word(const File& file, std::string spelling, std::string language, const char* at) {
    return words_.add(
        {.spelling = std::move(spelling), .language = std::move(language), .place = file.source.place(at)});
  }

  void choose_tag_kind(File& file) {
    const auto& [format, at] = file.declared["tag-format"];
    const auto is_tag_leaf = [](const Leaf& leaf) { return leaf.kind == Leaf::Kind::kTag; };
    const auto is_script = [&](const Leaf& leaf) {
      return is_tag_leaf(leaf) && looks_like_script(leaf.text);
    };
    const bool has_tags = std::ranges::any_of(file.leaves, is_tag_leaf);
    tagged_ |= has_tags;
    if (!at)
      file.tag_kind = std::ranges::any_of(file.leaves, is_script) ? Tag::kScript : Tag::kPiece;
    else if (format.starts_with("semantics"))
      file.tag_kind = format.find("literals") == Text::npos ? Tag::kScript : Tag::kLiteral;
    else if (has_tags)
      throw file.source.error(
          at, fmt::format("the tag format {} is not supported; use semantics/1.0 or semantics/1.0-literals",
                          format));
  }

  void check_scripts(const File& file) {
    for (const auto& [script, at] : file.outer_tags)
      if (!trim(script).empty()) throw file.source.error(at, "script tags outside rules are not supported");
    std::set<Text> used;
    for (const Leaf& leaf : file.leaves)
      if (leaf.kind == Leaf::Kind::kRuleName || leaf.kind == Leaf::Kind::kUri)
        used.insert(Text(leaf.text).substr(leaf.text.find_last_of("#.") + 1));
    for (const Leaf& leaf : file.leaves) {
      if (leaf.kind != Leaf::Kind::kTag) continue;
      RuleVariables variables;
      for (const Text name : placed(file, leaf.at, [&] { return run_script(leaf.text, variables); }))
        if (!used.contains(name) && !unwritten_names_.contains(name))
          throw file.source.error(leaf.at,
                                  fmt::format("no rule {} is referred to, for rules.{} to mean", name, name));
    }
  }

  std::optional<int> find_reference(File& file, const Leaf& leaf) {
    const Text text = leaf.text;
    if (is_builtin_grammar(text)) return stand_in(file, leaf.text, leaf.at);
    if (leaf.kind == Leaf::Kind::kRuleName || text.starts_with('#'))
      return find_named(file, text.substr(leaf.kind == Leaf::Kind::kUri), leaf.at);
    const std::size_t mark = text.find('#');
    const auto& [base, declared] = file.declared["base"];
    const Path path = file_of_uri(text.substr(0, mark), declared ? base : file.meta_base);
    File& other = open(folder_of(file) / path);
    const Text type = other.syntax == RuleSyntax::kXml ? "application/srgs+xml" : "application/srgs";
    if (!leaf.media_type.empty() && leaf.media_type != type)
      throw Error(fmt::format("{} is {}, not {}", other.name, type, leaf.media_type));
    if (mark != Text::npos) return public_rule(other, text.substr(mark + 1));
    const auto& [root, has_root] = other.declared["root"];
    if (!has_root) throw Error(fmt::format("{} has no root rule; name one of its rules with #", other.name));
    unwritten_names_.insert(root);
    return other.rules.at(root).expression;
  }

  std::optional<int> find_named(File& file, Text name, const char* at) {
    const bool jsgf = file.syntax == RuleSyntax::kJsgf;
    if (options_.lists.contains(name)) return stand_in(file, '$' + std::string(name), at);
    if (const auto own = file.rules.find(name); own != file.rules.end()) return own->second.expression;
    if (const std::optional<int> rule = jsgf ? find_imported(file, name) : std::nullopt) return rule;
    if (name == "GARBAGE" && !jsgf)
      warn(file, at, "GARBAGE matches no words here; write out those that callers may say");
    else if (undefined_.size() < kMaxFaults)
      undefined_.push_back(file.source.describe(at, fmt::format("the rule {} is not defined", name)));
    return std::nullopt;
  }

  static int public_rule(const File& file, Text name) {
    const auto found = file.rules.find(name);
    if (found == file.rules.end()) throw Error(fmt::format("{} has no rule {}", file.name, name));
    if (!found->second.is_public)
      throw Error(fmt::format("the rule {} of {} is not public", name, file.name));
    return found->second.expression;
  }

  void add_import(File& file, Text name) {
    const auto [grammar, rule] = split_at_last_dot(name);
    if (grammar.empty()) throw Error("an import is written <grammar.rule> or <grammar.*>");
    File& other = open(file_of_grammar(grammar, folder_of(file)));
    if (rule != "*") public_rule(other, rule);
    file.imported[rule].insert(&other);
  }

  // JSGF's <rule> of an imported grammar, or <grammar.rule>.
  std::optional<int> find_imported(File& file, Text name) {
    const auto [grammar, rule] = split_at_last_dot(name);
    const auto is_meant = [grammar = grammar](File& other) {
      const Text full = other.declared["grammar"].text;
      return grammar.empty() || grammar == full || grammar == split_at_last_dot(full).second;
    };
    if (!grammar.empty() && is_meant(file) && file.rules.contains(rule))
      return file.rules.find(rule)->second.expression;
    std::set<int> found;
    for (const Text key : {rule, Text("*")})
      for (File* other : file.imported[key])
        if (const auto match = other->rules.find(rule);
            match != other->rules.end() && match->second.is_public && is_meant(*other))
          found.insert(match->second.expression);
    if (found.size() > 1)
      throw Error(fmt::format("several imports have a rule {0}; write <grammar.{0}>", rule));
    if (!found.empty()) return *found.begin();
    if (grammar.empty()) return std::nullopt;
    return public_rule(open(file_of_grammar(grammar, folder_of(file))), rule);
  }

  // A rule of one word, in whose place a list or a built-in grammar will be spliced.
  int stand_in(const File& file, const std::string& spelling, const char* at) {
    const int word = add_word(file, spelling, "", at);
    if (is_builtin_grammar(spelling) && !builtins_.contains(word)) {
      if (builtins_.size() == kMaxBuiltins)
        throw Error(fmt::format("more than the limit of {} different built-in grammars", kMaxBuiltins));
      const WordNetwork& builtin = (builtins_[word] = builtin_grammar(spelling)).graph;
      builtin_arcs_ += builtin.arcs.size();
      if (builtin_arcs_ > options_.max_size)
        throw Error("the built-in grammars are " + over_size_limit(options_.max_size));
    }
    int body = add({.kind = Kind::kWord, .word = word, .at = at});
    if (builtins_.contains(word) && !builtins_[word].graph.check.empty()) {
      check_ = builtins_[word].graph.check;
      tagged_ = true;
      const int tag = add({.kind = Kind::kWord, .word = words_.add(tag_word(Tag::kCheck, check_)), .at = at});
      body = add({.kind = Kind::kSequence, .parts = {body, tag}, .at = at});
    }
    const int rule = add({.kind = Kind::kRule, .parts = {body}, .at = at});
    openings_.emplace_back(rule, tag_word(Tag::kOpenJoin, Text(spelling).substr(spelling[0] == '$')));
    return rule;
  }

  std::vector<int> roots(File& main) {
    std::vector<std::string> names = options_.rules;
    if (const auto& [root, at] = main.declared["root"]; at && names.empty()) names = {root};
    std::vector<int> rules;
    for (const std::string& name : names) {
      if (!main.rules.contains(name)) throw Error({main.name}, fmt::format("there is no rule {}", name));
      rules.push_back(main.rules.at(name).expression);
    }
    for (const auto& [name, rule] : main.rules)
      if (names.empty() && rule.is_public) rules.push_back(rule.expression);
    if (rules.empty())
      throw Error({main.name}, "no rule is public or the root, so there is none to listen for");
    std::ranges::sort(rules);  // into their written order
    return rules;
  }

  const GrammarOptions& options_;
  std::deque<File> files_;
  std::map<Path, File*> by_path_;
  std::vector<Expression> expressions_;
  WordTable words_;
  std::vector<std::pair<int, Word>> openings_;  // each rule's first tag
  bool tagged_ = false;
  std::map<int, NetworkDraft> builtins_;  // by the word that stands in
  std::size_t builtin_arcs_ = 0;
  std::string check_;               // of a built-in grammar
  std::set<Text> unwritten_names_;  // of the root rules that were referred to by their files
  std::vector<std::string> undefined_;
  std::set<Text> warned_;
};

}  // namespace

NetworkDraft read_rules(Text text, const std::string& file_name, const GrammarOptions& options) {
  return Linker(options).link(text, file_name);
}

}  // namespace tsebe
