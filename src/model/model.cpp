#include "model/model.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace tsebe {
namespace {

constexpr int kMaxContext = 50;

void require(bool holds, std::string_view part) {
  if (!holds) throw Error(fmt::format("the model's {} make no sense", part));
}

bool is_index(int index, const auto& list) { return index >= 0 && index < list.size(); }

bool all_within(std::span<const float> values, float least, float most) {
  int within = 1;  // without a branch, so that it takes a vector at a time
  for (const float value : values)
    within &= static_cast<int>(value >= least) & static_cast<int>(value <= most);
  return within != 0;
}

// Gives the number of values in a frame that the mixtures score.
int check_features(const Model& model) {
  const FeatureOptions& features = model.front_end.features;
  check(features);
  const int stacked = model.front_end.stacked_frames;
  require(model.front_end.doubted_frames >= 0 && stacked >= 1 && stacked <= kMaxContext,
          "front-end settings");
  const int dimension =
      stacked * Mfcc(features.mfcc).dimension() * (1 + features.differential_windows.size());
  const auto& [context, weights] = model.projection;
  if (weights.rows() == 0) return dimension;
  require(context >= 0 && context <= kMaxContext && weights.columns() == dimension * (2 * context + 1) &&
              all_within(weights.values(), -1e6F, 1e6F),
          "projection weights");
  return weights.rows();
}

void check_mixtures(const std::vector<Mixture>& mixtures, int dimension) {
  for (const Mixture& mixture : mixtures) {
    require(!mixture.empty(), "mixtures");
    for (const auto& [weight, mean, variance] : mixture)
      require(weight >= 0 && weight <= 1.001F && mean.size() == dimension && variance.size() == dimension &&
                  all_within(mean, -1e6F, 1e6F) && all_within(variance, 1e-12F, 1e12F),
              "Gaussians");
  }
}

void check_network(const Network& network, int inputs) {
  for (const Layer& layer : network.layers) {
    require(layer.dilation >= 0 && layer.dilation <= kMaxContext &&
                layer.weights.rows() == layer.taps() * inputs && layer.outputs() > 0 &&
                layer.outputs() % kBlockFrames == 0 && all_within(layer.weights.values(), -1e3F, 1e3F) &&
                all_within(layer.bias.values(), -1e3F, 1e3F),
            "layers");
    inputs = layer.outputs();
  }
  require(network.state_count >= 0 && network.state_count <= inputs &&
              (network.state_count == 0) == network.layers.empty(),
          "layers");
}

void check_hmms(const HmmSet& hmms, int state_count) {
  const auto states = std::views::iota(0, state_count);
  for (const Matrix& odds : hmms.transitions)
    require(odds.rows() >= 3 && odds.rows() == odds.columns() && all_within(odds.values(), 0, 1.001F),
            "transitions");
  for (int at = 0; const TreeNode& node : hmms.nodes) {
    const auto is_child = [&](int child) { return child > at && is_index(child, hmms.nodes); };
    require(node.asks == TreeNode::Asks::kNothing
                ? is_index(node.value, states)
                : is_index(node.value, hmms.classes) && is_child(node.yes) && is_child(node.no),
            "trees");
    ++at;
  }
  const auto fits = [&](int transitions, const std::vector<int>& indices, const auto& list) {
    return is_index(transitions, hmms.transitions) &&
           indices.size() + 2 == hmms.transitions[transitions].rows() &&
           std::ranges::all_of(indices, [&](int index) { return is_index(index, list); });
  };
  for (const PhoneHmm& phone : hmms.phones)
    require(phone.trees.empty() || fits(phone.transitions, phone.trees, hmms.nodes), "HMMs");
  for (const auto& [triphone, hmm] : hmms.listed) require(fits(hmm.transitions, hmm.states, states), "HMMs");
}

void check_clusters(const HmmSet& hmms) {
  const auto& kin = hmms.clusters.phones;
  require(kin.empty() || kin.size() == hmms.phones.size(), "clusters");
  for (PhoneId phone = 0; phone < kin.size(); ++phone) {
    const std::vector<PhoneId>& family = kin[phone].family;
    require(
        std::ranges::count(family, phone) == 1 && kin[phone].distances.size() == family.size() &&
            std::ranges::all_of(
                family, [&](PhoneId other) { return is_index(other, kin) && kin[other].family == family; }),
        "clusters");
  }
}

}  // namespace

SearchOptions fit_to_grammar(SearchOptions options, const WordNetwork& grammar) {
  // The log of the weight of the words that leave a node, averaged over words: 0 if the weights are
  // probabilities.
  std::vector<double> weights(grammar.node_count);
  for (const WordNetwork::Arc& arc : grammar.arcs)
    if (arc.word != WordNetwork::kNoWord) weights[arc.from] += std::exp(std::min(arc.log_weight, 0.0F));
  double choice = 0;
  int words = 0;
  for (const WordNetwork::Arc& arc : grammar.arcs) {
    if (arc.word == WordNetwork::kNoWord) continue;
    choice += std::log(std::max(weights[arc.from], 1.0));
    ++words;
  }
  const float extra = std::exchange(options.choice_penalty, 0) * choice / std::max(words, 1);
  options.graph.word_penalty += extra;
  options.beam += extra;
  return options;
}

void check(const Model& model) {
  const int dimension = check_features(model);
  require(model.mixtures.empty() != model.network.layers.empty(), "parameters");
  check_mixtures(model.mixtures, dimension);
  check_network(model.network, dimension);
  check_hmms(model.hmms, state_count(model));
  check_clusters(model.hmms);
  for (const SuperPhoneSet::Member& member : model.phones.members)
    require(is_index(member.id, model.hmms.phones) && is_index(member.super_phone(), model.hmms.phones),
            "phones");
  const auto& [graph, beam, choice_penalty] = model.search;
  require(is_index(graph.pause, model.hmms.phones) && beam > 0 &&
              all_within(
                  std::array{graph.grammar_scale, graph.word_penalty, graph.pause_log_odds, choice_penalty},
                  -1000, 1000),
          "search settings");
  const auto& [nats, word, sentence, threshold, easing, least_speech, longest_phone] = model.calibration;
  require(nats >= 0.01F && nats <= 1000 && all_within(word, -1000, 1000) &&
              all_within(sentence, -1000, 1000) && threshold >= 0 && threshold <= 1 && easing >= 0 &&
              longest_phone >= 1,
          "confidence settings");
}

}  // namespace tsebe
