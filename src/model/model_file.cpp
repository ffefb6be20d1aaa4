#include "model/model_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <bit>
#include <cstring>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/text.h"

using Json = nlohmann::json;

namespace tsebe {
namespace {

static_assert(std::endian::native == std::endian::little, "model files are little-endian");

constexpr std::string_view kMagic = "TSEBEMDL";
constexpr std::uint32_t kVersion = 1;
constexpr std::string_view kBuiltIn = "models/tsebe.model";

struct Header {
  std::array<char, kMagic.size()> magic;
  std::uint32_t version;
  std::uint32_t checksum;  // CRC-32 of all that follows the header
  std::uint64_t description_bytes;
  std::uint64_t number_bytes;
};

std::uint32_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

// The bulk of a model is floats. They follow the description, in the order in which this function visits
// them.
void visit_numbers(auto& model, auto visit) {
  visit(model.projection.weights.values());
  for (auto& layer : model.network.layers) {
    visit(layer.weights.values());
    visit(layer.bias.values());
  }
  for (auto& mixture : model.mixtures)
    for (auto& gaussian : mixture) {
      visit(std::span(&gaussian.weight, 1));
      visit(std::span(gaussian.mean));
      visit(std::span(gaussian.variance));
    }
}

}  // namespace

// The names of these fields are the file format: renaming one needs a new version and a migration.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MfccOptions, sample_rate, window_seconds, shift_seconds, channels, cepstra,
                                   lifter, preemphasis, low_hz, high_hz, power, zero_mean_source, hamming, c0,
                                   energy, raw_energy)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(EnergyNormalisation, silence_floor_db, scale)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FeatureOptions, mfcc, normalise_energy, energy_normalisation,
                                   subtract_mean, differential_windows)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrontEndOptions, features, subtract_speech_mean, doubted_frames,
                                   stacked_frames)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Phone, language, name, ipa, xsampa)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SuperPhoneSet::Sharing, with, distance, share)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SuperPhoneSet::Member, phone, id, sharing)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TriphoneClusters::Kin, language, family, distances)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TriphoneClusters, phones, weights, threshold)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SuperPhoneSet, members)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PhoneHmm, name, transitions, trees, transparent)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GraphOptions, grammar_scale, word_penalty, pause, pause_log_odds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SearchOptions, graph, beam, choice_penalty)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Calibration, nats, word, sentence, threshold, easing, least_speech,
                                   longest_phone)

void to_json(Json& json, const TreeNode& node) { json = {node.asks, node.value, node.yes, node.no}; }
void from_json(const Json& json, TreeNode& node) { node = {json.at(0), json.at(1), json.at(2), json.at(3)}; }

void to_json(Json& json, const Matrix& matrix) {
  json = Json::array();
  for (int row = 0; row < matrix.rows(); ++row)
    json.push_back(std::vector(matrix[row].begin(), matrix[row].end()));
}

void from_json(const Json& json, Matrix& matrix) {
  const auto rows = json.get<std::vector<std::vector<float>>>();
  const int columns = rows.empty() ? 0 : rows[0].size();
  if (std::ranges::any_of(rows, [&](const auto& row) { return row.size() != columns; }))
    throw Error("a matrix is ragged");
  matrix = Matrix(rows.size(), columns);
  for (int row = 0; row < matrix.rows(); ++row) std::ranges::copy(rows[row], matrix[row].begin());
}

void to_json(Json& json, const Triphone& triphone) {
  json = {triphone.left, triphone.centre, triphone.right};
}
void from_json(const Json& json, Triphone& triphone) { triphone = {json.at(0), json.at(1), json.at(2)}; }

void to_json(Json& json, const Hmm& hmm) { json = {hmm.transitions, hmm.states}; }
void from_json(const Json& json, Hmm& hmm) { hmm = {json.at(0), json.at(1)}; }

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HmmSet, phones, transitions, classes, nodes, clusters, cross_word, listed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Model, front_end, phones, hmms, search, calibration)

