// Makes calls out of a corpus's utterances, whose words are timed by aligning them one by one.
//   make_calls join MANIFEST OUT.wav    joins up to an hour of them, and prints each word's start and end
//   make_calls turns MANIFEST NOISE     plays ten-digit turns, from utterances of five, to a Session
//   make_calls listen GRAMMAR RAW       plays a file of 16-bit samples to a Session, and prints its answers
#include <fmt/core.h>
#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <fstream>
#include <numeric>

#include "../../support/wav.h"
#include "corpus/manifest.h"
#include "corpus/result_formats.h"
#include "features/utterance_audio.h"
#include "grammar/load.h"
#include "recognizer/recordings.h"
#include "recognizer/session.h"

using namespace tsebe;

namespace {

constexpr int kRate = 8000;
constexpr std::size_t kPacket = 160;

struct Said {
  std::vector<float> samples;
  std::vector<TimedWord> words;
};

// Those that can be aligned.
std::vector<Said> read_said(const Engine& engine, const Path& manifest) {
  std::vector<Said> all;
  double seconds = 0;
  for (const Utterance& utterance : read_manifest(manifest)) {
    std::vector<float> samples = read_utterance(utterance, kRate).samples;
    Result result = align(engine, {samples}, utterance, engine.model.search);
    if (result.best.words.empty()) continue;
    all.push_back({std::move(samples), std::move(result.best.words)});
    seconds += result.end_seconds;
    if (seconds >= 3600) break;
  }
  return all;
}

void join(const std::vector<Said>& all, const Path& output) {
  Audio audio{.sample_rate = kRate};
  for (const Said& said : all) {
    const double offset = 1.0 * audio.samples.size() / kRate;
    for (const TimedWord& word : said.words)
      fmt::print("{:.3f} {:.3f}\n", offset + word.start_seconds, offset + word.end_seconds);
    audio.samples.insert(audio.samples.end(), said.samples.begin(), said.samples.end());
  }
  write_wav(output, audio);
}

double power(std::span<const float> samples) {
  return std::inner_product(samples.begin(), samples.end(), samples.begin(), 0.0) / samples.size();
}

struct Turn {
  std::vector<std::int16_t> samples;
  std::string text;
  double start_seconds = 0;
  double end_seconds = 0;
};

// Two seconds of the line, two groups with a pause of 0.9 s, and the line again.
Turn make_turn(std::span<const Said> groups, std::span<const float> noise, double decibels) {
  std::vector<float> sound(2 * kRate);
  Hypothesis words;
  double speech_power = 0;
  for (const auto& [samples, timed] : groups) {
    const auto at = [&samples = samples](double seconds) {
      return samples.begin() + std::clamp<int>(seconds * kRate, 0, samples.size());
    };
    const std::span speech(at(timed.front().start_seconds - 0.05), at(timed.back().end_seconds + 0.05));
    speech_power += power(speech) / groups.size();
    sound.insert(sound.end(), speech.begin(), speech.end());
    sound.resize(sound.size() + kRate * 8 / 10);
    words.words.insert(words.words.end(), timed.begin(), timed.end());
  }
  Turn turn{
      .text = to_string(words), .start_seconds = 2.05, .end_seconds = 1.0 * sound.size() / kRate - 0.85};
  sound.resize((sound.size() / kPacket + 100) * kPacket);
  const double gain = std::sqrt(speech_power / power(noise)) * std::pow(10, -decibels / 20);
  for (std::size_t i = 0, from = sound.size() * 997; i < sound.size(); ++i)
    turn.samples.push_back(std::clamp(sound[i] + gain * noise[(from + i) % noise.size()], -32768.0, 32767.0));
  return turn;
}

double cpu_seconds() { return 1.0 * std::clock() / CLOCKS_PER_SEC; }

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? NAN : values[values.size() / 2];
}

