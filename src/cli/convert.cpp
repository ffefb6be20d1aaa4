#include <fmt/core.h>

#include "base/draft_file.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/lexicon_options.h"
#include "grammar/load.h"
#include "grammar/tags.h"
#include "model/htk_model_conversion.h"
#include "model/model_file.h"
#include "model/vocabulary.h"

namespace tsebe::cli {
namespace {

struct ConvertArguments {
  std::vector<Path> inputs;
  Path output;
  std::vector<Path> model_files;
  std::vector<Path> configs;
  std::optional<int> sample_rate;
  std::optional<double> word_penalty;
  std::string language;
  Path grammar;
  LexiconOptions lexicon;
};

void from_htk(const ConvertArguments& arguments) {
  if (!arguments.grammar.empty() || !arguments.lexicon.dictionaries.empty() ||
      !arguments.lexicon.data_folders.empty() || !arguments.lexicon.untagged.empty())
    throw Error("-g, -l, --data and --untagged are for writing HTK's files, not for reading them");
  ImportOptions options{arguments.sample_rate.value_or(0)};
  options.word_penalty = arguments.word_penalty.value_or(options.word_penalty);
  if (!arguments.language.empty()) options.language = parse_code("--language", arguments.language);
  for (const auto& files : {arguments.inputs, arguments.model_files, arguments.configs})
    protect_inputs(arguments.output, files);
  HtkConfig config;
  for (const Path& file : arguments.configs) config.read(file);
  const HtkModel htk =
      load_htk_model(arguments.model_files, arguments.inputs[0], arguments.inputs[1], config);
  save_model(import_htk_model(htk, config, options),
             is_standard_output(arguments.output) ? "/dev/stdout" : arguments.output);
}

void to_htk(const ConvertArguments& arguments) {
  if (!arguments.configs.empty() || arguments.sample_rate || arguments.word_penalty ||
      !arguments.language.empty())
    throw Error("-C, --sample-rate, --word-penalty and --language are for reading HTK's files, with -H");
  Model model = load_model(arguments.inputs[0]);
  std::vector<WordUse> words;
  if (!arguments.grammar.empty()) {
    words = words_of(without_tags(load_draft(arguments.grammar)).graph);
    model.search = fit_to_grammar(model.search, load_grammar(arguments.grammar));
  }
  const HtkFiles files = export_htk_model(model, arguments.lexicon.make(model.lexicon), std::move(words));
  const std::map<Path, std::string_view> texts{{arguments.output / "hmmdefs", files.models},
                                               {arguments.output / "hmmlist", files.list},
                                               {arguments.output / "dict", files.dictionary},
                                               {arguments.output / "config", files.config}};
  std::vector<Path> inputs{arguments.inputs[0], arguments.grammar};
  for (const std::string& option : arguments.lexicon.dictionaries)
    inputs.emplace_back(option.substr(option.find('=') + 1));
  std::filesystem::create_directories(arguments.output);
  std::vector<DraftFile> drafts;  // the files only make sense together
  for (const auto& [path, text] : texts) protect_inputs(path, inputs), drafts.emplace_back(path, text);
  for (DraftFile& draft : drafts) draft.commit();
  tell(fmt::format("In {}, run: HVite -C config -H hmmdefs {} -w NETWORK dict hmmlist FILE...",
                   arguments.output.string(), files.weight_flags));
}

}  // namespace

void add_convert(Command program) {
  const auto arguments = std::make_shared<ConvertArguments>();
  const Command command =
      program.subcommand("convert", "Turn HTK's model files into a Tsebe model, or the reverse",
                         "tsebe convert -H hmmdefs -C config dict hmmlist -o calls.model");
  command.add("INPUT", &arguments->inputs, "With -H, the dictionary and the model list; else a Tsebe model")
      .required();
  command.add("-o,--output", &arguments->output, "The Tsebe model, or a folder for HTK's files", "PATH")
      .required();
  command.add("-H", &arguments->model_files, "From HTK: a model file; may be repeated", "MMF");
  command.add("-C", &arguments->configs, "From HTK: HCopy's configuration, and any of HVite's", "FILE");
  command.add("--sample-rate", &arguments->sample_rate, "From HTK: that of the training audio", "HZ")
      .between(kMinSampleRate, kMaxSampleRate);
  command
      .add("--word-penalty", &arguments->word_penalty, "From HTK: HVite's -p, negated (default: 65)", "NATS")
      .between(-1000, 1000);
  command.add("--language", &arguments->language, "From HTK: the dictionary's (default: by its phones)",
              "CODE");
  command.add("-g,--grammar", &arguments->grammar, "To HTK: whose words the dictionary gets", "FILE");
  arguments->lexicon.add_to(command);
  command.run([arguments] {
    const bool reads_htk = !arguments->model_files.empty();
    if (arguments->inputs.size() != (reads_htk ? 2 : 1))
      throw Error("give one Tsebe model, or HTK's files as for HVite: -H MMF -C CONFIG DICTIONARY LIST");
    (reads_htk ? from_htk : to_htk)(*arguments);
    return Exit::kDone;
  });
}

}  // namespace tsebe::cli
