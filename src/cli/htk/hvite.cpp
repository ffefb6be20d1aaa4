#include <fmt/format.h>

#include <cmath>

#include "cli/console.h"
#include "cli/htk/tools.h"
#include "cli/in_order.h"
#include "features/htk_features.h"
#include "grammar/load.h"
#include "grammar/tags.h"
#include "recognizer/htk_labels.h"

namespace tsebe::cli::htk {
namespace {

constexpr int kMaxBeams = 100;

float weight(const Arguments& arguments, char letter, float usual, std::size_t index = 0) {
  const float value = arguments.number<float>(letter, index).value_or(usual);
  if (std::isnan(value) || (letter != 't' && std::abs(value) > 10'000))
    throw Error(fmt::format("-{} must be from -10000 to 10000", letter));
  return value;
}

HtkSearchOptions search_options(const Arguments& arguments) {
  HtkSearchOptions options{weight(arguments, 's', 1), weight(arguments, 'r', 1), weight(arguments, 'p', 0)};
  if (const float beam = weight(arguments, 't', 0); beam > 0) options.beams = {std::min(beam, kNoPruning)};
  const float step = weight(arguments, 't', 0, 1);
  const float limit = weight(arguments, 't', 0, 2);
  if (step > 0 && !arguments.has('a')) throw Error("-t takes a step and a limit only with -a");
  while (step > 0 && options.beams.back() + step <= limit && options.beams.size() < kMaxBeams)
    options.beams.push_back(options.beams.back() + step);
  options.sentences = arguments.number<int>('n', 1).value_or(1);
  if (options.sentences < 1 || arguments.number<int>('n').value_or(1) < 0)
    throw Error("-n needs numbers above zero");
  return options;
}

LabelStyle label_style(const Arguments& arguments) {
  const std::string letters = arguments.text('o').value_or("");
  if (const std::size_t at = letters.find_first_not_of("STWMXNC"); at != std::string::npos)
    throw Error(fmt::format("-o {} is not supported", letters[at]));
  const auto has = [&](char letter) { return letters.find(letter) != std::string::npos; };
  return {.models = arguments.has('m'),
          .states = arguments.has('f'),
          .scores = !has('S'),
          .times = !has('T'),
          .word_column = !has('W'),
          .model_column = !has('M'),
          .contexts = !has('X'),
          .per_frame = has('N'),
          .frame_centres = has('C')};
}

struct Answer {
  MlfEntry entry;
  std::string trace;
  std::string fault;
  bool failed = false;
};

std::string trace_of(const ScoredSentence& sentence, int frames) {
  std::string words;
  double acoustic = 0;
  double language = 0;
  for (const ScoredWord& word : sentence) {
    words += word.entry->word + ' ';
    acoustic += word.score;
    language += word.language_score;
  }
  return fmt::format("{} ==  [{} frames] {:.4f} [Ac={:.1f} LM={:.1f}]\n", words, frames,
                     (acoustic + language) / frames, acoustic, language);
}

class Job {
 public:
  explicit Job(const Arguments& arguments)
      : arguments_(arguments),
        options_(search_options(arguments)),
        style_(label_style(arguments)),
        labels_(arguments.label_finder()),
        model_(load_htk_model(paths(arguments.all('H')), arguments.operands[0], arguments.operands[1],
                              arguments.config)),
        states_(pack(model_.mmf.states)) {
    if (const auto file = arguments.text('w'))
      recognizer_.emplace(model_, states_, without_tags(load_draft(*file)), *file, options_);
  }

  Answer answer(const std::string& file) const {
    Answer answer{
        {htk_file_name(file, arguments_.text('l').value_or(""), arguments_.text('y').value_or("rec"))}};
    try {
      const auto [frames, kind, period] = read_features(file, arguments_.config);
      model_.check_features(kind, frames.columns(), {file});
      const auto sentences = recognizer_ ? recognizer_->recognize(frames) : align(file, frames);
      for (const ScoredSentence& sentence : sentences)
        answer.entry.alternatives.push_back(to_labels(sentence, model_, period, style_));
      if (sentences.empty())
        answer.fault = describe({file}, "left out: no path survived to the end of the network");
      else
        answer.trace = trace_of(sentences[0], frames.rows());
    } catch (const Error& error) {
      answer.fault = error.what();
      if (!answer.fault.starts_with(file)) answer.fault = describe({file}, answer.fault);
      answer.failed = true;
    }
    return answer;
  }

 private:
  static std::vector<Path> paths(const std::vector<std::string>& names) {
    return {names.begin(), names.end()};
  }

  std::vector<ScoredSentence> align(const std::string& file, const Matrix& frames) const {
    const MlfEntry transcript = labels_.find(file);
    const Place place{labels_.label_name(file)};
    std::vector<Word> words;
    for (const Label& label : transcript.alternatives[0])
      words.push_back({.spelling = label.name, .place = place});
    if (const auto boundary = arguments_.text('b')) {
      words.push_back({.spelling = *boundary, .place = {"-b"}});
      words.insert(words.begin(), Word(words.back()));
    }
    return HtkRecognizer(model_, states_, {sentence_network(std::move(words))}, place.file, options_)
        .recognize(frames);
  }

  const Arguments& arguments_;
  HtkSearchOptions options_;
  LabelStyle style_;
  LabelFinder labels_;
  HtkModel model_;
  std::vector<PackedMixture> states_;
  std::optional<HtkRecognizer> recognizer_;
};

void check_flags(const Arguments& arguments) {
  if (arguments.has('w') == arguments.has('a'))
    throw Error("give either -w NETWORK to recognise, or -a to align");
  if (arguments.has('b') && !arguments.has('a')) throw Error("-b is for aligning, with -a");
  if (!arguments.has('H')) throw Error("name the model files with -H");
  check_feature_settings(arguments.config);
  const Path output = arguments.text('i').value_or("");
  if (is_standard_output(output)) return;
  std::vector<Path> inputs(arguments.operands.begin(), arguments.operands.end());
  for (const char letter : {'C', 'H', 'I', 'S', 'w'})
    for (const std::string& file : arguments.all(letter)) inputs.emplace_back(file);
  protect_inputs(output, inputs);
  check_writable(output);
}

// An entry's lines between its name and its full stop.
void write_label_file(const MlfEntry& entry, const Path& source) {
  const std::string text = format_mlf_entry(entry);
  const std::size_t first = text.find('\n') + 1;
  protect_inputs(entry.pattern, {source});
  write_file(entry.pattern, text.substr(first, text.size() - first - 2));
}

Exit run(const Arguments& arguments) {
  check_flags(arguments);
  const Job job(arguments);
  const std::span files = std::span(arguments.operands).subspan(2);
  std::string mlf = fmt::format("{}\n", kMlfHeader);
  std::size_t failures = 0;
  in_parallel_in_order(
      files.size(), [&](std::size_t i) { return job.answer(files[i]); },
      [&](std::size_t i, const Answer& answer) {
        if (arguments.tracing()) emit({}, fmt::format("File: {}\n{}", files[i], answer.trace));
        failures += answer.failed;
        if (!answer.fault.empty())
          tell(answer.fault);
        else if (arguments.has('i'))
          mlf += format_mlf_entry(answer.entry);
        else
          write_label_file(answer.entry, files[i]);
      });
  if (failures == files.size()) throw Error("no file could be used, so nothing was written");
  if (const auto output = arguments.text('i')) emit(*output, mlf);
  return failures > 0 ? Exit::kSomeFailed : Exit::kDone;
}

}  // namespace

Tool hvite() {
  return {
      "HVite",
      "Recognise or align with HTK's models",
      "DICTIONARY MODEL-LIST FILE...",
      3,
      {{'H', "FILE", "A model file; may be repeated"},
       {'w', "FILE", "Recognise against this word network"},
       {'a', "", "Align each file with its labels"},
       {'b', "WORD", "With -a, put this word at both ends"},
       {'I', "FILE", "Read labels from this master label file"},
       {'L', "FOLDER", "Seek labels in this folder"},
       {'X', "EXTENSION", "The extension of labels read (lab)"},
       {'i', "FILE", "Write one master label file, in place of a label file each"},
       {'l', "FOLDER", "The folder of labels written"},
       {'y', "EXTENSION", "The extension of labels written (rec)"},
       {'m', "", "Label models"},
       {'f', "", "Label states"},
       {'o', "LETTERS", "Leave out Scores, Times, Words, Models, conteXts; Normalise scores; Centre times"},
       {'p', "NATS", "Add this for each word (0)"},
       {'s', "SCALE", "Scale the network's log probabilities (1)"},
       {'r', "SCALE", "Scale the dictionary's log probabilities (1)"},
       {'t', "BEAM [STEP] [LIMIT]", "Prune; with -a, widen by STEP up to LIMIT on failure"},
       {'n', "TOKENS [N]", "Write the N best sentences"}},
      run,
      "-C config -H hmmdefs -i out.mlf -w wdnet dict hmmlist call.wav"};
}

}  // namespace tsebe::cli::htk
