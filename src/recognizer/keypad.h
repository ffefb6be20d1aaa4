// DTMF keys as an answer to a grammar that was written for speech.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grammar/accept.h"

namespace tsebe {

inline constexpr std::string_view kKeys = "0123456789*#ABCD";

/// Follows keys through a grammar. A word that is spelled in keys is keyed as it is spelled, and any other as
/// its value. One with no value, such as the DIAL of "dial one two", needs no key. As in VoiceXML, the values
/// true and false are keyed as 1 and 2, unless the grammar has another use for those keys.
class KeyMatch {
 public:
  /// The grammar must outlive it.
  explicit KeyMatch(const WordNetwork& grammar);

  void press(char key);

  /// Present if the keys so far are a whole sentence. The acceptor is the grammar's.
  std::optional<std::string> value(const Acceptor& acceptor) const;

  bool can_go_on() const { return !ways_.empty(); }

 private:
  // The words that lead somewhere. Those before the last are shared, in `trails_`.
  struct Trail {
    int word = WordNetwork::kNoWord;
    int before = -1;
  };

  struct Way {
    std::string_view keys;  // still to be pressed
    int node;               // where they lead
    Trail trail;            // once there
  };

  std::optional<std::string_view> keys_of(const Word& word) const;
  void leave(const std::map<int, Trail>& arrivals);

  const WordNetwork& grammar_;
  bool keys_truth_;
  std::vector<Way> ways_;
  std::string pressed_;
  std::vector<Trail> trails_;
  std::optional<int> sentence_;  // its trail
};

}  // namespace tsebe
