// How much a corpus mixes its languages. docs/code-switching.md defines the measures.
#pragma once

#include <array>
#include <span>

#include "corpus/utterance.h"
#include "scoring/figures.h"

namespace tsebe {

using Tags = std::vector<std::string_view>;

/// The code-mixing index of one utterance's languages, from 0 to 100.
double code_mixing_index(const Tags& tags);

inline constexpr auto kCmiBands =
    std::to_array<const char*>({"0", "(0, 15]", "(15, 30]", "(30, 45]", "(45, 100]"});

/// An index into kCmiBands.
int cmi_band(double cmi);

struct MixingOptions {
  std::string reference;  ///< The language that is not foreign; if empty, the commonest.
  double alpha = 0.5;     ///< CESAR's weight of Pr; Br has the rest.
  bool each_utterance = false;
};

/// Counts the words that have a language. Silences and events are not words.
Figures measure_mixing(std::span<const Utterance> utterances, const MixingOptions& options = {});

}  // namespace tsebe
