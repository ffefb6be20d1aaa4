#include <tbb/global_control.h>

#include <algorithm>
#include <cstdlib>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/grammar_arguments.h"
#include "cli/model_options.h"
#include "grammar/builtin.h"
#include "server/server.h"

namespace tsebe::cli {
namespace {

struct ServeArguments {
  std::vector<std::string> grammars;
  GrammarArguments grammar;
  ModelOptions model;
  Path token_file;
  server::ServerOptions server;
};

// NAME=FILE, or a file that is named by its stem. The = of builtin:digits?length=4 names nothing.
server::NamedFile name_grammar(const std::string& argument) {
  const std::size_t mark = argument.find_first_of("=:/");
  if (mark != argument.npos && mark > 0 && argument[mark] == '=')
    return {argument.substr(0, mark), argument.substr(mark + 1)};
  return {is_builtin_grammar(argument) ? argument : Path(argument).stem().string(), argument};
}

std::string read_token(const Path& file) {
  const char* variable = std::getenv("TSEBE_TOKEN");
  if (file.empty()) return std::string(trim(variable ? variable : ""));
  const std::string text = read_text(file);
  if (split_words(text).size() != 1) throw Error({file}, "should hold the token, one word, and nothing else");
  return std::string(split_words(text).front());
}

Exit run_serve(ServeArguments& arguments) {
  server::ServerOptions& options = arguments.server;
  options.token = read_token(arguments.token_file);
  options.heavy_jobs = tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
  if (arguments.grammars.empty()) arguments.grammars = {"builtin:digits"};
  std::vector<server::NamedFile> files;
  std::ranges::transform(arguments.grammars, std::back_inserter(files), name_grammar);

  const server::Grammars grammars(arguments.model.load_engine(), files, arguments.grammar.options());
  server::serve(grammars, options, tell);
  return Exit::kDone;
}

}  // namespace

void add_serve(Command program) {
  const auto arguments = std::make_shared<ServeArguments>();
  server::ServerOptions& options = arguments->server;
  const Command command = program.subcommand("serve", "Recognise live calls, and serve a page to try it",
                                             "tsebe serve -g builtin:phone -g 'pin=builtin:digits?length=4'");
  command.add("-g,--grammar", &arguments->grammars,
              "A grammar for clients to choose; the first is the default (default: builtin:digits)",
              "[NAME=]FILE");
  arguments->grammar.add_to(command);
  arguments->model.add_to(command);
  command
      .add("--reject", &options.answering.threshold, "The least confidence of a match (default: the model's)",
           "T")
      .between(0, 1);
  command.add("--host", &options.host, "Listen here; all but loopback need a token (default: 127.0.0.1)",
              "ADDRESS");
  command.add("--port", &options.port, "0 takes any that is free (default: 2700)", "P").between(0, 65535);
  command.add("--token-file", &arguments->token_file, "What clients must show (default: $TSEBE_TOKEN)",
              "FILE");
  command.add("--max-calls", &options.max_calls, "Refuse calls beyond this many (default: 500)", "N")
      .between(1, 100'000);
  command
      .add("--idle", &options.idle_seconds, "Hang up on a call that sends nothing (default: 300)", "SECONDS")
      .between(1, 86'400);
  command
      .add("--drain", &options.drain_seconds, "How long calls may go on after SIGTERM (default: 600)",
           "SECONDS")
      .between(0, 86'400);
  command.run([arguments] { return run_serve(*arguments); });
}

}  // namespace tsebe::cli
