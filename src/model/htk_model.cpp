#include "model/htk_model.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "features/parameter_file.h"

namespace tsebe {
namespace {

bool is_set(const HtkConfig& config, std::string_view name, bool usual) {
  const HtkSetting* setting = config.find("HNET", name);
  return setting ? setting->truth() : usual;
}

auto entries_of(const HtkModel& model) { return model.dictionary | std::views::values | std::views::join; }

bool names_only_models(const HtkModel& model) {
  for (const DictionaryEntry& entry : entries_of(model))
    for (const std::string& phone : entry.phones)
      if (!model.list.contains(phone)) return false;
  return true;
}

bool needs_no_neighbours(const HtkModel& model) {
  try {
    for (const DictionaryEntry& entry : entries_of(model))
      for (const Triphone triphone : model.triphones(model.phones_of(entry))) model.hmms.find(triphone);
  } catch (const Error&) {
    return false;
  }
  return true;
}

// With word-internal contexts, HTK cuts a word in two at an inner `sp`. The search would see through it.
void refuse_inner_boundaries(const HtkModel& model) {
  const auto takes_context = [&](const std::string& name) {
    const auto id = model.phone_ids.find(name);
    return id != model.phone_ids.end() && !model.hmms.phones[id->second].transparent;
  };
  for (const DictionaryEntry& entry : entries_of(model)) {
    const auto end = entry.phones.end();
    const auto gap = std::find_if_not(std::ranges::find_if(entry.phones, takes_context), end, takes_context);
    if (std::any_of(gap, end, takes_context) && model.phone_ids.contains(*gap))
      throw Error({model.dictionary_file, entry.line},
                  fmt::format("\"{}\" inside a word is supported only with CFWORDBOUNDARY = F", *gap));
  }
}

}  // namespace

std::vector<PhoneId> HtkModel::phones_of(const DictionaryEntry& entry) const {
  std::vector<PhoneId> phones;
  for (const std::string& name : entry.phones) {
    const auto id = phone_ids.find(name);
    if (id == phone_ids.end())
      throw Error({dictionary_file, entry.line},
                  fmt::format("{} needs \"{}\", which is not in the model list", entry.word, name));
    phones.push_back(id->second);
  }
  return phones;
}

std::vector<Triphone> HtkModel::triphones(std::span<const PhoneId> phones) const {
  std::vector<Triphone> all;
  all.reserve(phones.size());
  Triphone* last = nullptr;
  for (const PhoneId phone : phones) {
    if (phone == kNoPhone) {
      last = nullptr;
      continue;
    }
    Triphone& next = all.emplace_back(Triphone{.centre = phone});
    if (hmms.phones[phone].transparent) continue;
    if (last) std::tie(next.left, last->right) = std::pair(last->centre, phone);
    last = &next;
  }
  return all;
}

const std::string& HtkModel::physical_name(Triphone triphone) const {
  const auto [left, centre, right] = triphone;
  const Hmm hmm = hmms.find(triphone);
  for (const Triphone key : {triphone, {left, centre}, {kNoPhone, centre, right}}) {
    const auto entry = list.find(hmms.name(key));
    if (entry != list.end() && mmf.models.at(entry->second) == hmm) return entry->second;
  }
  return list.at(hmms.phones[centre].name);
}

void HtkModel::check_features(std::uint16_t kind, int dimension, const Place& source) const {
  const std::uint16_t wanted =
      parse_parameter_kind(mmf.parameter_kind).value_or(kind) & ~qualifier('C') & ~qualifier('K');
  if (kind != wanted || dimension != mmf.dimension)
    throw Error(source, fmt::format("the features are {} with {} values, but the models are for {} with {}",
                                    parameter_kind_name(kind), dimension, parameter_kind_name(wanted),
                                    mmf.dimension));
}

HtkModel load_htk_model(std::span<const Path> model_files, const Path& dictionary, const Path& list,
                        const HtkConfig& config) {
  config.refuse_changes("HNET HMODEL HDICT HSHELL",
                        "FORCELEFTBI=F FORCERIGHTBI=F HMMDEFFILTER= HMMLISTFILTER= HDICTFILTER= HNETFILTER=");
  HtkModel model{.mmf = read_mmf(model_files), .dictionary_file = dictionary};
  model.list = read_model_list(list, model.mmf);
  for (DictionaryEntry& entry : parse_dictionary(read_text(dictionary), dictionary))
    model.dictionary[entry.word].push_back(std::move(entry));

  const bool forced = is_set(config, "FORCECXTEXP", false);
  const bool expand = is_set(config, "ALLOWCXTEXP", true) && (forced || !names_only_models(model));
  try {
    model.hmms = make_hmm_set(model.mmf, model.list, expand ? Names::kTriphones : Names::kWhole);
  } catch (const Error& error) {
    throw Error({list}, error.what());
  }
  for (const PhoneHmm& phone : model.hmms.phones) model.phone_ids.emplace(phone.name, model.phone_ids.size());
  if (expand && is_set(config, "ALLOWXWRDEXP", false))
    model.hmms.cross_word = forced || !needs_no_neighbours(model);
  if (!model.hmms.cross_word && is_set(config, "CFWORDBOUNDARY", true)) refuse_inner_boundaries(model);
  return model;
}

}  // namespace tsebe
