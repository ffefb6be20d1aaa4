// The regular expressions over words that a grammar notation is parsed into, and their networks.
#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "grammar/word_network.h"
#include "grammar/words.h"

namespace tsebe {

/// Of brackets or elements, as they are written.
inline constexpr int kMaxNesting = 200;

/// Expressions live in one vector and name their parts by index, so every use of a rule shares one.
struct Expression {
  /// Only a rule may contain itself, and then only at its end.
  enum class Kind { kWord, kSequence, kChoice, kRepeat, kRule };
  static constexpr int kUnbounded = std::numeric_limits<int>::max();

  Kind kind = Kind::kSequence;
  int word = WordNetwork::kNoWord;  ///< A rule's is the tag that opens it, if the grammar has tags.
  std::vector<int> parts;           ///< Repeats and rules have exactly one.
  const char* at = nullptr;         ///< Where it is written.
  float weight = 1;                 ///< Beside the other parts of a choice.
  int least = 0;                    ///< Turns of a repeat.
  int most = kUnbounded;
  float again = 0.5;  ///< The chance of each turn beyond the least.
};

/// Makes the Error for a position in a grammar's text.
using Blame = std::function<Error(const char* at, std::string_view cause)>;

/// Writes `expressions[root]` out in full; the heaviest way out of each choice weighs nothing. One that is
/// not finite-state, or is too deep or large, is an Error.
NetworkDraft build_network(const std::vector<Expression>& expressions, int root, WordTable words,
                           int max_size, const Blame& blame);

/// The end of a message about GrammarOptions::max_size.
std::string over_size_limit(int max_size);

}  // namespace tsebe
