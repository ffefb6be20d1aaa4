#include "grammar/draw.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "base/text.h"
#include "grammar/graph.h"

namespace tsebe {
namespace {

constexpr std::size_t kShownWords = 30;
constexpr std::size_t kShownCharacters = 100;  // of each, since Graphviz refuses a label of over 16 kB

// Within a label Graphviz reads backslashes and HTML entities.
std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : text) {
    if (c == '"' || c == '\\') safe += '\\';
    safe += static_cast<unsigned char>(c) < ' ' ? ' ' : c;
    if (c == '&') safe += "amp;";
  }
  return safe;
}

std::string label(const WordNetwork& network, const WordNetwork::Arc& arc) {
  std::string text;
  if (!has_no_word(arc)) {
    const Word& word = network.words[arc.word];
    text = word.spelling;
    if (!word.language.empty()) text += '@' + word.language;
    if (word.value) text += '%' + *word.value;
    if (!word.printed) text += "%%";
  }
  if (const auto characters = split_characters(text); characters.size() > kShownCharacters)
    text.replace(characters[kShownCharacters].data() - text.data(), std::string::npos, "…");
  if (arc.log_weight != 0) text += fmt::format(" /{:.3g}", arc.log_weight);
  return escaped(text);
}

}  // namespace

std::string draw_network(const WordNetwork& network) {
  std::map<std::tuple<int, int, bool>, std::vector<WordNetwork::Arc>> arrows;
  for (const WordNetwork::Arc& arc : network.arcs)
    arrows[{arc.from, arc.to, has_no_word(arc)}].push_back(arc);
  std::string dot = fmt::format(
      "digraph grammar {{\n  rankdir=LR;\n  node [shape=circle, label=\"\", width=0.2];\n"
      "  start [shape=point, width=0.05];\n  {} [shape=doublecircle];\n  start -> {};\n",
      network.end, network.start);
  for (const auto& [ends, arcs] : arrows) {
    const auto [from, to, wordless] = ends;
    std::string lines;
    for (std::size_t i = 0; i < std::min(arcs.size(), kShownWords); ++i)
      lines += (i > 0 ? "\\n" : "") + label(network, arcs[i]);
    if (arcs.size() > kShownWords) lines += fmt::format("\\n(and {} more)", arcs.size() - kShownWords);
    dot += fmt::format("  {} -> {} [label=\"{}\"{}];\n", from, to, lines, wordless ? ", style=dashed" : "");
  }
  return dot + "}\n";
}

}  // namespace tsebe
