// A word network spelled out in phones: the first step from a grammar to a search graph.
#pragma once

#include <vector>

#include "acoustic/hmm_set.h"
#include "grammar/word_network.h"

namespace tsebe {

struct PhoneString {
  std::vector<PhoneId> phones;
  float log_probability = 0;
};

/// For each word of a network, the ways to say it.
using PhoneStrings = std::vector<std::vector<PhoneString>>;

struct GraphOptions {
  float grammar_scale = 1;   ///< Multiplies the log weights of the grammar, of pronunciations and of pauses.
  float word_penalty = 0;    ///< Taken from the log score for each word.
  PhoneId pause = kNoPhone;  ///< A silence allowed before, between and after words.
  float pause_log_odds = 0;  ///< What taking it adds to the log score.
  int max_states = 100'000'000;  ///< A graph of more states, or more links between them, is an Error.
};

/// A place is a run of arcs, named by the index of its first. The places between words are gaps: gap 2n comes
/// before the optional pause at node n of the word network, and gap 2n + 1 after it.
struct PhoneNetwork {
  enum Kind : unsigned {
    kPhone,   ///< Leads to a place.
    kPause,   ///< Likewise. Its phone is the optional silence, and part of no word.
    kEnding,  ///< Ends a word, and leads to a gap.
    kEmpty,   ///< Leads to a gap.
    kEnd,     ///< Ends the sentence.
  };

  struct Arc {
    int to = 0;
    float log_weight = 0;
    int label : 27 = 0;  ///< A phone, or an index into `endings`.
    Kind kind : 3 = kPhone;
    bool odd : 1 = false;   ///< Alternates along a word.
    bool last : 1 = false;  ///< Of its place.
  };

  struct Ending {
    int word_arc = -1;  ///< An arc of the word network with this word, that leads to the same node.
    int pronunciation = 0;
  };

  std::vector<Arc> arcs;
  std::vector<Ending> endings;
  std::vector<int> places;  ///< Of the gaps.
  int start = 0;            ///< A gap.
  float log_weight = 0;     ///< What every path has besides its arcs.
  int max_states = 0;       ///< As in GraphOptions.
  Place source;             ///< To blame for more.
};

/// Words that leave one node share their first phones, a word shares its last phones wherever it leads to the
/// same node, and each arc carries the best weight still within reach in its word.
///
/// With `lookahead`, an arc carries the weight of all the sentences still within reach, loops aside: a sum of
/// their log weights that is softened over so many nats. A path then pays for each choice as it makes it, so
/// a beam keeps the beginnings that many names share. No whole path changes its weight.
PhoneNetwork spell_out(const WordNetwork& words, const PhoneStrings& strings, const GraphOptions& options,
                       float lookahead);

Error too_many_states(const PhoneNetwork& network);

/// For each arc, whether one sentence can take it twice.
std::vector<bool> looping_arcs(const WordNetwork& words);

}  // namespace tsebe
