#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>
#include <unordered_map>
#include <utility>

#include "cli/console.h"
#include "cli/htk/tools.h"
#include "grammar/generate.h"
#include "grammar/slf.h"
#include "lexicon/dictionary_file.h"

namespace tsebe::cli::htk {
namespace {

constexpr int kFreeWords = 10'000;
constexpr std::size_t kBytesAtOnce = 1 << 16;

// What each word of a dictionary prints, with the space after it.
std::unordered_map<std::string, std::string> read_outputs(const std::string& dictionary) {
  std::unordered_map<std::string, std::string> outputs;
  for (const DictionaryEntry& entry : parse_dictionary(read_text(dictionary), dictionary)) {
    const std::string output = entry.output.value_or(entry.word);
    outputs.try_emplace(entry.word, output.empty() ? "" : output + ' ');
  }
  return outputs;
}

Exit run(const Arguments& arguments) {
  if (arguments.operands.size() > 2) throw Error("expected only NETWORK DICTIONARY");
  const int count = arguments.number<int>('n').value_or(100);
  if (count < 1) throw Error("-n must be at least 1");
  const std::string& network = arguments.operands[0];
  const std::string text = read_text(network);
  const NetworkDraft draft = read_slf(Source(text, network));
  const auto outputs = read_outputs(arguments.operands[1]);
  std::vector<std::string> printed;
  std::vector<std::string> faults;
  for (const Word& word : draft.graph.words) {
    const std::string name = word.spelling + (word.language.empty() ? "" : "@" + word.language);
    if (outputs.contains(name))
      printed.push_back(outputs.at(name));
    else
      faults.push_back(describe(word.place, fmt::format("{} is not in {}", name, arguments.operands[1])));
  }
  throw_if_any(faults);

  SentenceGenerator generator(draft, std::random_device()(), network);
  double bits = 0;
  std::size_t words = 0;
  std::size_t shortest = SIZE_MAX;
  std::size_t longest = 0;
  std::string lines;
  for (int done = 0; done < count; ++done) {
    const SentenceGenerator::Walk walk = generator.walk(kFreeWords);
    bits -= walk.log_probability / std::numbers::ln2;
    words += walk.words.size();
    shortest = std::min(shortest, walk.words.size());
    longest = std::max(longest, walk.words.size());
    if (arguments.has('q')) continue;
    if (arguments.has('l')) lines += fmt::format("{}. ", done + 1);
    for (const int word : walk.words) lines += printed[word];
    lines += '\n';
    if (lines.size() >= kBytesAtOnce) emit({}, std::exchange(lines, {}));
  }
  emit({}, lines);
  if (!arguments.has('s')) return Exit::kDone;
  const auto [nodes, nulls] = count_slf_nodes(draft);
  const double entropy = words > 0 ? bits / words : 0;
  emit({}, fmt::format("Number of Nodes = {} [{} null], Vocab Size = {}\n"
                       "Entropy = {:f},  Perplexity = {:f}\n"
                       "{} Sentences: average len = {:.1f}, min={}, max={}\n",
                       nodes, nulls, outputs.size(), entropy, std::exp2(entropy), count, 1.0 * words / count,
                       shortest, longest));
  return Exit::kDone;
}

}  // namespace

Tool hsgen() {
  return {"HSGen",
          "Print random sentences of a word network",
          "NETWORK DICTIONARY",
          2,
          {{'l', "", "Number the sentences"},
           {'n', "N", "Sentences to make (default: 100)"},
           {'q', "", "Do not print the sentences"},
           {'s', "", "Print their entropy and lengths"}},
          run,
          "-l -n 200 wdnet dict"};
}

}  // namespace tsebe::cli::htk
