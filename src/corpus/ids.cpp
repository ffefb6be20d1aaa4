#include "corpus/ids.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>
#include <vector>

#include "base/first_alike.h"
#include "base/text.h"
#include "corpus/transcript.h"

namespace tsebe {
namespace {

using Group = std::vector<Utterance*>;

std::vector<Group> collisions(const Group& utterances) {
  const auto firsts = first_alike(utterances, &Utterance::id);
  std::unordered_map<int, int> numbers;  // of the groups, by their first members
  std::vector<Group> groups;
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] == i) continue;
    const auto [number, is_new] = numbers.emplace(firsts[i], groups.size());
    if (is_new) groups.push_back({utterances[firsts[i]]});
    groups[number->second].push_back(utterances[i]);
  }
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

void add_suffixes(const Group& utterances, auto suffix) {
  for (const Group& group : collisions(utterances)) {
    const auto differs = [&](const Utterance* other) { return suffix(*other) != suffix(*group.front()); };
    if (std::ranges::none_of(group, differs)) continue;
    for (Utterance* utterance : group) utterance->id += suffix(*utterance);
  }
}

// Makes their ids differ, from each other and from those that are `fixed`.
void lengthen(const Group& utterances, const Group& fixed) {
  Group colliding;
  for (const Group& group : collisions(utterances)) {
    add_folders(group);
    colliding.insert(colliding.end(), group.begin(), group.end());
  }
  add_suffixes(colliding, [](const Utterance& u) { return escape_field(u.audio.extension().string()); });
  add_suffixes(colliding, [](const Utterance& u) { return fmt::format("@{}", u.start_seconds); });
  Group all = fixed;
  all.insert(all.end(), utterances.begin(), utterances.end());
  HashIndex taken;
  const auto claims = [&](int i) {
    const auto is_same = [&](int other) { return all[other]->id == all[i]->id; };
    return taken.find_or_add(std::hash<std::string>()(all[i]->id), i, is_same) == i || i < fixed.size();
  };
  std::unordered_map<std::string, int> repeats;
  for (int i = 0; i < all.size(); ++i)
    for (const std::string id = all[i]->id; !claims(i);)
      all[i]->id = fmt::format("{}~{}", id, ++repeats[id] + 1);
}

}  // namespace

// Trimmed, as it would be once it had been through a table.
std::string default_id(const Path& audio) { return escape_field(trim(audio.stem().string())); }

std::vector<std::string> repeated_ids(const std::vector<Utterance>& utterances) {
  std::vector<std::string> faults;
  const std::vector<int> firsts = first_alike(utterances, &Utterance::id);
  for (std::size_t i = 0; i < firsts.size(); ++i) {
    if (firsts[i] == i) continue;
    const int line = utterances[firsts[i]].place.line;
    const std::string where = line == 0 ? "given twice" : fmt::format("also on line {}", line);
    faults.push_back(
        describe(utterances[i].place, fmt::format("the id \"{}\" is {}", utterances[i].id, where)));
  }
  return faults;
}

void add_default_ids(std::vector<Utterance>& utterances) {
  Group named;
  Group unnamed;
  for (Utterance& utterance : utterances) (utterance.id.empty() ? unnamed : named).push_back(&utterance);
  for (Utterance* utterance : unnamed) utterance->id = default_id(utterance->audio);
  if (!unnamed.empty()) lengthen(unnamed, named);
}

void make_ids_unique(std::vector<Utterance>& utterances) {
  Group all(utterances.size());
  std::ranges::transform(utterances, all.begin(), [](Utterance& utterance) { return &utterance; });
  lengthen(all, {});
}

}  // namespace tsebe
