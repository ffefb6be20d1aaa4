// What one client may ask of the server. docs/limits.md states each limit.
#pragma once

#include <chrono>
#include <cstddef>

namespace tsebe::server {

inline constexpr std::size_t kMaxHeaderBytes = 16 << 10;
inline constexpr std::size_t kMaxMessageBytes = 1 << 20;
inline constexpr std::size_t kMaxTextBytes = 256 << 10;
inline constexpr std::size_t kMaxBodyBytes = 16 << 20;
inline constexpr std::size_t kMaxUploadBytes = 1 << 30;  ///< Of all the bodies that are held at once.
inline constexpr std::size_t kMaxFields = 64;
inline constexpr int kMaxRecordingSeconds = 120;
inline constexpr int kMaxTurnSeconds = 60;
inline constexpr int kMaxSentences = 20;
inline constexpr int kMaxPrompts = 500;
inline constexpr int kMaxPromptWords = 100;

inline constexpr std::size_t kMaxGrammarBytes = 64 << 10;
inline constexpr int kMaxGrammarSize = 50'000;  ///< Words and groups, with every rule written out.
inline constexpr std::size_t kMaxGrammarLetters = 100'000;  ///< The same, in bytes of spelling.
inline constexpr int kMaxGrammarStates = 4'000'000;
inline constexpr int kMaxPlacesOfWord = 50;    ///< That the next word could take, after any others.
inline constexpr int kMaxStatesInPlay = 5000;  ///< In the search of one frame.

/// Visitors are connections that are not calls, or not yet. There may be this many more of them than of
/// calls.
inline constexpr int kSpareVisitors = 256;
inline constexpr std::chrono::seconds kHeaderTime{10};
inline constexpr std::chrono::seconds kClosingTime{2};

}  // namespace tsebe::server
