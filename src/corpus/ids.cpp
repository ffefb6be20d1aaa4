#include "corpus/ids.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

using Group = std::vector<Utterance*>;

std::vector<Group> collisions(std::span<Utterance* const> utterances) {
  std::unordered_map<std::string_view, Group> by_id;
  for (Utterance* utterance : utterances) by_id[utterance->id].push_back(utterance);
  std::vector<Group> groups;
  for (auto& [id, group] : by_id)
    if (group.size() > 1) groups.push_back(std::move(group));
  return groups;
}

void add_folders(const Group& group) {
  std::vector<Path> folders;
  const Path here = std::filesystem::current_path();
  for (const Utterance* utterance : group)
    folders.push_back((here / utterance->audio).lexically_normal().parent_path());
  Path common = folders.front();
  for (const Path& folder : folders)
    while (std::ranges::mismatch(common, folder).in1 != common.end()) common = common.parent_path();
  for (std::size_t i = 0; i < group.size(); ++i)
    if (folders[i] != common)
      group[i]->id = escape_field(folders[i].lexically_relative(common).string()) + "/" + group[i]->id;
}

void add_suffixes(std::span<Utterance* const> utterances, auto suffix) {
  for (const Group& group : collisions(utterances)) {
    const auto differs = [&](const Utterance* other) { return suffix(*other) != suffix(*group.front()); };
    if (std::ranges::none_of(group, differs)) continue;
    for (Utterance* utterance : group) utterance->id += suffix(*utterance);
  }
}

}  // namespace

// Trimmed, as it would be once it had been through a table.
std::string default_id(const Path& audio) { return escape_field(trim(audio.stem().string())); }

std::vector<std::string> repeated_ids(std::span<const Utterance> utterances) {
  std::vector<std::string> faults;
  std::unordered_map<std::string_view, int> lines(utterances.size());
  for (const Utterance& utterance : utterances)
    if (const auto [first, is_new] = lines.emplace(utterance.id, utterance.place.line); !is_new)
      faults.push_back(describe(
          utterance.place,
          first->second == 0 ? fmt::format("the id \"{}\" is given twice", utterance.id)
                             : fmt::format("the id \"{}\" is also on line {}", utterance.id, first->second)));
  return faults;
}

void make_ids_unique(std::span<Utterance> utterances) {
  std::vector<Utterance*> all(utterances.size());
  std::ranges::transform(utterances, all.begin(), [](Utterance& utterance) { return &utterance; });
  make_ids_unique(all, {});
}

void make_ids_unique(std::span<Utterance* const> utterances, std::unordered_set<std::string> taken) {
  for (const Group& group : collisions(utterances)) add_folders(group);
  add_suffixes(utterances, [](const Utterance& u) { return escape_field(u.audio.extension().string()); });
  add_suffixes(utterances, [](const Utterance& u) { return fmt::format("@{}", u.start_seconds); });
  std::unordered_map<std::string, int> repeats;
  for (Utterance* utterance : utterances) {
    const std::string id = utterance->id;
    while (!taken.insert(utterance->id).second) utterance->id = fmt::format("{}~{}", id, ++repeats[id] + 1);
  }
}

}  // namespace tsebe
