#include <fmt/format.h>

#include <cmath>
#include <set>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/grammar_arguments.h"
#include "cli/model_options.h"
#include "grammar/load.h"

namespace tsebe::cli {
namespace {

struct Options {
  std::vector<std::string> words;
  Path grammar;
  GrammarArguments reading;
  std::string language;
  std::string notation = "ipa";
  bool origin = false;
  ModelOptions model;
  Path output;
};

std::vector<WordUse> words_asked(const Options& options) {
  std::vector<WordUse> words;
  for (const auto& word : options.words) {
    if (utf8_prefix_size(word) < word.size()) throw Error("a word on the command line is not UTF-8 text");
    const std::size_t at = std::min(word.find('@', 1), word.size());
    words.push_back({word.substr(0, at), fold(word.substr(std::min(at + 1, word.size())))});
  }
  if (!options.grammar.empty()) {
    std::set<std::pair<std::string, std::string>> seen;  // a word is in the network once for each value
    for (const auto& word : load_grammar(options.grammar, options.reading.options()).words)
      if (seen.emplace(word.spelling, word.language).second)
        words.push_back({word.spelling, word.language, word.place});
  }
  for (auto& word : words)
    if (word.language.empty()) word.language = fold(options.language);
  return words;
}

std::string symbols(const Lexicon& lexicon, const Pronunciation& said, const std::string& notation) {
  std::string text;
  for (const auto& name : said.phones) {
    const Phone phone = lexicon.phone(said.phone_language, name);
    const std::string& symbol = notation == "ipa" ? phone.ipa : notation == "xsampa" ? phone.xsampa : name;
    text += (text.empty() ? "" : " ") + (symbol.empty() ? name : symbol);
  }
  return text;
}

Exit show(const Options& options) {
  if (options.words.empty() && options.grammar.empty()) throw Error("give some words, or a grammar with -g");
  const Lexicon lexicon = options.model.load_lexicon(options.language);
  const auto words = words_asked(options);
  const auto all = lexicon.pronounce_all(words);
  std::string text;
  for (std::size_t i = 0; i < words.size(); ++i) {
    for (const auto& said : all[i]) {
      text += fmt::format("{}\t{}\t{}", words[i].spelling, said.language,
                          symbols(lexicon, said, options.notation));
      if (options.origin)
        text += fmt::format("\t{}\t{}\t{:.2g}", said.phone_language, to_string(said.origin),
                            std::exp(said.log_probability));
      text += '\n';
    }
  }
  emit(options.output, text);
  return Exit::kDone;
}

}  // namespace

void add_lexicon(Command program) {
  const auto options = std::make_shared<Options>();
  const Command command =
      program.subcommand("lexicon", "Show how words are pronounced", "tsebe lexicon tee Mashala Middleton");
  command.add("WORD", &options->words, "Words, each with @CODE if you know its language");
  command.add("-g,--grammar", &options->grammar, "Show every word of this grammar", "FILE");
  options->reading.add_to(command);
  command.add("--language", &options->language, "The language of untagged words", "CODE");
  command.add("--notation", &options->notation, "How to write phones (default: ipa)")
      .one_of({"ipa", "xsampa", "htk"});
  command.add("--origin", &options->origin, "Add the phones' language, the origin and the probability");
  options->model.add_to(command, "Show them as this model hears them");
  command.add_output(&options->output);
  command.run([options] { return show(*options); });
}

}  // namespace tsebe::cli
