// Transcripts in JSON: Tsebe's results, and other recognisers'.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "corpus/ids.h"
#include "corpus/transcript_formats.h"

namespace tsebe {
namespace {

using Json = nlohmann::json;

constexpr int kMaxJsonDepth = 32;

// Empty where the field is missing or of another type.
std::string string_in(Json& object, const char* name) {
  return object.is_object() && object[name].is_string() ? object[name].get<std::string>() : "";
}

// Tsebe's results, Vosk's, Whisper's with or without its "text", and whisper.cpp's "transcription".
std::optional<Utterance> from_json(Json& object, const std::string& default_name, const Place& place,
                                   Detail detail) {
  if (!object.is_object()) return std::nullopt;
  std::vector<TranscriptWord> timed;
  const auto take_words = [&](Json& holder, const char* name) {
    if (detail == Detail::kWords || !holder.contains(name) || !holder[name].is_array()) return;
    for (Json& word : holder[name]) {
      timed.push_back({string_in(word, "word"), string_in(word, "language")});
      if (word.is_object() && word["start"].is_number() && word["end"].is_number())
        timed.back().seconds = word["end"].get<double>() - word["start"].get<double>();
    }
  };
  take_words(object, "words");
  take_words(object, "result");
  std::optional<std::string> text;
  if (const auto parts = object.find(object.contains("segments") ? "segments" : "transcription");
      parts != object.end() && parts->is_array()) {
    text.emplace();
    for (Json& part : *parts) {
      *text += string_in(part, "text") + ' ';
      take_words(part, "words");
    }
  }
  if (object["text"].is_string()) text = string_in(object, "text");
  std::string id = default_name;
  if (object["id"].is_string()) id = string_in(object, "id");
  if (object["id"].is_number_integer() && default_name.empty()) id = object["id"].dump();
  if (!text || id.empty()) return std::nullopt;
  return transcribed(id, *text, place, timed);
}

}  // namespace

bool is_json_line(std::string_view line) {
  return line.starts_with('{') && trim(line.substr(1)).starts_with('"');
}

bool is_json_document(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[')) return trim(text.substr(1)).starts_with('{');
  if (!is_json_line(text)) return false;
  const std::string_view first = trim(text.substr(0, text.find_first_of("\r\n")));
  return first.size() == text.size() || first == "{" || (!first.ends_with('}') && Json::accept(text));
}

Utterance from_json_line(std::string_view line, const Place& place, Detail detail) {
  const auto limit_depth = [&](int depth, auto, auto&) {
    if (depth > kMaxJsonDepth)
      throw Error(place, fmt::format("nested deeper than the limit of {}", kMaxJsonDepth));
    return depth < 2;
  };
  Json object =
      Json::parse(line, detail == Detail::kWords ? Json::parser_callback_t(limit_depth) : nullptr, false);
  std::optional<Utterance> utterance =
      object.is_object() && object["text"].is_string() ? from_json(object, "", place, detail) : std::nullopt;
  if (!utterance)
    throw Error(place, R"(expected a JSON object on one line, with the strings "id" and "text")");
  return std::move(*utterance);
}

std::vector<Utterance> from_json_document(std::string_view text, const Path& path, Detail detail) {
  Json document;
  try {
    document = Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view cause = error.what();
    throw Error({path}, cause.substr(cause.find(' ') + 1, 200));
  }
  std::vector<Utterance> utterances;
  const auto take = [&](Json& object, const std::string& name, std::string_view needs) {
    std::optional<Utterance> utterance = from_json(object, name, {path}, detail);
    if (!utterance) throw Error({path}, fmt::format("object {} needs {}", utterances.size() + 1, needs));
    utterances.push_back(std::move(*utterance));
  };
  if (document.is_array())
    for (Json& object : document) take(object, "", R"(the strings "id" and "text")");
  else
    take(document, default_id(path), R"(a "text", "segments" or a "transcription")");
  return utterances;
}

}  // namespace tsebe
