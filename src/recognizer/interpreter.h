// Samples in memory to a result, against a grammar.
#pragma once

#include <memory>

#include "grammar/accept.h"
#include "lexicon/lazy.h"
#include "model/vocabulary.h"
#include "recognizer/clip.h"
#include "recognizer/recognizer.h"
#include "recognizer/word_steps.h"
#include "search/decoder.h"

namespace tsebe {

/// What has been said so far, whether or not the grammar may end there.
struct Prefix {
  Hypothesis heard;       ///< The finished words of the leading path, with no value and no confidence.
  bool complete = false;  ///< They are a whole sentence.
  bool can_go_on = true;  ///< The grammar allows another word after them, and no mere afterthought.
};

/// Immutable and thread-safe.
class Interpreter {
 public:
  static constexpr int kNoLimit = Viterbi::kAnyStates;

  /// One Error names all the grammar's words that cannot be pronounced. `states_limit` bounds the states in
  /// play at a frame, however wide the beam gets.
  Interpreter(std::shared_ptr<const Engine> engine, WordNetwork grammar, const SearchOptions& options,
              int states_limit = kNoLimit);

  /// With the model's search options, fitted to the grammar.
  Interpreter(const std::shared_ptr<const Engine>& engine, WordNetwork grammar);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;

  const Engine& engine() const { return *engine_; }
  const WordNetwork& grammar() const { return grammar_; }
  const Acceptor& acceptor() const { return acceptor_; }

  /// Made when first asked for, since only sessions need it.
  const WordSteps& steps() const;

  /// The same search also fills in `prefix`, if there is one. Asking for no sentences gives only that, and
  /// costs less. Without `widen`, speech that is far from a whole sentence is not searched again for one.
  Result interpret(Clip clip, const Answering& answering, Prefix* prefix = nullptr, bool widen = true) const;

  /// The sentences that `interpret` chooses from, before any is weighed or refused. Takes the front end's
  /// frames, and the samples as it left them.
  Decoding find_candidates(Matrix frames, std::span<const float> samples, int count, bool widen = true) const;

 private:
  Interpreter(std::shared_ptr<const Engine> engine, const SearchOptions& options, WordNetwork&& grammar,
              int states_limit = kNoLimit);

  void answer(std::span<const Candidate> candidates, const Features& features, double offset_seconds,
              const Answering& answering, Result& result) const;
  std::vector<Hypothesis> read(const Candidate& candidate, const Features& features,
                               double offset_seconds) const;
  Prefix read_prefix(std::span<const WordSegment> segments, const Features& features,
                     double offset_seconds) const;

  std::shared_ptr<const Engine> engine_;
  WordNetwork grammar_;
  WayLanguages languages_;
  float grammar_scale_;
  Decoder decoder_;
  Acceptor acceptor_;
  Lazy<WordSteps> steps_;
};

}  // namespace tsebe