namespace {

Json describe_shapes(const Model& model) {
  Json sizes = Json::array();
  for (const Mixture& mixture : model.mixtures) sizes.push_back(mixture.size());
  Json layers = Json::array();
  for (const Layer& layer : model.network.layers)
    layers.push_back({layer.dilation, layer.weights.rows(), layer.outputs()});
  const auto& [context, weights] = model.projection;
  return {{"projection", {context, weights.rows(), weights.columns()}},
          {"layers", layers},
          {"network_states", model.network.state_count},
          {"dimension", model.mixtures.empty() ? 0 : model.mixtures[0][0].mean.size()},
          {"mixtures", sizes}};
}

// Makes room for exactly `count` numbers.
void take_shapes(const Json& shapes, std::size_t count, Model& model) {
  const auto take = [&](std::uint64_t rows, std::uint64_t columns) {
    if (rows > count || columns > count || rows * columns > count) throw Error("it has too few numbers");
    count -= rows * columns;
  };
  const auto [context, rows, columns] = shapes.at("projection").get<std::array<int, 3>>();
  take(rows, columns);
  model.projection = {context, Matrix(rows, columns)};
  model.network.state_count = shapes.at("network_states");
  for (const auto [dilation, inputs, outputs] : shapes.at("layers").get<std::vector<std::array<int, 3>>>()) {
    take(inputs, outputs);
    take(1, outputs);
    model.network.layers.push_back({dilation, Matrix(inputs, outputs), Matrix(1, outputs)});
  }
  const std::uint32_t dimension = shapes.at("dimension").get<int>();
  for (const std::size_t size : shapes.at("mixtures").get<std::vector<int>>()) {
    take(std::max<std::size_t>(size, 1), 1 + 2ULL * dimension);
    model.mixtures.emplace_back(size,
                                Gaussian{1, std::vector<float>(dimension), std::vector<float>(dimension)});
  }
  if (count != 0) throw Error("it has too many numbers");
}

// The library casts any number to the type that is asked for, whether or not it fits.
void refuse_huge_numbers(const Json& json) {
  for (std::vector pending{&json}; !pending.empty();) {
    const Json& value = *pending.back();
    pending.pop_back();
    if (value.is_number() && std::abs(value.get<double>()) > std::numeric_limits<int>::max())
      throw Error(fmt::format("the number {} is too large", value.get<double>()));
    if (value.is_structured())
      for (const Json& part : value) pending.push_back(&part);
  }
}

// The lexicon's files stay out of the JSON, which would take milliseconds to unescape them.
std::string join_files(const LexiconFiles& files) {
  std::string joined;
  for (const auto& [name, text] : files)
    for (const std::string_view part : {std::string_view(name), std::string_view(text)}) {
      if (utf8_prefix_size(part) < part.size()) throw Error("the model's lexicon is not text");
      joined.append(part).push_back('\0');
    }
  return joined;
}

LexiconFiles split_files(std::string_view joined) {
  const auto take = [&] {
    const std::size_t end = utf8_prefix_size(joined);  // it stops at a null
    if (end == joined.size() || joined[end] != '\0') throw Error("its lexicon is not text");
    return std::string(std::exchange(joined, joined.substr(end + 1)).substr(0, end));
  };
  LexiconFiles files;
  while (!joined.empty()) {
    std::string& text = files[take()];
    text = take();
  }
  return files;
}

Model parse_body(std::string_view description, std::string_view numbers) {
  const std::string_view line = description.substr(0, description.find('\n'));
  if (line.size() == description.size()) throw Error("it has no lexicon");
  const Json json = Json::parse(line);
  refuse_huge_numbers(json);
  auto model = json.get<Model>();
  model.lexicon = split_files(description.substr(line.size() + 1));
  take_shapes(json.at("shapes"), numbers.size() / sizeof(float), model);
  visit_numbers(model, [&](std::span<float> values) {
    numbers.remove_prefix(numbers.copy(reinterpret_cast<char*>(values.data()), values.size_bytes()));
  });
  check(model);
  return model;
}

}  // namespace

void save_model(const Model& model, const Path& path) {
  check(model);
  Json json = model;
  json["shapes"] = describe_shapes(model);
  std::string body = json.dump() + '\n' + join_files(model.lexicon);
  Header header{.version = kVersion, .description_bytes = body.size()};
  visit_numbers(model, [&](std::span<const float> values) {
    body.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  });
  kMagic.copy(header.magic.data(), kMagic.size());
  header.number_bytes = body.size() - header.description_bytes;
  header.checksum = checksum(body);
  write_file(path, body.insert(0, reinterpret_cast<const char*>(&header), sizeof header));
}

Path find_model(const Path& path) {
  if (!path.empty() && path != "builtin") return path;
  for (const Path& folder : default_data_folders())
    if (std::error_code ignored; std::filesystem::exists(folder / kBuiltIn, ignored))
      return folder / kBuiltIn;
  throw Error("the built-in model is not installed beside this program; name a model with -m");
}

Model load_model(const Path& path) {
  const auto [file, owner] = map_file(path);
  if (!file.starts_with(kMagic) || file.size() < sizeof(Header)) throw Error({path}, "not a Tsebe model");
  Header header{};
  std::memcpy(&header, file.data(), sizeof header);
  if (header.version != kVersion)
    throw Error({path}, fmt::format("the model has format version {}, and this Tsebe reads up to {}",
                                    header.version, kVersion));
  const std::string_view body = file.substr(sizeof header);
  if (header.description_bytes > body.size() || header.number_bytes > body.size() - header.description_bytes)
    throw Error({path}, "the model is cut short");
  if (header.checksum != checksum(body)) throw Error({path}, "the model is damaged: its checksum is wrong");
  try {
    return parse_body(body.substr(0, header.description_bytes), body.substr(header.description_bytes));
  } catch (const std::exception& error) {
    throw Error({path}, fmt::format("the model is not valid: {}", error.what()));
  }
}

}  // namespace tsebe