// Each turn is a call of its own, so that it gains nothing from another.
void play(const std::vector<Turn>& turns, const std::shared_ptr<const Interpreter>& grammar,
          const std::string& name, bool partials = false) {
  int whole = 0, right = 0, file_right = 0, wrong = 0, file_wrong = 0;
  double live_cpu = 0, once_cpu = 0, seconds = 0, bytes = 0;
  std::vector<double> starts, ends;
  const auto allocated = [] { return 1.0 * mallinfo2().uordblks; };
  const Recognizer recognizer(grammar);
  for (const Turn& turn : turns) {
    std::vector<TurnEvent> events;
    const double before = allocated();
    Session session(recognizer, kRate, {.partials = partials});
    live_cpu -= cpu_seconds();
    const std::size_t fullest = static_cast<std::size_t>(turn.end_seconds * kRate) / kPacket * kPacket;
    for (std::size_t at = 0; at < turn.samples.size(); at += kPacket) {
      if (at == fullest) bytes = std::max(bytes, allocated() - before);
      for (TurnEvent& event : session.push(std::span(turn.samples).subspan(at, kPacket))) {
        if (event.kind == TurnEvent::Kind::kStart && events.empty())
          starts.push_back(event.seconds - turn.start_seconds);
        if (event.kind == TurnEvent::Kind::kEnd) events.push_back(std::move(event));
      }
    }
    live_cpu += cpu_seconds();
    seconds += 1.0 * turn.samples.size() / kRate;

    once_cpu -= cpu_seconds();
    const auto at = [&](double time) { return turn.samples.begin() + static_cast<int>(time * kRate); };
    const Result file = grammar->interpret({{at(turn.start_seconds - 0.3), at(turn.end_seconds + 0.3)}}, {});
    once_cpu += cpu_seconds();
    if (file.status == Status::kMatch) ++(to_string(file.best) == turn.text ? file_right : file_wrong);
    if (events.empty()) continue;
    const TurnEvent& end = events[0];
    whole += end.start_seconds <= turn.start_seconds && end.result.end_seconds >= turn.end_seconds;
    if (end.result.status == Status::kMatch) ++(to_string(end.result.best) == turn.text ? right : wrong);
    ends.push_back(end.seconds - turn.end_seconds);
  }
  fmt::print("| {} | {} of {} | {}, {} | {}, {} | {:.2f} s | {:.2f} s | {:.2f} | {:.0f} | {:.0f} kB |\n",
             name, whole, turns.size(), right, wrong, file_right, file_wrong, median(starts), median(ends),
             live_cpu / once_cpu, seconds / live_cpu, bytes / 1000);
}

void play_turns(const std::shared_ptr<const Engine>& engine, const std::vector<Said>& all,
                const Path& noise_file) {
  const std::vector<float> noise = read_audio(noise_file, {kRate}).samples;
  const auto digits = [&](int count) {
    std::string text = "$d = ZERO | OH | ONE | TWO | THREE | FOUR | FIVE | SIX | SEVEN | EIGHT | NINE; (";
    for (int i = 0; i < count; ++i) text += " $d";
    return std::make_shared<const Interpreter>(engine,
                                               parse_grammar(text + (count > 0 ? ")" : "<$d>)"), "digits"));
  };
  const auto built_in = std::make_shared<const Interpreter>(engine, load_grammar("builtin:digits?length=10"));
  for (const int decibels : {30, 10}) {
    std::vector<Turn> turns;
    for (std::size_t i = 0; i + 1 < all.size(); i += 2)
      turns.push_back(make_turn(std::span(all).subspan(i, 2), noise, decibels));
    play(turns, digits(10), fmt::format("Ten digits, {} dB", decibels));
    if (decibels == 30) play(turns, digits(10), "The same, with partials", true);
    play(turns, built_in, fmt::format("`builtin:digits?length=10`, {} dB", decibels));
    play(turns, digits(0), fmt::format("Any number, {} dB", decibels));
    play(turns, digits(11), fmt::format("One short of eleven, {} dB", decibels));
  }
}

void listen(const Recognizer& recognizer, const Path& samples) {
  Session call(recognizer, kRate);
  std::ifstream stream(samples, std::ios::binary);
  for (std::array<std::int16_t, kPacket> packet;
       stream.read(reinterpret_cast<char*>(&packet), sizeof packet);)
    for (const TurnEvent& event : call.push(packet))
      if (event.kind == TurnEvent::Kind::kEnd) fmt::print("{}\n", event.result.best.value);
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4)
    throw Error("usage: make_calls join MANIFEST OUT.wav | turns MANIFEST NOISE | listen GRAMMAR RAW");
  const auto engine = load_engine();
  const std::string_view job = argv[1];
  if (job == "listen")
    listen(Recognizer::from_file(engine, argv[2]), argv[3]);
  else if (job == "join")
    join(read_said(*engine, argv[2]), argv[3]);
  else
    play_turns(engine, read_said(*engine, argv[2]), argv[3]);
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 2;
}
