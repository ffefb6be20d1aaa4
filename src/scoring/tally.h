// Counts of right and wrong sentences and words, and HResults' report of them.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "scoring/alignment.h"

namespace tsebe {

struct Tally {
  std::int64_t sentences = 0;
  std::int64_t right_sentences = 0;
  std::int64_t hits = 0;
  std::int64_t substitutions = 0;
  std::int64_t deletions = 0;
  std::int64_t insertions = 0;

  /// In the references.
  std::int64_t words() const { return hits + substitutions + deletions; }
  std::int64_t errors() const { return substitutions + deletions + insertions; }

  void add(Edit edit);
  void add_sentence(std::span<const Edit> alignment);
  Tally& operator+=(const Tally& other);
};

/// As HResults gives it: rounded through single precision, and "-nan" or "-inf" for a whole of 0.
std::string format_percent(std::int64_t part, std::int64_t whole, int decimals = 2);

/// HResults pads by bytes, not characters.
std::string pad_left(std::string_view text, std::size_t width);
std::string pad_right(std::string_view text, std::size_t width);

inline constexpr int kReportWidth = 67;

/// A line of `fill`, with any title in its middle.
std::string format_rule(std::string_view title, char fill, int width = kReportWidth);

struct TallyNames {
  std::string sentence = "SENT";
  std::string word = "WORD";
};

/// The SENT and WORD lines.
std::string format_totals(const Tally& tally, const TallyNames& names = {});

/// The SENT and WORD lines between their rules, byte for byte as HResults prints them.
std::string format_report(const Tally& tally);

}  // namespace tsebe
