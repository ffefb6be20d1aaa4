#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/model_options.h"
#include "model/model_file.h"

namespace tsebe::cli {
namespace {

struct PhonesArguments {
  ModelOptions model;
  std::vector<std::string> languages;
  Path output;
};

// The members, and how every other phone of their languages and of the `more` would be borrowed.
std::vector<SuperPhoneSet::Member> list_rows(const SuperPhoneSet& set, const Lexicon& lexicon,
                                             const std::vector<std::string>& more) {
  std::set<std::string> languages;
  for (const SuperPhoneSet::Member& member : set.members) languages.insert(member.phone.language);
  for (const std::string& language : more) {
    if (lexicon.phones(fold(language)).empty())
      throw Error(fmt::format("there is no phone set for \"{}\"", language));
    languages.insert(fold(language));
  }
  std::vector<SuperPhoneSet::Member> rows = set.members;
  for (const std::string& language : languages)
    for (const Phone& phone : lexicon.phones(language)) {
      const SuperPhoneSet::Member* lender = set.nearest(phone);
      if (lender && (lender->phone.language != language || lender->phone.name != phone.name))
        rows.push_back(
            {phone,
             kNoPhone,
             {lender->super_phone(), static_cast<float>(written_distance(phone, lender->phone)), 1}});
    }
  return rows;
}

Exit run_phones(const PhonesArguments& arguments) {
  const Model model = load_model(find_model(arguments.model.file));
  std::vector<SuperPhoneSet::Member> rows =
      list_rows(model.phones, arguments.model.lexicon.make(model.lexicon), arguments.languages);
  const auto name = [&](const SuperPhoneSet::Member& row) {
    return model.hmms.phones[row.super_phone()].name;
  };
  std::ranges::stable_sort(rows, {}, [&](const auto& row) {
    return std::tuple(name(row), row.sharing.share > 0, row.id == kNoPhone);
  });

  std::string table = "phone\tlanguage\tipa\tsuper\thow\tdistance\tshare\n";
  for (const SuperPhoneSet::Member& row : rows) {
    table += fmt::format("{}\t{}\t{}\t{}\t", row.phone.name, row.phone.language, row.phone.ipa, name(row));
    if (row.sharing.share == 0)
      table += "own\t\t\n";
    else if (row.id == kNoPhone)
      table += fmt::format("borrowed\t{:.2f}\t\n", row.sharing.distance);
    else
      table += fmt::format("merged\t{:.2f}\t{:.0f}%\n", row.sharing.distance, 100 * row.sharing.share);
  }
  if (const TriphoneClusters& clusters = model.hmms.clusters; !clusters.phones.empty())
    tell(fmt::format("Triphones are equated under T = {:g}, with weights {:g}, {:g} and {:g}.",
                     clusters.threshold, clusters.weights[0], clusters.weights[1], clusters.weights[2]));
  emit(arguments.output, table);
  return Exit::kDone;
}

}  // namespace

void add_phones(Command program) {
  const auto arguments = std::make_shared<PhonesArguments>();
  const Command command = program.subcommand("phones", "Show a model's super phone set",
                                             "tsebe phones -m calls.model --language nso");
  arguments->model.add_to(command);
  command.add("--language", &arguments->languages, "Also show what this language borrows; may be repeated",
              "CODE");
  command.add_output(&arguments->output);
  command.run([arguments] { return run_phones(*arguments); });
}

}  // namespace tsebe::cli
