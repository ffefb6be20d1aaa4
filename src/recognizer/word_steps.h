// How far some words get in a grammar, in time that does not depend on how many others it has.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <vector>

#include "grammar/word_network.h"

namespace tsebe {

class WordSteps {
 public:
  struct Reach {
    bool complete = false;   ///< The words are a whole sentence.
    bool can_go_on = false;  ///< Another that is worth waiting for may follow them.
  };

  /// The grammar must outlive it.
  explicit WordSteps(const WordNetwork& grammar);

  /// `words` index the grammar's. Any word of the same spelling will do for each.
  Reach follow(std::span<const int> words) const;

  /// As `fewest_words_to_close` gives it.
  std::optional<int> words_to_close() const { return words_to_close_; }

 private:
  struct Step {
    std::pair<int, unsigned> key;  // its node, and a hash of its spelling or 0 for no word
    int arc;
  };

  std::span<const Step> steps(int node, int word) const;
  unsigned hash(int word) const;
  void add_wordless(std::set<int>& nodes) const;

  const WordNetwork& grammar_;
  std::vector<Step> steps_;  // sorted
  std::vector<bool> open_;
  std::optional<int> words_to_close_;
};

}  // namespace tsebe
