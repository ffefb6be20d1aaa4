#include "cli/command.h"

#include <fmt/format.h>
#include <tbb/global_control.h>

#include <CLI/CLI.hpp>

#include "base/text.h"
#include "cli/console.h"

namespace tsebe::cli {
namespace {

template <typename Value>
CLI::Option* bind(CLI::App& app, const std::string& names, Value* target, const std::string& help) {
  return app.add_option(names, *target, help);
}

CLI::Option* bind(CLI::App& app, const std::string& names, bool* target, const std::string& help) {
  return app.add_flag(names, *target, help);
}

// CLI11 would stream a path, which stops at a space.
CLI::Option* bind(CLI::App& app, const std::string& names, Path* target, const std::string& help) {
  return app.add_option_function<std::string>(
      names, [target](const std::string& text) { *target = text; }, help);
}

template <typename Value>
CLI::Option* bind(CLI::App& app, const std::string& names, std::vector<Value>* target,
                  const std::string& help) {
  const auto assign = [target](const std::vector<std::string>& texts) {
    target->assign(texts.begin(), texts.end());
  };
  return app.add_option_function<std::vector<std::string>>(names, assign, help)
      ->allow_extra_args(!names.starts_with('-'));
}

void describe(CLI::App& app, const std::string& example) {
  app.footer("Example:\n  " + example)->set_version_flag("--version", "tsebe " TSEBE_VERSION);
}

// No file that a command writes may replace one that another of its arguments names.
void protect_arguments(const CLI::App& app, const char* name) {
  const CLI::Option* output = app.get_option_no_throw(name);
  if (output == nullptr || output->empty()) return;
  for (const CLI::Option* option : app.get_options()) {
    const bool names_files = option->get_positional() || option->get_type_name().ends_with("FILE");
    if (option == output || !names_files) continue;
    const Path file = output->results().back();
    for (const std::string& text : option->results()) {
      if (option->check_name("--output") &&
          absolute(Path(".") / file).lexically_normal() == absolute(Path(".") / text).lexically_normal())
        throw Error({file}, fmt::format("{} and --output need different files", name));
      protect_inputs(file, {text, text.substr(text.find('=') + 1)});
    }
  }
}

}  // namespace

Argument Argument::required() const { return Argument(option_->required()); }

Argument Argument::one_of(const std::vector<std::string>& choices) const {
  return Argument(option_->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
                      ->type_name(fmt::format("{}", fmt::join(choices, "|"))));
}

Argument Argument::between(double least, double most) const {
  return Argument(option_->check([least, most](const std::string& text) {
    const std::optional<double> value = parse_number<double>(text);
    const bool fits = value && *value >= least && *value <= most;
    return fits ? "" : fmt::format("{} is not a number from {} to {}", text, least, most);
  }));
}

Command Command::subcommand(const std::string& name, const std::string& summary,
                            const std::string& example) const {
  app_->require_subcommand(1);
  CLI::App* app = app_->add_subcommand(name, summary)->require_subcommand(0);
  describe(*app, example);
  return Command(app);
}

Argument Command::add(const std::string& names, Target target, const std::string& help,
                      const std::string& value) const {
  return Argument(
      std::visit([&](auto* to) { return bind(*app_, names, to, help); }, target)->type_name(value));
}

void Command::add_output(Path* output) const {
  add("-o,--output", output, "Write to this file, not to standard output", "FILE");
}

void Command::run(std::function<Exit()> action) const {
  const auto threads = std::make_shared<std::optional<int>>();
  add("-j,--threads", threads.get(), "Threads to use (default: all cores)", "N").between(1, 1024);
  app_->callback([app = app_, threads, action = std::move(action)] {
    for (const char* name : {"--report", "--review", "--output"}) protect_arguments(*app, name);
    std::optional<tbb::global_control> limit;
    if (*threads) limit.emplace(tbb::global_control::max_allowed_parallelism, **threads);
    throw CLI::RuntimeError(static_cast<int>(action()));
  });
}

int run_program(int argc, char** argv, const std::function<void(Command)>& add_commands) {
  CLI::App app("Tsebe recognises telephone speech that mixes Northern Sotho and English.", "tsebe");
  try {
    describe(app, "tsebe decode -g builtin:digits call.wav");
    add_commands(Command(&app));
    app.parse(argc, argv);
  } catch (const CLI::RuntimeError& done) {
    return done.get_exit_code();
  } catch (const CLI::ParseError& usage) {
    // CLI11 would complain of what is missing, and not name the mistyped word that stands in its place.
    std::ostringstream complaint;
    if (const auto unknown = app.remaining(true); usage.get_exit_code() != 0 && !unknown.empty())
      app.exit(CLI::ExtrasError({unknown.front()}), std::cout, complaint);
    else if (app.exit(usage, std::cout, complaint) == 0 && std::cout.flush())
      return 0;
    tell(std::cout ? trim(complaint.view()) : "standard output: cannot write");
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return static_cast<int>(Exit::kUnusable);
}

}  // namespace tsebe::cli
