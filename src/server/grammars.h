// The grammars that clients listen with: the operator's, by name, and their own, within limits.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "grammar/options.h"
#include "grammar/word_network.h"
#include "recognizer/recognizer.h"
#include "server/fairness.h"

namespace tsebe::server {

struct Grammar {
  std::string name;
  std::string text;    ///< For the page to show. Empty for a client's, or one too long to be sent back.
  NetworkDraft draft;  ///< Its choices as they were written, for drawing prompts.
  std::shared_ptr<const Interpreter> interpreter;
  Recognizer recognizer{interpreter};
};

struct NamedFile {
  std::string name;
  Path file;
};

/// Thread-safe. Nothing that a client gives is ever opened as a file.
class Grammars {
 public:
  using Shared = std::shared_ptr<const Grammar>;

  /// Reads the lists and compiles the files now. The first is the default, and there must be one.
  Grammars(std::shared_ptr<const Engine> engine, const std::vector<NamedFile>& files,
           const GrammarOptions& options);

  const std::vector<Shared>& named() const { return named_; }

  /// One of those, or a `builtin:` grammar.
  Shared find(const std::string& name) const;

  Shared from_text(const std::string& text) const;

  /// Any run of whole phrases; but a lone phrase is a list of words, as Vosk's clients mean it.
  Shared from_phrases(const std::vector<std::string>& phrases) const;

 private:
  Shared compile(const std::string& name, const std::string& source,
                 const std::function<NetworkDraft()>& parse) const;
  Shared recall(const std::string& key) const;

  std::shared_ptr<const Engine> engine_;
  GrammarOptions client_options_;
  std::map<std::string, WordNetwork> lists_;  // those that are short enough for a client
  std::vector<Shared> named_;
  mutable Turnstile compilers_{2};  // bounds their memory
  mutable std::mutex mutex_;
  mutable std::deque<std::pair<std::string, Shared>> recent_;  // the latest used first
};

}  // namespace tsebe::server
