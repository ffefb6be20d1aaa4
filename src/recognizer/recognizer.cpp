#include "recognizer/recognizer.h"

#include "corpus/ids.h"
#include "features/utterance_audio.h"
#include "grammar/load.h"
#include "model/model_file.h"
#include "recognizer/recordings.h"

namespace tsebe {
namespace {

// Names the result of `listen`. An Error becomes its status.
Result answer_for(const Utterance& utterance, auto listen) {
  Result result;
  try {
    result = listen();
  } catch (const Error& error) {
    result.status = Status::kError;
    result.reason = error.what();
  }
  result.id = utterance.id;
  result.audio = utterance.audio;
  return result;
}

Clip read_clip(const Engine& engine, const Utterance& utterance) {
  return {read_utterance(utterance, engine.front_end.sample_rate()).samples, utterance.start_seconds};
}

}  // namespace

Result recognize(const Interpreter& interpreter, const Utterance& utterance, const Answering& answering) {
  return answer_for(utterance, [&] {
    return interpreter.interpret(read_clip(interpreter.engine(), utterance), answering);
  });
}

Result align(const Engine& engine, const Utterance& utterance, const SearchOptions& options) {
  return answer_for(utterance,
                    [&] { return align(engine, read_clip(engine, utterance), utterance, options); });
}

std::shared_ptr<const Engine> load_engine(const EngineOptions& options, const Path& installed) {
  std::error_code ignored;
  const bool is_there = is_directory(installed, ignored);
  const bool built_in = options.model.empty() || options.model == "builtin";
  Model model =
      load_model(is_there && built_in ? installed / "models/tsebe.model" : find_model(options.model));
  LexiconSources sources{.model = model.lexicon,
                         .data_folders = is_there ? std::vector{installed} : default_data_folders()};
  sources.data_folders.insert(sources.data_folders.begin(), options.data_folders.begin(),
                              options.data_folders.end());
  for (const Path& dictionary : options.dictionaries) sources.dictionaries.push_back({dictionary});
  return std::make_shared<Engine>(std::move(model), Lexicon(std::move(sources)));
}

Recognizer::Recognizer(std::shared_ptr<const Interpreter> interpreter)
    : interpreter_(std::move(interpreter)), words_to_close_(interpreter_->steps().words_to_close()) {}

Recognizer Recognizer::from_file(const std::shared_ptr<const Engine>& engine, const Path& grammar,
                                 const GrammarOptions& options) {
  return Recognizer(std::make_shared<Interpreter>(engine, load_grammar(grammar, options)));
}

Recognizer Recognizer::from_text(const std::shared_ptr<const Engine>& engine, std::string_view grammar,
                                 const std::string& name, const GrammarOptions& options) {
  return Recognizer(std::make_shared<Interpreter>(engine, parse_grammar(grammar, name, options)));
}

Result Recognizer::recognize_file(const Path& audio, const Answering& answering) const {
  return recognize(*interpreter_, {.id = default_id(audio), .audio = audio}, answering);
}

Result Recognizer::recognize_bytes(std::string bytes, const std::string& name, const Answering& answering,
                                   int max_seconds) const {
  const AudioRequest request{.sample_rate = interpreter_->engine().front_end.sample_rate(),
                             .max_seconds = max_seconds};
  return answer_for({.id = default_id(name), .audio = name}, [&] {
    return interpreter_->interpret({decode_audio(std::move(bytes), name, request).samples}, answering);
  });
}

}  // namespace tsebe
