// How the Spirit parsers report what they match. Only they include this.
#pragma once

#include <boost/spirit/home/x3.hpp>
#include <string_view>

namespace tsebe::syntax {

namespace x3 = boost::spirit::x3;
using x3::char_, x3::eps, x3::lexeme, x3::lit;

/// Hands the text that `parser` matches to the Reader that the parse was given by `x3::with<Reader>`.
template <typename Reader>
auto on(auto parser, void (Reader::*handle)(std::string_view)) {
  return x3::raw[parser][([handle](auto& context) {
    const auto& match = x3::_attr(context);
    (x3::get<Reader>(context).*handle)(std::string_view(match.begin(), match.end()));
  })];
}

/// An explicit set, since Spirit's character classes assert on UTF-8. Copied text brings the no-break, thin
/// and zero-width spaces, and the left-to-right mark.
const auto space = char_(" \t\r\n\f\v") | lit("\xC2") >> lit("\xA0") |
                   lit("\xE2\x80") >> (lit("\xAF") | "\x89" | "\x8B" | "\x8E");

/// Whatever comes, so that the Reader can say what is wrong with it.
const auto next = -char_;

}  // namespace tsebe::syntax
