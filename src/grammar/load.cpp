#include "grammar/load.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/code_fence.h"
#include "base/text.h"
#include "grammar/arpa.h"
#include "grammar/builtin.h"
#include "grammar/compact.h"
#include "grammar/expression.h"
#include "grammar/graph.h"
#include "grammar/hparse.h"
#include "grammar/name_list.h"
#include "grammar/rule_header.h"
#include "grammar/rules.h"
#include "grammar/slf.h"
#include "grammar/splice.h"
#include "grammar/tags.h"
#include "grammar/words.h"

namespace tsebe {
namespace {

// SLF opens with NAME=; so might HParse with a forgotten $, but then a definition's marks follow.
bool opens_slf(std::string_view line) {
  const auto after_name =
      std::ranges::find_if(line, [](char c) { return (c | 0x20) < 'a' || (c | 0x20) > 'z'; });
  return after_name != line.begin() && after_name != line.end() && *after_name == '=' &&
         line.find_first_of("|;") == std::string_view::npos;
}

// Parsing so many would take seconds and a gigabyte, only to find the network too large.
void refuse_too_many_words(std::string_view text, const std::string& file_name) {
  const auto parts_words = [](unsigned char c) {
    return c <= ' ' || c == '|' || c == '(' || c == '[' || c == '>';
  };
  const auto opens_word = [](unsigned char c) { return c >= 0x80 || std::isalnum(c); };
  const int most = GrammarOptions().max_size;
  int count = 0;
  for (std::size_t i = 1; i < text.size() && count <= most; ++i)
    count += parts_words(text[i - 1]) && opens_word(text[i]);
  if (count > most) throw Error({file_name}, "as it is written, this is " + over_size_limit(most));
}

NetworkDraft read_any_syntax(std::string_view text, const std::string& file_name,
                             const GrammarOptions& options) {
  if (rule_syntax(text)) {
    refuse_too_many_words(text, file_name);
    return read_rules(text, file_name, options);
  }
  if (!options.rules.empty())
    throw Error({file_name}, "only JSGF and SRGS grammars have rules to choose from");
  const Source source(text, file_name);
  if (const std::size_t good = utf8_prefix_size(text); good < text.size())
    throw Error(source.place(text.data() + good), "not UTF-8 text; save the file as UTF-8");
  bool opening = true;
  for (std::string_view line : split_lines(source.text())) {
    line = trim(line);
    if (line == "\\data\\") return read_arpa(source);  // any text may come before it
    if (opening && opens_slf(line)) return read_slf(source);
    opening = opening && (line.empty() || line.starts_with('#'));
  }
  refuse_too_many_words(text, file_name);
  return read_hparse(source, HparseWords::kChecked, options);
}

// Every syntax leaves a list in its network as the word $name.
NetworkDraft with_lists(NetworkDraft draft, const GrammarOptions& options, const SharedLists& shared) {
  WordNetwork& graph = draft.graph;
  draft.first_listed = graph.words.size();
  for (const auto& [name, path] : options.lists) {
    const std::string spelling = '$' + name;
    bool used = false;
    for (int word = 0; word < draft.first_listed; ++word) {
      if (graph.words[word].spelling != spelling) continue;
      splice(graph, word, shared ? shared(name) : read_name_list(path, options).graph, options.max_size);
      used = true;
    }
    if (!used && !shared && options.warn)
      options.warn(fmt::format("the grammar does not use the list {}", spelling));
  }
  return draft;
}

NetworkDraft read_bytes(std::string bytes, const std::string& file_name, const GrammarOptions& options) {
  return read_any_syntax(from_declared_encoding(std::move(bytes), file_name), file_name, options);
}

}  // namespace

NetworkDraft parse_draft(std::string_view text, const std::string& file_name, const GrammarOptions& options,
                         const SharedLists& shared) {
  // Text that is UTF-8 has been decoded, whatever it still declares.
  return with_lists(utf8_prefix_size(text) == text.size() ? read_any_syntax(text, file_name, options)
                                                          : read_bytes(std::string(text), file_name, options),
                    options, shared);
}

NetworkDraft load_draft(const Path& path, GrammarOptions options, const SharedLists& shared) {
  if (is_builtin_grammar(path.native())) return with_lists(builtin_grammar(path), options, shared);
  options.text_may_name_files = true;
  return with_lists(read_bytes(without_code_fence(read_file(path)), path, options), options, shared);
}

NetworkDraft spoken_words_only(NetworkDraft draft) {
  WordNetwork& graph = draft.graph;
  std::vector<bool> silent(graph.words.size());
  for (int word = 0; word < std::min<int>(silent.size(), draft.first_listed); ++word)
    silent[word] = is_silence_marker(graph.words[word].spelling);
  for (WordNetwork::Arc& arc : graph.arcs)
    if (!has_no_word(arc) && silent[arc.word]) arc.word = WordNetwork::kNoWord;
  merge_words(graph);
  return set_tags_apart({std::move(graph), 0});
}

WordNetwork parse_grammar(std::string_view text, const std::string& file_name,
                          const GrammarOptions& options) {
  return compact(spoken_words_only(parse_draft(text, file_name, options)), file_name);
}

WordNetwork load_grammar(const Path& path, const GrammarOptions& options) {
  return compact(spoken_words_only(load_draft(path, options)), path);
}

}  // namespace tsebe
