#include <fmt/chrono.h>
#include <fmt/format.h>

#include <ctime>

#include "base/htk_string.h"
#include "cli/console.h"
#include "cli/htk/tools.h"
#include "scoring/label_report.h"

namespace tsebe::cli::htk {
namespace {

LabelRules rules_of(const Arguments& arguments) {
  LabelRules rules{.strip_contexts = arguments.has('s'),
                   .null_label = arguments.text('z').value_or("???"),
                   .ignore_case = arguments.has('c'),
                   .costs = arguments.has('n') ? Costs::kNist : Costs::kHtk,
                   .alternatives = arguments.number<int>('d').value_or(1)};
  if (rules.alternatives < 1) throw Error("-d must be at least 1");
  for (const auto& [letter, values] : arguments.flags)  // the last goes first
    if (letter == 'e') rules.equivalences.emplace(rules.equivalences.begin(), values[0], values[1]);
  return rules;
}

// The first word of each line, since a tied list will do.
std::vector<std::string> read_label_list(const Path& path, bool ignore_case) {
  const std::string text = read_file(path);
  if (is_mlf(text)) throw Error({path}, "a list of labels, or /dev/null, must come before the hypotheses");
  std::vector<std::string> labels;
  for (std::string_view line : split_lines(text))
    if (const std::string label = take_htk_word(line); !label.empty())
      labels.push_back(ignore_case ? ascii_capitals(label) : label);
  return labels;
}

Exit run(const Arguments& arguments) {
  arguments.config.refuse_changes("HRESULTS",
                                  "REFLEVEL=0 TESTLEVEL=0 STRIPCONTEXT=F IGNORECASE=F NISTSCORE=F "
                                  "PHRASELABEL=SENT PHONELABEL=WORD SPEAKERMASK= MAXWORDLEN=5");
  const LabelRules rules = rules_of(arguments);
  LabelReportOptions options{
      .date = fmt::format("{:%a %b %e %H:%M:%S %Y}", fmt::localtime(std::time(nullptr))),
      .hypothesis_files = {arguments.operands.begin() + 1, arguments.operands.end()},
      .each_utterance = arguments.has('f'),
      .alignments = arguments.has('t'),
      .nist_table = arguments.has('h'),
      .speaker_mask = arguments.text('k'),
      .names = {arguments.text('a').value_or("SENT"), arguments.text('b').value_or("WORD")}};
  for (const auto& [letter, values] : arguments.flags)
    if (letter == 'I' || letter == 'L') options.references = values[0];
  std::vector<std::string> list = read_label_list(arguments.operands[0], rules.ignore_case);
  if (arguments.has('p')) options.confusion_labels = std::move(list);

  const LabelScores scores = score_labels(arguments.label_finder(), options.hypothesis_files, rules);
  const std::string report = format_label_report(scores, options);
  if (!scores.left_out.empty()) tell(fmt::format("{}", fmt::join(scores.left_out, "\n")));
  emit({}, report);
  return Exit::kDone;
}

}  // namespace

Tool hresults() {
  return {"HResults",
          "Score recognised labels against their references",
          "LABEL_LIST HYPOTHESIS...",
          2,
          {{'I', "MLF", "Read references from a master label file"},
           {'L', "FOLDER", "Look for references in this folder"},
           {'X', "EXTENSION", "The references' extension (default: lab)"},
           {'a', "NAME", "Print this for SENT"},
           {'b', "NAME", "Print this for WORD"},
           {'c', "", "Ignore the case of A to Z"},
           {'d', "N", "Score the best of the first N alternatives"},
           {'e', "A B", "Count label B as A"},
           {'f', "", "Print each utterance's counts"},
           {'h', "", "Print a table like NIST's"},
           {'k', "MASK", "Count by speaker: the letters of the file name under %"},
           {'n', "", "Align with NIST's costs"},
           {'p', "", "Print a confusion matrix"},
           {'s', "", "Strip triphone contexts"},
           {'t', "", "Print the alignment of each wrong utterance"},
           {'u', "HOURS", "No effect, as in HTK outside word spotting"},
           {'z', "LABEL", "Leave out this label, and not ???"}},
          run,
          "-I testref.mlf tiedlist recout.mlf"};
}

}  // namespace tsebe::cli::htk
