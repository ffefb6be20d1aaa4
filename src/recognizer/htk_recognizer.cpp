#include "recognizer/htk_recognizer.h"

#include <fmt/core.h>

#include <cmath>
#include <deque>
#include <utility>

#include "grammar/compact.h"
#include "search/alternatives.h"

namespace tsebe {
namespace {

using Arc = WordNetwork::Arc;

// To HTK, the language in `TEE@nso` is part of the name.
WordNetwork with_whole_names(WordNetwork network) {
  for (Word& word : network.words)
    if (!word.language.empty()) word.spelling += '@' + std::exchange(word.language, {});
  return network;
}

// HVite charges for a word as it ends, which decides what a beam loses. So words arrive at node 2n, and pay
// on the way to 2n + 1.
WordNetwork with_weights(WordNetwork network, const HtkSearchOptions& options) {
  for (Arc& arc : network.arcs)
    arc = {2 * arc.from + 1, 2 * arc.to + (arc.word == WordNetwork::kNoWord), arc.word,
           options.grammar_scale * arc.log_weight};
  for (int node = 0; node < network.node_count; ++node)
    network.arcs.push_back({2 * node, 2 * node + 1, WordNetwork::kNoWord, options.word_log_weight});
  std::ranges::reverse(network.arcs);  // of homophones, the search takes the first and HVite the last
  std::ranges::stable_sort(network.arcs, {}, &Arc::from);
  network.node_count *= 2;
  network.start = 2 * network.start + 1;
  network.end = 2 * network.end + 1;
  return network;
}

// The best way to a node after some words.
struct Reach {
  double log_weight = 0;
  int origin = 0;  // where the word before this stretch ended
};

using Layer = std::map<int, Reach>;

bool improve(Layer& layer, int node, Reach reach) {
  constexpr double kLeastGain = 1e-3;  // so that rounding cannot keep a loop going
  const auto [known, is_new] = layer.try_emplace(node, reach);
  if (!is_new && reach.log_weight < known->second.log_weight + kLeastGain) return false;
  known->second = reach;
  return true;
}

// Each word's share of the sentence's weight: all since the word before. `compact` moves weights between
// neighbours, so this walks the network as it was written.
std::vector<double> word_log_weights(const WordNetwork& network, const Grouped<Arc>& leaving,
                                     const ScoredSentence& sentence) {
  std::vector<Layer> after(sentence.size() + 1);  // by the number of words said
  after[0][network.start] = {};
  Layer reached;
  for (std::size_t said = 0; said <= sentence.size(); ++said) {
    reached.clear();
    std::deque<int> open;
    for (const auto& [node, reach] : after[said]) reached[open.emplace_back(node)] = {reach.log_weight, node};
    for (; !open.empty(); open.pop_front())
      for (const Arc& arc : leaving[open.front()]) {
        const Reach onward{reached[arc.from].log_weight + arc.log_weight, reached[arc.from].origin};
        if (arc.word == WordNetwork::kNoWord) {
          if (improve(reached, arc.to, onward)) open.push_back(arc.to);
        } else if (said < sentence.size() && network.words[arc.word].spelling == sentence[said].entry->word) {
          improve(after[said + 1], arc.to, onward);
        }
      }
  }
  std::vector<double> weights(sentence.size());
  int node = reached[network.end].origin;
  for (std::size_t said = sentence.size(); said > 0; --said) {
    const Reach reach = after[said][node];
    node = reach.origin;
    weights[said - 1] = reach.log_weight - after[said - 1][node].log_weight;
  }
  return weights;
}

// Where one word ends in a model that loops, as `sil` does, and the next begins with it, their boundary can
// change places with a turn of the loop at no cost. HVite takes the last such place.
void delay_boundary(WordSegment& word, WordSegment& next) {
  std::vector<int>& early = word.phones.back().positions;
  std::vector<int>& late = next.phones.front().positions;
  if (early.empty() || late.empty() || early.back() == late.front()) return;
  const auto turn = std::ranges::find_end(late, std::array{early.back(), late.front()});
  if (turn.empty()) return;
  early.insert(early.end(), late.begin(), turn.begin() + 1);
  late.erase(late.begin(), turn.begin() + 1);
  word.end_frame = next.first_frame = next.phones.front().first_frame = word.phones.back().end_frame();
}

// The log likelihood of each frame in its state on the path.
std::vector<float> emissions(const SearchGraph& graph, const GraphPath& path, StateScorer& scorer) {
  std::vector<float> scores;
  for (const int node : path.nodes) {
    const StateId state = graph.node(node).state;
    if (state == kNoState) continue;
    const int lane = scores.size() % kBlockFrames;
    if (lane == 0) scorer.load(scores.size());
    scores.push_back(scorer[state][lane]);
  }
  return scores;
}

ScoredPhone score_phone(const PhoneSegment& found, Triphone triphone, const HmmSet& hmms,
                        std::span<const float> emitted) {
  const Matrix& odds = hmms.transitions[hmms.find(triphone).transitions];
  const std::vector<int>& positions = found.positions;
  const auto position = [&](std::size_t i) { return i < positions.size() ? positions[i] : odds.rows() - 1; };
  ScoredPhone phone{{found.first_frame, found.end_frame(), std::log(odds[0][position(0)])}, triphone};
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const int frame = found.first_frame + i;
    if (i == 0 || positions[i] != positions[i - 1])
      phone.states.push_back({{frame, frame, i == 0 ? phone.score : 0}, positions[i]});
    const double score = emitted[frame] + std::log(odds[positions[i]][position(i + 1)]);
    ++phone.states.back().end_frame;
    phone.states.back().score += score;
    phone.score += score;
  }
  return phone;
}

}  // namespace

