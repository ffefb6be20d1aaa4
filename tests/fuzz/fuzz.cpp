// A libFuzzer target for each parser; TSEBE_FUZZ names the one to run. tests/bench/fuzz.sh builds and runs
// them. An Error is a right answer to bad input, and anything else that goes wrong is a finding.
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <map>
#include <random>

#include "audio/channel_stream.h"
#include "base/text.h"
#include "corpus/inputs.h"
#include "corpus/label_finder.h"
#include "corpus/manifest.h"
#include "corpus/mlf.h"
#include "corpus/nchlt.h"
#include "corpus/transcript_files.h"
#include "features/htk_features.h"
#include "grammar/builtin.h"
#include "grammar/compact.h"
#include "grammar/draw.h"
#include "grammar/generate.h"
#include "grammar/hparse.h"
#include "grammar/hparse_network.h"
#include "grammar/load.h"
#include "grammar/name_list.h"
#include "grammar/script.h"
#include "grammar/slf.h"
#include "model/htk_model_conversion.h"
#include "model/model_file.h"
#include "server/service.h"

namespace tsebe {
namespace {

using Text = std::string_view;

// An input that stands for several files or messages has this between them.
constexpr Text kDivider = "\n----\n";

std::string take_part(Text& input) {
  const Text part = input.substr(0, input.find(kDivider));
  input.remove_prefix(std::min(input.size(), part.size() + kDivider.size()));
  return std::string(part);
}

Path put(const Path& name, Text bytes) {
  Path path = "scratch" / name;
  create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  return path;
}

// So that one refusal does not hide the steps after it.
void attempt(auto step) {
  try {
    step();
  } catch (const Error&) {
  }
}

void must_succeed(auto step) {
  try {
    step();
  } catch (const Error& error) {
    throw std::logic_error(error.what());
  }
}

// Of 8 kHz mu-law: a buzz, between silences.
std::string sound() {
  std::string bytes(2400, '\xff');
  for (int i = 400; i < 2000; ++i) bytes[i] = static_cast<char>(i % 64 * 3);
  return bytes;
}

void listen(const std::shared_ptr<const Engine>& engine, Text grammar) {
  Recognizer::from_text(engine, grammar, "g", {.max_size = 200})
      .recognize_bytes(sound(), "a.ul", {.threshold = 0, .sentences = 2});
}

const std::shared_ptr<const Engine>& built_in_engine() {
  static const auto engine = load_engine();
  return engine;
}

void grammar(Text input) {
  const NetworkDraft draft = spoken_words_only(parse_draft(input, "g", {.max_size = 1000}));
  const WordNetwork network = compact(draft, "g");
  draw_network(network);
  must_succeed([&] { parse_draft(write_slf(network), "written"); });
  Acceptor(network).accept_all(parse_sentence(SentenceGenerator(draft, 1, "g").next()), 3);
}

void literal_hparse(Text input) {
  write_hparse_network(read_hparse(Source(input, "g"), HparseWords::kLiteral, {.max_size = 1000}), true, "g");
}

void script(Text input) {
  RuleVariables variables{.rules = {{"a", {"text"}}, {"b", {"2", 2}}}};
  looks_like_script(input);
  run_script(input, variables);
}

void manifest(Text input) {
  const Path file = put("a.tsv", input);
  attempt([&] { label_columns(read_text(file)); });
  format_manifest(read_inputs({&file, 1}), "out.tsv");
}

// The first line picks the file's name.
void transcripts(Text input) {
  const std::array names{"text", "a.txt", "a.json", "a.trn", "a.ctm", "a.mlf", "a.tsv"};
  const Text first = input.substr(0, input.find('\n'));
  if (const auto name = std::ranges::find(names, first); name != names.end())
    read_transcripts(put(*name, input.substr(first.size())), Detail::kLanguagesAndTimes);
}

void labels(Text input) {
  attempt([&] { format_mlf_entry(parse_label_file(input, "a.lab")); });
  attempt([&] { LabelFinder(parse_mlf(input, "a.mlf")).find_entry("calls/a1.lab"); });
  read_inputs(std::array{put("labels/a1.wav", ""), put("labels/a.mlf", input)});
}

void kaldi(Text input) {
  for (const std::string name : {"wav.scp", "text", "segments", "utt2spk"})
    put("kaldi/" + name, take_part(input));
  read_inputs(std::array{Path("scratch/kaldi")});
}

void pronounce_some(const Lexicon& lexicon, Text words) {
  for (const Text word : split_words(words))
    for (const Text language : {"", "nso", "xyz"}) attempt([&] { lexicon.pronounce(word, language); });
}

void dictionary(Text input) {
  const Path file = put("a.dict", input);
  pronounce_some(Lexicon({.dictionaries = {{file}}}), Text(read_text(file)).substr(0, 40));
}

void language(Text input) {
  const std::string words = take_part(input);
  for (const char* name : {"phonesets/xyz.phones", "lexicons/xyz.rules", "lexicons/xyz.accents",
                           "lexicons/xyz.dict", "lexicons/xyz.words"})
    put(Path("data") / name, take_part(input));
  pronounce_some(Lexicon({.data_folders = {"scratch/data"}, .untagged_languages = {"xyz"}}),
                 read_text(put("words", words)));
}

HtkConfig config_of(std::string text) {
  std::ranges::replace(text, '/', '_');  // what it includes must lie beside it
  HtkConfig config;
  config.read(put("htk/config", text));
  return config;
}

void htk_model(Text input) {
  const Path list = put("list", take_part(input));
  const Path words = put("dict", take_part(input));
  const Path models = put("hmmdefs", input);
  const HtkConfig config = config_of("TARGETKIND=MFCC\nTARGETRATE=100000\nNUMCEPS=2\nFORCECXTEXP=T");
  const HtkModel htk = load_htk_model({&models, 1}, words, list, config);
  format_mmf(htk.mmf);
  check(import_htk_model(htk, config, {.sample_rate = 8000}));
}

void htk_features(Text input) {
  const HtkConfig config = config_of(take_part(input));
  const ParameterFile features = read_features(put("features", input), config);
  write_parameter_file("/dev/null", features, {.compressed = true});
}

void audio(Text input) {
  const std::array names{"a.wav", "a.ul", "a.gsm", "a.sln"};
  const Path file = put(names.at(input.size() % names.size()), input);
  attempt([&] { read_audio(file, {.sample_rate = 8000, .max_seconds = 2}); });
  attempt([&] { stream_channels(file, {.end_seconds = 0.5}, [](auto...) {}); });
  decode_audio(std::string(input), file, {.start_seconds = 0.01, .channel = 1, .max_seconds = 2});
}

server::Service& service() {
  static const server::Grammars grammars(built_in_engine(), {{"yes", put("yes.gram", "( YES%1 | NO%2 )")}},
                                         {});
  static server::Service service(grammars, {});
  return service;
}

// A URL, a content type and a body.
void http(Text input) {
  server::Request request;
  server::read_target(take_part(input), request);
  request.content_type = take_part(input);
  server::read_body(std::string(input), request);
  service().post(std::move(request));
}

// A URL and then messages, of which those that begin with ~ are audio.
void call(Text input, const std::string& subprotocol) {
  server::Request request{.subprotocols = subprotocol};
  server::read_target(take_part(input), request);
  const auto protocol = service().open_call(request).protocol;
  for (server::Reply reply; !input.empty() && !reply.is_last;) {
    const std::string message = take_part(input);
    must_succeed([&] {
      reply = message.starts_with('~') ? protocol->on_audio(message + sound()) : protocol->on_text(message);
    });
  }
}

// A description and its numbers. They get a true header, so that the checksum does not stop every mutation.
void model(Text input) {
  attempt([&] { load_model(put("model", input)); });
  const std::string description = take_part(input);
  const std::string body = description + std::string(input);
  const std::uint64_t checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
  const std::array<std::uint64_t, 3> header{checksum << 32 | 1, description.size(), input.size()};
  const Text header_bytes(reinterpret_cast<const char*>(header.data()), sizeof header);
  listen(load_engine({put("model", fmt::format("TSEBEMDL{}{}", header_bytes, body))}), "( < AB | BA > )");
}

const std::map<Text, void (*)(Text)> kTargets{
    {"hparse", grammar},
    {"hparse-literal", literal_hparse},
    {"jsgf", grammar},
    {"abnf", grammar},
    {"xml", grammar},
    {"slf", grammar},
    {"arpa", grammar},
    {"script", script},
    {"builtin", [](Text input) { builtin_grammar("builtin:" + std::string(input)); }},
    {"search", [](Text input) { listen(built_in_engine(), input); }},
    {"names", [](Text input) { read_name_list(put("names.csv", input), {}); }},
    {"manifest", manifest},
    {"transcripts", transcripts},
    {"labels", labels},
    {"kaldi", kaldi},
    {"scp", [](Text input) { read_inputs(std::array{put("a.scp", input)}); }},
    {"nchlt", [](Text input) { read_nchlt(put("nchlt_nso.trn.xml", input)); }},
    {"dictionary", dictionary},
    {"language", language},
    {"htk-model", htk_model},
    {"htk-features", htk_features},
    {"audio", audio},
    {"http", http},
    {"vosk", [](Text input) { call(input, ""); }},
    {"aeap", [](Text input) { call(input, "speech_to_text"); }},
    {"model", model},
};

}  // namespace
}  // namespace tsebe

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  static const char* const name = std::getenv("TSEBE_FUZZ");
  static const auto target = tsebe::kTargets.at(name ? name : "");
  tsebe::attempt([&] { target({bytes, size}); });
  return 0;
}

extern "C" std::size_t LLVMFuzzerMutate(char* bytes, std::size_t size, std::size_t room);

// One mutation in four puts an awkward number in the place of a written one, which changes of single bytes
// seldom do.
extern "C" std::size_t LLVMFuzzerCustomMutator(char* bytes, std::size_t size, std::size_t room,
                                               unsigned seed) {
  constexpr std::array kAwkward{"0",     "-1",         "1",           "2",          "3",
                                "50",    "1000",       "32767",       "1e-9",       "1e-40",
                                "1e9",   "2147483647", "-2147483648", "4294967296", "3e38",
                                "-3e38", "1e300",      "nan",         "inf",        "9223372036854775807"};
  std::mt19937 random(seed);
  std::string text(bytes, size);
  const std::size_t first = text.find_first_of("0123456789", random() % (size + 1));
  if (random() % 4 != 0 || first == std::string::npos) return LLVMFuzzerMutate(bytes, size, room);
  text.replace(first, text.find_first_not_of("0123456789.", first) - first,
               kAwkward[random() % kAwkward.size()]);
  return text.copy(bytes, room);
}
