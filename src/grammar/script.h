// The part of SISR's script that Tsebe runs: `out = ...` and `out += ...`, of literals, `out`, `rules.NAME`
// and `rules.latest()` with `+` between.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tsebe {

struct ScriptValue {
  std::string text;
  std::optional<double> number;  ///< Two numbers add up, as in ECMAScript; all else is joined.
};

/// Adds to the end of a value. Tags can double a value at each step, so one that grows too long is an Error.
void extend_value(std::string& value, std::string_view more);

struct RuleVariables {
  std::optional<ScriptValue> out;
  std::vector<std::pair<std::string_view, ScriptValue>> rules;  ///< Those matched so far, in order.
};

/// What has no value yet adds nothing. A tag that is one word, string or number assigns it. Gives the NAME of
/// each `rules.NAME`. Any other script is an Error, with no place, that names what is not supported.
std::vector<std::string_view> run_script(std::string_view script, RuleVariables& variables);

/// Whether a tag of no declared format is meant as script.
bool looks_like_script(std::string_view tag);

}  // namespace tsebe