HtkRecognizer::HtkRecognizer(const HtkModel& model, const std::vector<PackedMixture>& states,
                             NetworkDraft network, const std::string& network_file, HtkSearchOptions options)
    : model_(model),
      states_(states),
      options_(std::move(options)),
      written_(with_whole_names(std::move(network.graph))),
      written_arcs_(written_.arcs, written_.node_count, &Arc::from),
      searched_(with_weights(compact({written_}, network_file), options_)),
      graph_(build_graph()) {}

SearchGraph HtkRecognizer::build_graph() const {
  PhoneStrings strings;
  std::vector<std::string> faults;
  for (const Word& word : searched_.words) {
    std::vector<PhoneString>& ways = strings.emplace_back();
    const auto entries = model_.dictionary.find(word.spelling);
    if (entries == model_.dictionary.end()) {
      faults.push_back(
          describe(word.place, fmt::format("{} is not in {}", word.spelling, model_.dictionary_file)));
      continue;
    }
    for (const DictionaryEntry& entry : entries->second)
      ways.push_back({model_.phones_of(entry), pronunciation_score(entry)});
  }
  throw_if_any(faults);
  return {searched_, strings, model_.hmms, {}};
}

float HtkRecognizer::pronunciation_score(const DictionaryEntry& entry) const {
  const double probability = entry.probability.value_or(1);
  return probability > 0 ? options_.pronunciation_scale * std::log(probability) : -kMaxLoss;
}

const std::vector<DictionaryEntry>& HtkRecognizer::entries_on(int word_arc) const {
  return model_.dictionary.at(searched_.words[searched_.arcs[word_arc].word].spelling);
}

std::vector<ScoredSentence> HtkRecognizer::recognize(const Matrix& frames) const {
  GaussianScorer scorer(states_, frames);
  Viterbi search(graph_, options_.sentences > 1 ? Viterbi::kKeepAll : 0);
  std::vector<GraphPath> paths;
  for (std::size_t i = 0; i < options_.beams.size() && paths.empty(); ++i) {
    search.begin(options_.beams[i]);
    search.advance(scorer);
    if (std::optional<GraphPath> path = search.path()) paths.push_back(std::move(*path));
  }
  if (options_.sentences > 1) {
    std::vector<int> keys(searched_.arcs.size());
    std::ranges::transform(searched_.arcs, keys.begin(), &Arc::word);
    paths = best_paths(search, ArrivingArcs(graph_), options_.sentences, keys);
  }
  std::vector<ScoredSentence> sentences;
  sentences.reserve(paths.size());
  for (const GraphPath& path : paths) sentences.push_back(read_path(path, scorer));
  return sentences;
}

ScoredSentence HtkRecognizer::read_path(const GraphPath& path, StateScorer& scorer) const {
  std::vector<WordSegment> segments = segment(graph_, path);
  std::vector<PhoneId> phones;
  for (const WordSegment& found : segments) {
    for (const PhoneSegment& phone : found.phones) phones.push_back(phone.phone);
    if (!model_.hmms.cross_word) phones.push_back(kNoPhone);
  }
  const std::vector<Triphone> triphones = model_.triphones(phones);
  for (std::size_t i = 1, at = 0; i < segments.size(); ++i) {
    at += segments[i - 1].phones.size();
    if (!segments[i - 1].phones.empty() && !segments[i].phones.empty() &&
        model_.hmms.find(triphones[at - 1]) == model_.hmms.find(triphones[at]))
      delay_boundary(segments[i - 1], segments[i]);
  }
  const std::vector<float> emitted = emissions(graph_, path, scorer);

  ScoredSentence sentence;
  for (auto triphone = triphones.begin(); const WordSegment& found : segments) {
    ScoredWord& word = sentence.emplace_back(
        ScoredWord{{found.first_frame, found.end_frame}, &entries_on(found.word_arc)[found.pronunciation]});
    for (const PhoneSegment& phone : found.phones)
      word.score += word.phones.emplace_back(score_phone(phone, *triphone++, model_.hmms, emitted)).score;
  }
  const std::vector<double> weights = word_log_weights(written_, written_arcs_, sentence);
  for (auto weight = weights.begin(); ScoredWord & word : sentence)
    word.language_score =
        options_.grammar_scale * *weight++ + pronunciation_score(*word.entry) + options_.word_log_weight;
  return sentence;
}

}  // namespace tsebe
