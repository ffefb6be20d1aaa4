#include "audio/audio.h"

#include <fmt/core.h>

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstring>
#include <future>
#include <numbers>

#include "support/support.h"
#include "support/wav.h"

using namespace tsebe;
using namespace tsebe::test;

namespace {

// One second of two swelling tones in the telephone band.
Audio tones(int sample_rate) {
  Audio audio{.sample_rate = sample_rate};
  for (int i = 0; i < sample_rate; ++i) {
    const double turn = 2 * std::numbers::pi * i / sample_rate;
    audio.samples.push_back(
        std::round(std::sin(turn / 2) * (8000 * std::sin(313 * turn) + 2000 * std::sin(1230 * turn))));
  }
  return audio;
}

// How far, in dB, the difference lies below the tones.
double match_db(const Audio& audio) {
  const Audio truth = tones(audio.sample_rate);
  BOOST_REQUIRE(audio.samples.size() >= truth.samples.size());
  double signal = 0, noise = 1e-9;
  for (std::size_t i = 0; i < truth.samples.size(); ++i) {
    signal += std::pow(truth.samples[i], 2);
    noise += std::pow(truth.samples[i] - audio.samples[i], 2);
  }
  return 10 * std::log10(signal / noise);
}

struct Recordings : Scratch {
  Recordings() { write_wav(original, tones(8000)); }

  Path sox(const std::string& format, const std::string& name, const std::string& effects = "") const {
    const Outcome outcome = run(fmt::format("sox -D tones.wav {} {} {}", format, name, effects), path());
    BOOST_REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
    return path() / name;
  }

  Path with_floats(const std::function<float(float)>& change) const {
    std::string bytes = read_file(sox("-e float", "float.wav"));
    std::vector<float> samples = tones(8000).samples;
    for (float& sample : samples) sample = change(sample);
    std::memcpy(&bytes[bytes.size() - 4 * samples.size()], samples.data(), 4 * samples.size());
    return write("float.wav", bytes);
  }

  Path original = path() / "tones.wav";
};

void check_refused(const Path& path, std::string_view cause, const AudioRequest& request = {}) {
  const std::string message = error_of([&] { read_audio(path, request); });
  BOOST_TEST((message.starts_with(path.string()) && contains(message, cause)),
             cause << " in '" << message << "'");
}

}  // namespace

BOOST_AUTO_TEST_CASE(a_written_wav_reads_back_rounded_and_clipped) {
  const Scratch scratch;
  write_wav(scratch / "x.wav", {{0, -1.4, 2.6, 40000, -40000}, 16000});
  const Audio audio = read_audio(scratch / "x.wav");
  BOOST_TEST(audio.sample_rate == 16000);
  BOOST_TEST(audio.samples == (std::vector<float>{0, -1, 3, 32767, -32768}));
}

BOOST_AUTO_TEST_CASE(every_format_and_rate_gives_the_same_sound) {
  const Recordings files;
  const std::vector<std::tuple<std::string, std::string, double>> cases{{"-r 16000", "x.wav", 70},
                                                                        {"-r 44100 -c 2", "x.wav", 70},
                                                                        {"-b 24", "x.wav", 99},
                                                                        {"-b 8", "x.wav", 30},
                                                                        {"-e float", "x.wav", 99},
                                                                        {"-e float -b 64 -c 6", "x.wav", 99},
                                                                        {"-e mu-law", "x.wav", 30},
                                                                        {"-e a-law", "x.wav", 30},
                                                                        {"-e gsm", "x.wav", 10},
                                                                        {"-e gsm", "x.gsm", 10},
                                                                        {"-e ima-adpcm", "x.wav", 20},
                                                                        {"-r 48000", "x.flac", 70},
                                                                        {"", "x.sph", 99},
                                                                        {"", "x.aiff", 99},
                                                                        {"", "x.ogg", 20},
                                                                        {"-t ul", "x.ULAW", 30},
                                                                        {"", "x.al", 30},
                                                                        {"", "x.sln", 99},
                                                                        {"-t wav", "misnamed.gsm", 99},
                                                                        {"-t flac", "misnamed.wav", 99},
                                                                        {"-r 16000 -t s16", "x.sln16", 70}};
  for (const auto& [format, name, least_db] : cases) {
    BOOST_TEST_CONTEXT(format << " " << name) {
      const Audio audio = read_audio(files.sox(format, name), {.sample_rate = 8000});
      BOOST_TEST(audio.sample_rate == 8000);
      BOOST_TEST(match_db(audio) > least_db);
      BOOST_TEST(audio.samples.size() <= 8320);  // codecs fill their last block
    }
  }
}

