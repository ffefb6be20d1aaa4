// A command line in HTK's manner: one-letter flags with their values, then operands.
#pragma once

#include <fmt/core.h>

#include <span>
#include <string>
#include <vector>

#include "base/text.h"
#include "cli/command.h"
#include "corpus/label_finder.h"
#include "features/htk_config.h"

namespace tsebe::cli::htk {

struct Flag {
  char letter;
  /// A word for each value, such as "FILE" or "A B". One in brackets, as in "N [M]", is taken only if it is a
  /// number.
  std::string_view values;
  std::string_view help;
};

struct Arguments;

struct Tool {
  std::string_view name;
  std::string_view summary;
  std::string_view operands;  ///< For the usage line.
  int least_operands = 0;
  std::vector<Flag> flags;  ///< Besides -A, -C, -D, -S, -T and -V. Any other is refused by name.
  Exit (*run)(const Arguments&) = nullptr;
  std::string_view example;  ///< What follows the tool's name.
};

struct Arguments {
  struct Given {
    char letter;
    std::vector<std::string> values;
  };

  std::vector<Given> flags;           ///< In the order given.
  std::vector<std::string> operands;  ///< Those of the command line, then those of -S.
  HtkConfig config;                   ///< $HCONFIG, then each -C.

  bool has(char letter) const;

  /// Value `index` of the last use of a flag.
  std::optional<std::string> text(char letter, std::size_t index = 0) const;

  /// The same as a number; an Error if it is none.
  template <typename Number>
  std::optional<Number> number(char letter, std::size_t index = 0) const {
    const auto value = text(letter, index);
    const auto parsed = value ? parse_number<Number>(*value) : std::nullopt;
    if (value && !parsed) throw Error(fmt::format("-{} needs a number, not \"{}\"", letter, *value));
    return parsed;
  }

  /// The values of every use of a flag, in order.
  std::vector<std::string> all(char letter) const;

  /// Whether -T asks for any trace.
  bool tracing() const { return text('T').value_or("0").find_first_not_of('0') != std::string::npos; }

  /// By -I, -L and -X.
  LabelFinder label_finder() const;
};

/// `words` follow the tool's name. Reads the files of -C and -S.
Arguments parse_arguments(const Tool& tool, std::span<const std::string> words);

std::string usage(const Tool& tool);

}  // namespace tsebe::cli::htk
