#include <fmt/format.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/grammar_arguments.h"
#include "grammar/accept.h"
#include "grammar/compact.h"
#include "grammar/draw.h"
#include "grammar/list.h"
#include "grammar/load.h"
#include "grammar/slf.h"
#include "grammar/spoken_name.h"

namespace tsebe::cli {
namespace {

constexpr int kMostValues = 1000;

struct Options {
  Path grammar;
  GrammarArguments reading;
  Path output;
  std::optional<int> max_words;
  std::vector<std::string> sentence;
  bool all = false;

  WordNetwork load() const { return load_grammar(grammar, reading.options()); }
};

Exit compile(const Options& options) {
  const Path& path = options.grammar;
  emit(options.output, write_slf(compact(load_draft(path, options.reading.options()), path)));
  return Exit::kDone;
}

Exit list(const Options& options) {
  emit(options.output, list_sentences(options.load(), options.max_words, options.grammar));
  return Exit::kDone;
}

Exit draw(const Options& options) {
  emit(options.output, draw_network(options.load()));
  return Exit::kDone;
}

Exit accept(const Options& options) {
  const Acceptor acceptor(options.load());
  const int most = options.all ? kMostValues : 1;
  const std::string typed = fmt::format("{}", fmt::join(options.sentence, " "));
  const std::vector<Word> words = parse_sentence(typed);
  std::vector<Verdict> verdicts = acceptor.accept_all(words, most);
  const Verdict verdict = verdicts.front();
  if (!verdict.accepted && !options.reading.lists.empty())  // it may be written as in a list: "Smith, J.R."
    verdicts =
        acceptor.accept_all(parse_sentence(fmt::format("{}", fmt::join(words_of_name(typed), " "))), most);
  if (verdicts.front().accepted) {
    std::string values;
    for (const Verdict& each : verdicts) values += each.value + '\n';
    emit(options.output, values);
    return Exit::kDone;
  }
  if (!verdict.failed_check.empty()) {
    tell(fmt::format("refused: the value {} fails the {} check", verdict.value, verdict.failed_check));
  } else if (verdict.refused_at == words.size()) {
    tell("refused: the sentence ends too soon");
  } else {
    const Word& word = words[verdict.refused_at];
    tell(fmt::format("refused: the grammar does not allow '{}{}{}' as word {}", word.spelling,
                     word.language.empty() ? "" : "@", word.language, verdict.refused_at + 1));
  }
  return Exit::kSomeFailed;
}

}  // namespace

void add_grammar(Command program) {
  const auto options = std::make_shared<Options>();
  const Command grammar = program.subcommand("grammar", "Compile, list, test or draw a grammar",
                                             "tsebe grammar accept builtin:digits \"oh eight pedi\"");
  const auto add = [&](const std::string& name, Exit (*action)(const Options&), const std::string& summary,
                       const std::string& example) {
    const Command command =
        grammar.subcommand(name, summary, fmt::format("tsebe grammar {} {}", name, example));
    command.add("GRAMMAR", &options->grammar, "A grammar, in any syntax").required();
    options->reading.add_to(command);
    command.add_output(&options->output);
    command.run([options, action] { return action(*options); });
    return command;
  };
  add("compile", compile, "Write the word network in HTK's SLF", "builtin:dial -o dial.slf");
  add("list", list, "Print every sentence", "builtin:digits --max-words 2")
      .add("--max-words", &options->max_words, "Only sentences of at most N words", "N")
      .between(0, 10'000);
  const Command accepting =
      add("accept", accept, "Print a sentence's value, or refuse it", "builtin:digits \"oh eight pedi\"");
  accepting.add("SENTENCE", &options->sentence, "Its words, in any case; WORD@nso fixes a language")
      .required();
  accepting.add("--all", &options->all, "Print each of its values, as when two people have one name");
  add("draw", draw, "Write the word network for Graphviz", "builtin:boolean | dot -Tsvg -o boolean.svg");
}

}  // namespace tsebe::cli