BOOST_AUTO_TEST_CASE(resampling_keeps_length_and_timing) {
  for (const auto& [from, to] : {std::pair{8000, 16000}, {44100, 8000}, {384000, 4000}, {8000, 8000}}) {
    const Audio audio = resample(tones(from), to);
    BOOST_TEST(audio.samples.size() == to);
    BOOST_TEST(match_db(audio) > 70);
  }
  BOOST_TEST(resample({{}, 16000}, 8000).samples.empty());
  BOOST_TEST(contains(error_of([] { resample(tones(8000), 0); }), "from 8000 to 0 Hz"));
}

BOOST_AUTO_TEST_CASE(a_dead_or_inverted_channel_does_no_harm) {
  const Recordings files;
  for (const std::string channels : {"1 0", "0 1", "1v0.002 1", "1 1v-1", "0 1 1v-1 1"})
    BOOST_TEST(match_db(read_audio(files.sox("", "x.wav", "remix " + channels))) > 99, channels);
  BOOST_TEST(read_audio(files.sox("", "x.wav", "remix 0 0")).samples == std::vector<float>(8000));
}

BOOST_AUTO_TEST_CASE(quiet_clipped_and_zero_padded_recordings_keep_their_samples) {
  const Recordings files;
  for (const float gain : {0.001F, 10.0F}) {
    Audio audio = tones(8000);
    for (float& sample : audio.samples) sample = std::clamp(std::round(sample * gain), -32768.0F, 32767.0F);
    write_wav(files.original, audio);
    audio.samples.insert(audio.samples.begin(), 4000, 0);
    audio.samples.resize(16000);
    for (const std::string format : {"", "-b 24 -c 2", "-e float"})
      BOOST_TEST(read_audio(files.sox(format, "x.wav", "pad 0.5 0.5")).samples == audio.samples, format);
  }
}

BOOST_AUTO_TEST_CASE(both_sides_of_a_call_are_kept) {
  const Recordings files;
  std::vector<float> samples = read_audio(files.sox("", "x.wav", "remix 1 1 delay 0 1")).samples;
  for (float& sample : samples) sample *= 2;
  BOOST_TEST(samples == read_audio(files.sox("", "x.wav", "repeat 1")).samples);
}

BOOST_AUTO_TEST_CASE(floats_are_read_on_any_scale_but_must_be_finite) {
  const Recordings files;
  BOOST_TEST(match_db(read_audio(files.with_floats([](float x) { return x; }))) > 99);
  const Audio huge = read_audio(files.with_floats([](float x) { return x * 1e30F; }));
  BOOST_TEST(std::abs(std::ranges::max(huge.samples) - 32768) < 100);
  for (const float bad : {NAN, INFINITY}) {
    int i = 0;
    check_refused(files.with_floats([&](float x) { return ++i == 6000 ? bad : x; }),
                  "0.750 s is not a finite");
  }
}

BOOST_AUTO_TEST_CASE(reported_a_wrong_length_in_the_header_gives_the_samples_that_are_there) {
  const Recordings files;
  for (const std::string& length : {std::string(4, '\0'), std::string(4, '\xff'), std::string(4, '\x01')}) {
    std::string bytes = read_file(files.original);
    for (const int place : {40, 4})
      BOOST_TEST(read_audio(files.write("x.wav", bytes.replace(place, 4, length))).samples ==
                 tones(8000).samples);
  }
  const std::string flac = read_file(files.sox("", "x.flac"));
  for (const char byte : {'\0', '\xff'}) {
    const Path path = files.write("x.flac", std::string(flac).replace(22, 4, 4, byte));
    BOOST_TEST(read_audio(path).samples == tones(8000).samples);
  }
}

BOOST_AUTO_TEST_CASE(a_file_that_is_cut_off_is_read_but_one_damaged_inside_is_refused) {
  const Recordings files;
  BOOST_TEST(read_audio(files.write("x.wav", read_file(files.original).substr(0, 245))).samples.size() ==
             100);
  std::string flac = read_file(files.sox("", "x.flac", "repeat 19"));
  const Audio half = read_audio(files.write("x.flac", flac.substr(0, flac.size() / 2)));
  BOOST_TEST(std::abs(std::ssize(half.samples) - 80000) < 8000);
  check_refused(files.write("x.flac", flac.replace(flac.size() / 2, 100, 100, 'x')), "damaged");
}

