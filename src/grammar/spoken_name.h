// From a name as a directory writes it to the words that callers say.
#pragma once

#include <string_view>
#include <vector>

namespace tsebe {

struct NameWord {
  std::string_view spelling;
  int written = -1;  ///< Which of the name's written words it is; -1 if it stands for a numeral or a sign.
};

struct SpokenName {
  int written_words = 0;                        ///< Each initial is one.
  std::vector<std::vector<NameWord>> readings;  ///< The fullest first. None if nothing is said.
};

/// A numeral is said as a number or digit by digit, and a remark in brackets may be left out.
SpokenName speak_name(std::string_view name);

/// The first reading: "Mokoena, MJ" gives Mokoena, M and J.
std::vector<std::string_view> words_of_name(std::string_view name);

}  // namespace tsebe
