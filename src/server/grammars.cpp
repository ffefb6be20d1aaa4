#include "server/grammars.h"

#include <fmt/format.h>

#include <algorithm>

#include "corpus/transcript.h"
#include "grammar/builtin.h"
#include "grammar/compact.h"
#include "grammar/load.h"
#include "grammar/name_list.h"
#include "recognizer/interpreter.h"
#include "server/grammar_cost.h"
#include "server/http.h"
#include "server/limits.h"

namespace tsebe::server {
namespace {

constexpr std::size_t kRecentGrammars = 32;

NetworkDraft loop_of(const std::vector<std::string>& texts) {
  std::vector<std::vector<TranscriptWord>> phrases;
  for (const std::string& text : texts) {
    std::vector<TranscriptWord> words = parse_transcript(text);
    std::erase_if(words, [](const TranscriptWord& word) { return is_event(word.spelling); });  // as is [unk]
    if (!words.empty()) phrases.push_back(std::move(words));
  }
  if (phrases.empty()) throw Error("phrase_list has no words");

  WordNetwork loop{.arcs = {{.from = 1, .to = 0}}, .node_count = 2, .start = 0, .end = 1};
  for (const std::vector<TranscriptWord>& phrase : phrases) {
    for (int from = loop.start; const TranscriptWord& word : phrase) {
      const bool ends = phrases.size() == 1 || &word == &phrase.back();
      const int to = ends ? loop.end : loop.node_count++;
      loop.arcs.push_back({from, to, static_cast<int>(loop.words.size())});
      loop.words.push_back({.spelling = word.spelling, .language = word.language, .place = {"phrase_list"}});
      from = ends ? loop.start : to;
    }
  }
  return {std::move(loop)};
}

}  // namespace

Grammars::Grammars(std::shared_ptr<const Engine> engine, const std::vector<NamedFile>& files,
                   const GrammarOptions& options)
    : engine_(std::move(engine)), client_options_{.lists = options.lists, .max_size = kMaxGrammarSize} {
  for (const auto& [name, file] : options.lists) lists_[name] = read_name_list(file, options).graph;
  const auto list = [this](const std::string& name) { return lists_.at(name); };
  for (const auto& [name, file] : files) {
    if (std::ranges::count(files, name, &NamedFile::name) > 1)
      throw Error(fmt::format("two grammars are named {}; name them with -g NAME=FILE", name));
    NetworkDraft draft = spoken_words_only(load_draft(file, options, list));
    const auto interpreter = std::make_shared<Interpreter>(engine_, compact(draft, file));
    Grammar grammar{name, "", std::move(draft), interpreter};
    if (std::filesystem::is_regular_file(file) && std::filesystem::file_size(file) <= kMaxGrammarBytes)
      grammar.text = read_file(file);
    named_.push_back(std::make_shared<Grammar>(std::move(grammar)));
  }
  std::erase_if(lists_, [](const auto& named) { return named.second.arcs.size() > kMaxGrammarSize; });
}

Grammars::Shared Grammars::find(const std::string& name) const {
  std::vector<std::string_view> names;
  for (const Shared& grammar : named_) {
    if (grammar->name == name) return grammar;
    names.push_back(grammar->name);
  }
  if (is_builtin_grammar(name)) return compile(name, "", [&] { return builtin_grammar(name); });
  throw Refusal(404, fmt::format("no grammar is named \"{:.40}\"; there are {} and the builtin: ones", name,
                                 fmt::join(names, ", ")));
}

Grammars::Shared Grammars::from_text(const std::string& text) const {
  const auto list = [this](const std::string& name) {
    if (!lists_.contains(name))
      throw Error(fmt::format("${} has over {} words; give its grammar to the server with -g", name,
                              kMaxGrammarSize));
    return lists_.at(name);
  };
  return compile("grammar_text", text,
                 [&] { return parse_draft(text, "grammar_text", client_options_, list); });
}

Grammars::Shared Grammars::from_phrases(const std::vector<std::string>& phrases) const {
  std::string source;
  for (const std::string& phrase : phrases) source += phrase + '\0';
  return compile("phrase_list", source, [&] { return loop_of(phrases); });
}

Grammars::Shared Grammars::compile(const std::string& name, const std::string& source,
                                   const std::function<NetworkDraft()>& parse) const {
  if (std::max(name.size(), source.size()) > kMaxGrammarBytes)
    throw Refusal(413,
                  fmt::format("a client's grammar may have at most {} KiB; give it to the server with -g",
                              kMaxGrammarBytes >> 10));
  const std::string key = name + '\n' + source;
  if (Shared grammar = recall(key)) return grammar;

  const std::scoped_lock turn(compilers_);
  if (Shared grammar = recall(key)) return grammar;  // from a call that was ahead in the queue
  NetworkDraft draft = spoken_words_only(parse());
  const WordNetwork network = compact(draft, name);
  check_cost(network);
  SearchOptions search = fit_to_grammar(engine_->model.search, network);
  search.graph.max_states = kMaxGrammarStates;
  Shared grammar = std::make_shared<Grammar>(Grammar{
      name, "", std::move(draft), std::make_shared<Interpreter>(engine_, network, search, kMaxStatesInPlay)});
  const std::scoped_lock lock(mutex_);
  recent_.emplace_front(key, grammar);
  if (recent_.size() > kRecentGrammars) recent_.pop_back();
  return grammar;
}

Grammars::Shared Grammars::recall(const std::string& key) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(recent_, [&](const auto& entry) { return entry.first == key; });
  if (found == recent_.end()) return nullptr;
  std::rotate(recent_.begin(), found, found + 1);
  return recent_.front().second;
}

}  // namespace tsebe::server