BOOST_AUTO_TEST_CASE(a_span_is_that_part_of_the_whole) {
  const Recordings files;
  for (const std::string name : {"x.wav", "x.flac", "x.gsm", "x.ul"}) {
    const Path path = files.sox("", name);
    const std::vector<float> whole = read_audio(path).samples;
    const Audio middle = read_audio(path, {.start_seconds = 0.600125, .end_seconds = 0.75});
    BOOST_TEST(middle.samples == std::vector(whole.begin() + 4801, whole.begin() + 6000), name);
    BOOST_TEST(read_audio(path, {.end_seconds = 1.01}).samples == whole, name);
    check_refused(path, "no samples at 2 s", {.start_seconds = 2});
    check_refused(path, "ends at 1.00 s", {.end_seconds = 750});
  }
  check_refused(files.original, "no samples at", {.start_seconds = 1e300});
  check_refused(files.original, "cannot start", {.start_seconds = -1});
  check_refused(files.original, "cannot start", {.start_seconds = NAN});
  check_refused(files.original, "not after the start", {.start_seconds = 0.5, .end_seconds = 0.5});
}

BOOST_AUTO_TEST_CASE(more_than_an_hour_is_refused_but_a_span_of_it_is_read) {
  const Recordings files;
  const Path path = files.write("x.wav", read_file(files.original).replace(40, 4, 4, '\xff'));
  resize_file(path, 2 * 8000 * 3602);
  check_refused(path, "limit of one hour");
  resize_file(files.sox("", "x.gsm"), 1650 * 3602);
  check_refused(files / "x.gsm", "limit of one hour");
  BOOST_TEST(read_audio(path, {.start_seconds = 3600, .end_seconds = 3601}).samples.size() == 8000);
}

BOOST_AUTO_TEST_CASE(what_is_not_a_recording_is_refused_with_the_cause) {
  const Recordings files;
  const std::string wav = read_file(files.original);
  check_refused(files / "missing.wav", "No such file");
  check_refused(files.path(), "Is a directory");
  check_refused(files.write("x.wav", ""), "empty");
  check_refused(files.write("x.wav", wav.substr(0, 44)), "no samples");
  check_refused(files.write("x.wav", wav.substr(0, 30)), "cannot read as audio");
  check_refused(files.write("x.mp3", "<html>404 Not Found</html>"), "Format not recognised");
  check_refused(files.write("x.wav", std::string(wav).replace(25, 1, 1, '\0')), "sample rate of 64 Hz");
  check_refused(files.write("x.wav", std::string(wav).replace(27, 1, 1, '\x7f')), "sample rate");
  check_refused(files.write("utf-16.txt", "\xff\xfe" + std::string(999, 'x')), "Format not recognised");
  check_refused(files.sox("-c 65", "x.wav"), "65 channels");
}

BOOST_AUTO_TEST_CASE(a_pipe_is_read_like_a_file) {
  const Recordings files;
  BOOST_REQUIRE(run("mkfifo pipe", files.path()).status == 0);
  const auto writer = std::async(std::launch::async, [&] { write_wav(files / "pipe", tones(8000)); });
  BOOST_TEST(read_audio(files / "pipe").samples == tones(8000).samples);
}

BOOST_AUTO_TEST_CASE(threads_get_their_own_samples_and_errors) {
  const Recordings files;
  const auto outcome = [](const Path& path) {
    std::vector<float> samples;
    const std::string error = error_of([&] { samples = read_audio(path, {.sample_rate = 11025}).samples; });
    return std::pair(samples, error);
  };
  std::vector<std::future<bool>> threads;
  for (const Path& path :
       {files.original, files.sox("", "x.flac"), files.write("text.wav", std::string(99, 'x')),
        files.write("cut.wav", read_file(files.original).substr(0, 30))}) {
    threads.push_back(std::async(std::launch::async, [=, expected = outcome(path)] {
      for (int i = 0; i < 100; ++i) {
        if (outcome(path) != expected) return false;
      }
      return true;
    }));
  }
  for (auto& thread : threads) BOOST_TEST(thread.get());
}
