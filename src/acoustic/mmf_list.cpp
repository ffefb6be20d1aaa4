#include "acoustic/mmf_list.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/htk_string.h"
#include "base/text.h"

namespace tsebe {
namespace {

constexpr std::size_t kMaxTriphonesOfBiphones = 4'000'000;

// The three parts of "l-c+r"; a missing neighbour is empty.
std::array<std::string_view, 3> split_name(std::string_view name, Names names) {
  std::array<std::string_view, 3> parts{"", name, ""};
  if (names == Names::kWhole) return parts;
  if (const std::size_t at = name.find('-', 1); at < name.size() - 1)
    parts = {name.substr(0, at), name.substr(at + 1), ""};
  if (const std::size_t at = parts[1].find('+', 1); at < parts[1].size() - 1)
    parts = {parts[0], parts[1].substr(0, at), parts[1].substr(at + 1)};
  return parts;
}

// In a set of biphones, any neighbour will do on the side that no name mentions.
void free_unused_side(HmmSet& hmms, PhoneId Triphone::*side) {
  if (std::ranges::any_of(hmms.listed, [&](const auto& entry) { return entry.first.*side != kNoPhone; }))
    return;
  std::map biphones = hmms.listed;
  std::erase_if(biphones, [](const auto& entry) {
    return entry.first.left == kNoPhone && entry.first.right == kNoPhone;
  });
  if (biphones.size() * hmms.phones.size() > kMaxTriphonesOfBiphones)
    throw Error(fmt::format("{} biphones of {} phones stand for more than the limit of {} million triphones",
                            biphones.size(), hmms.phones.size(), kMaxTriphonesOfBiphones / 1'000'000));
  for (const auto& [triphone, hmm] : biphones)
    for (Triphone each = triphone; ++(each.*side) < hmms.phones.size();) hmms.listed.emplace(each, hmm);
}

}  // namespace

ModelList read_model_list(const Path& path, const Mmf& mmf) {
  const std::string text = read_file(path);
  ModelList list;
  Place place{path.string()};
  for (std::string_view line : split_lines(without_byte_order_mark(text))) {
    ++place.line;
    std::string logical = take_htk_word(line);
    if (logical.empty()) continue;
    std::string physical = take_htk_word(line);
    if (physical.empty()) physical = logical;
    if (!take_htk_word(line).empty()) throw Error(place, "a line of a model list has at most two names");
    if (!mmf.models.contains(physical))
      throw Error(place, fmt::format("no model file defines \"{}\"", physical));
    list.emplace(std::move(logical), std::move(physical));
  }
  if (list.empty()) throw Error({path.string()}, "the model list is empty");
  return list;
}

std::string_view centre_phone(std::string_view name) { return split_name(name, Names::kTriphones)[1]; }

HmmSet make_hmm_set(const Mmf& mmf, const ModelList& list, Names names) {
  std::map<std::string_view, PhoneId> ids{{"", kNoPhone}};
  for (const auto& [logical, physical] : list)
    for (const std::string_view name : split_name(logical, names)) ids.try_emplace(name);
  HmmSet hmms{.transitions = mmf.transitions, .cross_word = false};
  for (auto& [name, id] : ids) {
    if (name.empty()) continue;
    id = hmms.phones.size();
    hmms.phones.push_back({.name = std::string(name), .transparent = true});
  }
  for (const auto& [logical, physical] : list) {
    const auto [left, centre, right] = split_name(logical, names);
    const Triphone triphone{ids[left], ids[centre], ids[right]};
    hmms.listed.emplace(triphone, mmf.models.at(physical));
    if (centre == logical) continue;
    for (const PhoneId phone : {triphone.left, triphone.centre, triphone.right})
      if (phone != kNoPhone) hmms.phones[phone].transparent = false;
  }
  free_unused_side(hmms, &Triphone::left);
  free_unused_side(hmms, &Triphone::right);
  return hmms;
}

}  // namespace tsebe
