#include "audio/sound_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <utility>

#include "audio/audio.h"
#include "base/error.h"
#include "base/text.h"

namespace tsebe {
namespace {

using namespace std::string_view_literals;

constexpr int kMaxChannels = 64;
constexpr int kBlockSamples = 4096;
constexpr int kHeadBytes = 512;

// Telephone systems store bare samples, and name their encoding in the extension.
SF_INFO headerless_format(const Path& path) {
  const auto mono = [](int encoding, int rate = 8000) {
    return SF_INFO{.samplerate = rate, .channels = 1, .format = SF_FORMAT_RAW | encoding};
  };
  const std::string name = ascii_capitals(path.extension().native());
  if (name == ".UL" || name == ".ULAW") return mono(SF_FORMAT_ULAW);
  if (name == ".AL" || name == ".ALAW") return mono(SF_FORMAT_ALAW);
  if (name == ".GSM") return mono(SF_FORMAT_GSM610);
  if (name == ".SLN") return mono(SF_FORMAT_PCM_16 | +SF_ENDIAN_LITTLE);
  if (name == ".SLN16") return mono(SF_FORMAT_PCM_16 | +SF_ENDIAN_LITTLE, 16000);
  return {};
}

// A recorder that is cut off never goes back to fill in the length of a WAV file's data.
std::size_t find_blank_length(std::string_view head) {
  const std::size_t chunk = head.substr(0, kHeadBytes).find("data\0\0\0\0"sv);
  const bool blank = head.starts_with("RIFF") && chunk != std::string_view::npos;
  return blank && !head.substr(chunk + 8).starts_with("LIST") ? chunk + 4 : 0;
}

const char* why_not_opened() {
  constexpr int kNoSuchFile = 7;  // what libsndfile says of a file that merely starts like MP3
  return sf_error(nullptr) == kNoSuchFile ? sf_error_number(SF_ERR_UNRECOGNISED_FORMAT)
                                          : sf_strerror(nullptr);
}

}  // namespace

SoundFile::SoundFile(Path path) : path_(std::move(path)) {
  const std::string head = open_in_place();
  // Also the way in for a pipe, since decoders seek, and for a file that will not open, since it says why.
  if (head.empty()) open_in_memory(read_file(path_));
  identify(bytes_.empty() ? head : bytes_);
}

SoundFile::SoundFile(Path name, std::string bytes) : path_(std::move(name)) {
  open_in_memory(std::move(bytes));
  identify(bytes_);
}

void SoundFile::identify(std::string_view head) {
  blank_length_ = find_blank_length(head);
  if (!head.starts_with("RIFF")) named_format_ = headerless_format(path_);
  start_decoder();
  if (sample_rate() < kMinSampleRate || sample_rate() > kMaxSampleRate) {
    throw Error({path_}, fmt::format("its sample rate of {} Hz is outside the limits of {} to {}",
                                     sample_rate(), kMinSampleRate, kMaxSampleRate));
  }
  if (channels() > kMaxChannels)
    throw Error({path_}, fmt::format("its {} channels exceed the limit of {}", channels(), kMaxChannels));
}

// Returns the first bytes, or none if this is not a regular file that opens.
std::string SoundFile::open_in_place() {
  std::error_code no_size;
  size_ = std::filesystem::file_size(path_, no_size);
  if (!no_size) file_.reset(std::fopen(path_.c_str(), "rb"));
  if (!file_) return {};
  std::setvbuf(file_.get(), buffer_.data(), _IOFBF, buffer_.size());
  std::rewind(file_.get());  // once stdio knows its position, it seeks within the buffer
  std::string head(kHeadBytes, 0);
  head.resize(std::fread(head.data(), 1, head.size(), file_.get()));
  return head;
}

void SoundFile::open_in_memory(std::string bytes) {
  bytes_ = std::move(bytes);
  if (bytes_.empty()) throw Error({path_}, "the file is empty");
  size_ = bytes_.size();
  file_.reset(fmemopen(bytes_.data(), bytes_.size(), "rb"));
  if (!file_) throw std::bad_alloc();
}

void SoundFile::start_decoder() {
  static constexpr auto file = [](void* self) { return static_cast<SoundFile*>(self)->file_.get(); };
  SF_VIRTUAL_IO io{
      .get_filelen = [](void* self) -> sf_count_t { return static_cast<SoundFile*>(self)->size_; },
      .seek = [](sf_count_t offset, int whence, void* self) -> sf_count_t {
        if (fseeko(file(self), offset, whence) != 0) fseeko(file(self), 0, SEEK_END);
        return ftello(file(self));
      },
      .read = [](void* bytes, sf_count_t count, void* self) -> sf_count_t {
        return static_cast<SoundFile*>(self)->read_bytes(static_cast<char*>(bytes), count);
      },
      .tell = [](void* self) -> sf_count_t { return ftello(file(self)); }};
  decoder_.reset();
  std::rewind(file_.get());
  info_ = named_format_;
  static std::mutex mutex;  // libsndfile keeps the cause of a failure to open in a global
  const std::scoped_lock lock(mutex);
  decoder_.reset(sf_open_virtual(&io, SFM_READ, &info_, this));
  if (!decoder_) throw Error({path_}, fmt::format("cannot read as audio: {}", why_not_opened()));
}

// A blank length reads as the greatest, which libsndfile cuts down to what is there.
std::int64_t SoundFile::read_bytes(char* bytes, std::int64_t count) {
  constexpr std::string_view kGreatestLength = "\xff\xff\xff\x7f";
  const std::int64_t first = ftello(file_.get());
  count = std::fread(bytes, 1, count, file_.get());
  for (std::int64_t at = blank_length_ - first; const char byte : kGreatestLength) {
    if (blank_length_ > 0 && at >= 0 && at < count) bytes[at] = byte;
    ++at;
  }
  return count;
}

// libsndfile cannot seek in GSM, in which many calls are stored. But its blocks are of one size and its
// decoder soon forgets, so the file can be moved on beneath it to shortly before `frames`. Gives the frames
// skipped.
std::int64_t SoundFile::skip_gsm(std::int64_t frames) {
  constexpr int kSettlingFrames = 8000;
  const int container = info_.format & SF_FORMAT_TYPEMASK;
  const bool in_pairs = container == SF_FORMAT_WAV || container == SF_FORMAT_W64;
  const auto [block_frames, block_bytes] = in_pairs ? std::pair(320, 65) : std::pair(160, 33);
  const std::int64_t blocks = std::max<std::int64_t>(frames - kSettlingFrames, 0) / block_frames;
  fseeko(file_.get(), blocks * block_bytes, SEEK_CUR);
  return blocks * block_frames;
}

std::int64_t SoundFile::decode(std::int64_t frames, float* samples) {
  if (encoding() == SF_FORMAT_PCM_16) {  // several times faster than libsndfile's own conversion
    std::array<short, kBlockSamples> shorts;
    frames = sf_readf_short(decoder_.get(), shorts.data(), frames);
    std::copy_n(shorts.begin(), frames * channels(), samples);
  } else {
    frames = sf_readf_float(decoder_.get(), samples, frames);
    if (!holds_floats()) std::for_each_n(samples, frames * channels(), [](float& x) { x *= 32768; });
  }
  // A file that was cut off also fails, but only at its end.
  if (std::ferror(file_.get()) || (sf_error(decoder_.get()) && ftello(file_.get()) < size_))
    throw Error({path_}, fmt::format("the audio is damaged: {}", sf_strerror(decoder_.get())));
  return frames;
}

// A codec that cannot seek has blocks of fixed size, and libsndfile counts those that are in the file.
bool SoundFile::has_frame(std::int64_t frame) {
  return frame < info_.frames && (!info_.seekable || read(frame, 1, [](auto) {}) > 0);
}

std::int64_t SoundFile::read(std::int64_t first, std::int64_t count,
                             const std::function<void(std::span<float>)>& take) {
  // Some decoders cannot go back, and some do not recover from a seek past the end.
  if (!std::exchange(at_start_, false)) start_decoder();
  if (first > 0 && info_.seekable && sf_seek(decoder_.get(), first, SEEK_SET) != first) return 0;
  std::array<float, kBlockSamples> block;
  const std::int64_t block_frames = kBlockSamples / channels();
  std::int64_t done = info_.seekable ? 0 : -first;
  if (encoding() == SF_FORMAT_GSM610 && !info_.seekable) {
    count = std::min(count, info_.frames - first);
    if (count <= 0) return 0;
    done += skip_gsm(first);
  }
  while (done < count) {
    const std::int64_t wanted = std::min(block_frames, done < 0 ? -done : count - done);
    const std::int64_t frames = decode(wanted, block.data());
    if (done >= 0) take(std::span(block).first(frames * channels()));
    done += frames;
    if (frames < wanted) break;
  }
  return std::max<std::int64_t>(done, 0);
}

}  // namespace tsebe
