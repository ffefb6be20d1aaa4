#include "grammar/hparse.h"

#include "cli/console.h"
#include "cli/htk/tools.h"
#include "grammar/hparse_network.h"

namespace tsebe::cli::htk {
namespace {

Exit run(const Arguments& arguments) {
  if (arguments.operands.size() > 2) throw Error("expected only GRAMMAR NETWORK");
  arguments.config.refuse_changes("HPARSE", "V1COMPAT=F");
  const std::string& grammar = arguments.operands[0];
  const std::string& network = arguments.operands[1];
  if (std::error_code ignored; std::filesystem::equivalent(grammar, network, ignored))
    throw Error({grammar}, "the network would replace its own grammar");
  const std::string text = read_file(grammar);
  const NetworkDraft draft = read_hparse(Source(text, grammar), HparseWords::kLiteral);
  emit(network, write_hparse_network(draft, arguments.has('l'), grammar));
  return Exit::kDone;
}

}  // namespace

Tool hparse() {
  return {"HParse",
          "Compile a grammar to a word network",
          "GRAMMAR NETWORK",
          2,
          {{'l', "", "Make the links that leave a node equally likely"}},
          run,
          "menu.gram wdnet"};
}

}  // namespace tsebe::cli::htk
