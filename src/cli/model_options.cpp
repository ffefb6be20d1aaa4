#include "cli/model_options.h"

#include "model/model_file.h"
#include "recognizer/engine.h"

namespace tsebe::cli {

void ModelOptions::add_to(Command command, const std::string& help) {
  command.add("-m,--model", &file, help, "FILE");
  lexicon.add_to(command);
}

std::shared_ptr<const Engine> ModelOptions::load_engine() const {
  Model model = load_model(find_model(file));
  Lexicon words = lexicon.make(model.lexicon);
  return std::make_shared<Engine>(std::move(model), std::move(words));
}

Lexicon ModelOptions::load_lexicon(const std::string& language) const {
  return lexicon.make(file.empty() ? LexiconFiles() : load_model(find_model(file)).lexicon, language);
}

}  // namespace tsebe::cli
