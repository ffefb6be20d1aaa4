#include "acoustic/mmf.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/htk_string.h"
#include "base/text.h"
#include "features/parameter_file.h"

namespace tsebe {
namespace {

constexpr int kMaxStates = 1000;
constexpr int kMaxSize = 32767;                  // what a binary file can hold
constexpr std::size_t kMaxCopied = 100'000'000;  // numbers; each use of a shared mean or variance is a copy

// A binary file writes a keyword as a colon and its index here. The HTK Book lists them.
constexpr std::array<std::string_view, 31> kBinaryKeywords{
    "<BEGINHMM>", "<USE>",      "<ENDHMM>",  "<NUMMIXES>", "<NUMSTATES>", "<STREAMINFO>", "<VECSIZE>",
    "<NULLD>",    "<POISSOND>", "<GAMMAD>",  "<RELD>",     "<GEND>",      "<DIAGC>",      "<FULLC>",
    "<XFORMC>",   "<STATE>",    "<TMIX>",    "<MIXTURE>",  "<STREAM>",    "<SWEIGHTS>",   "<MEAN>",
    "<VARIANCE>", "<INVCOVAR>", "<XFORM>",   "<GCONST>",   "<DURATION>",  "<INVDIAGC>",   "<TRANSP>",
    "<DPROB>",    "<LLTC>",     "<LLTCOVAR>"};

bool is_parameter_kind(std::string_view keyword) {
  return keyword.starts_with('<') && keyword != "<DISCRETE>" &&
         parse_parameter_kind(keyword.substr(1, keyword.size() - 2));
}

// Keywords, macro signs, names and numbers. Numbers are binary if the keyword before them was.
class Scanner {
 public:
  explicit Scanner(const Path& path)
      : file_(path.string()), bytes_(read_file(path)), rest_(without_byte_order_mark(bytes_)) {}

  // The next keyword in capitals, or macro sign; empty at the end of the file.
  const std::string& peek() {
    if (!symbol_.empty()) return symbol_;
    skip_space();
    if (rest_.empty()) return symbol_;
    binary_ = rest_[0] == ':';
    if (binary_) {
      const std::size_t code = take_bytes(2) & 0xFF;
      symbol_ =
          code < kBinaryKeywords.size() ? kBinaryKeywords[code] : fmt::format("binary keyword {}", code);
      return symbol_;
    }
    const std::size_t size = rest_[0] == '~' ? 2 : rest_[0] == '<' ? rest_.substr(0, 80).find('>') + 1 : 0;
    if (size == 0 || size > rest_.size()) fail("expected a <KEYWORD> or a ~macro, but found " + next_text());
    symbol_ = ascii_capitals(rest_.substr(0, size));
    rest_.remove_prefix(size);
    if (size == 2) symbol_[1] = std::tolower(static_cast<unsigned char>(symbol_[1]));
    return symbol_;
  }

  bool accept(std::string_view symbol) {
    if (peek() != symbol) return false;
    symbol_.clear();
    return true;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) refuse(symbol);
  }

  [[noreturn]] void refuse(std::string_view expected) {
    if (peek().empty()) fail(fmt::format("the file ends where {} should be", expected));
    fail(fmt::format("{} is not supported here: expected {}", htk_escape(peek()), expected));
  }

  std::string name() {
    skip_space();
    const bool quoted = rest_.starts_with('"');
    std::size_t end = quoted;
    while (end < rest_.size() && (quoted ? rest_[end] != '"' : !is_space(rest_[end])))
      end += rest_[end] == '\\' ? 2 : 1;
    if (end + quoted > rest_.size() || end == quoted) fail("expected a name, but found " + next_text());
    const std::string_view text = rest_.substr(quoted, end - quoted);
    rest_.remove_prefix(end + quoted);
    return htk_unescape(text);
  }

  int integer(int least, int most) {
    const int value = binary_ ? take_bytes(2) : text_number<int>();
    if (least == most && value != least) fail(fmt::format("expected {}, but found {}", least, value));
    if (value < least || value > most) fail(fmt::format("{} is not from {} to {}", value, least, most));
    return value;
  }

  float real() {
    const float value = binary_ ? std::bit_cast<float>(take_bytes(4)) : text_number<double>();
    if (!std::isfinite(value)) fail("a number is not finite");
    return value;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    const std::string_view read(bytes_.data(), rest_.data());
    if (read.find('\0') != std::string_view::npos)
      throw Error({file_}, fmt::format("at byte {}: {}", read.size(), cause));
    throw Error({file_, static_cast<int>(std::ranges::count(read, '\n')) + 1}, cause);
  }

 private:
  static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

  void skip_space() {
    while (!rest_.empty() && is_space(rest_[0])) rest_.remove_prefix(1);
  }

  std::string next_text() const {
    if (rest_.empty()) return "the end of the file";
    return htk_escape(rest_.substr(0, std::min<std::size_t>(20, rest_.find_first_of(" \r\n"))));
  }

  std::uint32_t take_bytes(std::size_t count) {
    if (rest_.size() < count) fail("the file is cut short");
    std::uint32_t value = 0;
    for (const unsigned char byte : rest_.substr(0, count)) value = value << 8 | byte;
    rest_.remove_prefix(count);
    return value;
  }

  template <typename Number>
  Number text_number() {
    skip_space();
    if (rest_.starts_with('+')) rest_.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc{}) fail("expected a number, but found " + next_text());
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  std::string file_;
  std::string bytes_;
  std::string_view rest_;
  std::string symbol_;
  bool binary_ = false;
};

template <typename Value>
using Named = std::map<std::string, Value, std::less<>>;

struct Macros {
  Named<std::vector<float>> means;
  Named<std::vector<float>> variances;
  Named<Gaussian> gaussians;
  Named<StateId> states;
  Named<int> transitions;
  std::size_t numbers_copied = 0;
};

class Parser {
 public:
  Parser(const Path& path, Mmf& mmf, Macros& macros)
      : in_(path), file_name_(path.filename().string()), mmf_(mmf), macros_(macros) {}

  void parse() {
    while (!in_.peek().empty()) {
      if (in_.accept("~o"))
        options();
      else if (in_.peek() == "<BEGINHMM>")
        mmf_.models[file_name_] = model();
      else if (!define("~h", mmf_.models, &Parser::model) && !define("~s", macros_.states, &Parser::state) &&
               !define("~t", macros_.transitions, &Parser::transitions) &&
               !define("~m", macros_.gaussians, &Parser::gaussian) &&
               !define("~u", macros_.means, &Parser::mean) &&
               !define("~v", macros_.variances, &Parser::variance))
        in_.refuse("one of the macros ~o ~h ~s ~t ~m ~u ~v");
    }
  }

 private:
  // HTK's tutorial leaves `varFloor1` in two files, so a later file may define a part again.
  template <typename Value>
  bool define(std::string_view sign, Named<Value>& named, Value (Parser::*read)()) {
    if (!in_.accept(sign)) return false;
    const std::string name = in_.name();
    if (sign == "~h" && named.contains(name)) in_.fail(fmt::format("~h \"{}\" is defined twice", name));
    Value value = (this->*read)();
    named[name] = std::move(value);
    return true;
  }

  template <typename Value>
  const Value* use(std::string_view sign, const Named<Value>& named) {
    if (!in_.accept(sign)) return nullptr;
    const std::string name = in_.name();
    const auto macro = named.find(name);
    if (macro == named.end()) in_.fail(fmt::format("{} \"{}\" is not defined before its use", sign, name));
    macros_.numbers_copied += mmf_.dimension * (sign == "~m" ? 2 : sign == "~u" || sign == "~v");
    if (macros_.numbers_copied > kMaxCopied)
      in_.fail(fmt::format("shared means and variances stand for more than the limit of {} million numbers",
                           kMaxCopied / 1'000'000));
    return &macro->second;
  }

  void options() {
    while (true) {
      if (in_.accept("<STREAMINFO>")) {
        if (in_.integer(1, kMaxSize) > 1) in_.fail("<STREAMINFO> with more than one stream is not supported");
        dimension();
      } else if (in_.accept("<VECSIZE>")) {
        dimension();
      } else if (in_.accept("<HMMSETID>")) {
        in_.name();
      } else if (const std::string keyword = in_.peek(); is_parameter_kind(keyword)) {
        mmf_.parameter_kind = keyword.substr(1, keyword.size() - 2);
        in_.expect(keyword);
      } else if (!in_.accept("<NULLD>") && !in_.accept("<DIAGC>")) {
        return;
      }
    }
  }

  int dimension() {
    const int size = in_.integer(1, kMaxSize);
    if (mmf_.dimension > 0 && size != mmf_.dimension)
      in_.fail(fmt::format("a vector of {} values, where others have {}", size, mmf_.dimension));
    return mmf_.dimension = size;
  }

  std::vector<float> vector(std::string_view keyword) {
    in_.expect(keyword);
    std::vector<float> values(dimension());
    for (float& value : values) value = in_.real();
    return values;
  }

  std::vector<float> mean() {
    const auto* shared = use("~u", macros_.means);
    return shared ? *shared : vector("<MEAN>");
  }

  std::vector<float> variance() {
    if (const auto* shared = use("~v", macros_.variances)) return *shared;
    std::vector<float> values = vector("<VARIANCE>");
    if (std::ranges::min(values) <= 0) in_.fail("a variance is not above zero");
    return values;
  }

  Gaussian gaussian() {
    if (const auto* shared = use("~m", macros_.gaussians)) return *shared;
    Gaussian gaussian{1, mean(), variance()};
    if (in_.accept("<GCONST>")) in_.real();
    return gaussian;
  }

  StateId state() {
    if (const auto* shared = use("~s", macros_.states)) return *shared;
    const int size = in_.accept("<NUMMIXES>") ? in_.integer(1, kMaxSize) : 1;
    if (in_.accept("<SWEIGHTS>") && (in_.integer(1, kMaxSize) != 1 || in_.real() != 1))
      in_.fail("<SWEIGHTS> other than a single 1 is not supported");
    if (in_.accept("<STREAM>")) in_.integer(1, 1);
    Mixture mixture;
    while (in_.accept("<MIXTURE>")) {  // HTK leaves out those whose weight has died away
      in_.integer(1, size);
      const float weight = in_.real();
      if (weight < 0) in_.fail("a mixture weight is negative");
      mixture.emplace_back(gaussian()).weight = weight;
    }
    if (mixture.empty()) mixture.push_back(gaussian());
    mmf_.states.push_back(std::move(mixture));
    return mmf_.states.size() - 1;
  }

  int transitions() {
    if (const auto* shared = use("~t", macros_.transitions)) return *shared;
    in_.expect("<TRANSP>");
    const int size = in_.integer(3, kMaxStates);
    Matrix odds(size, size);
    for (int from = 0; from < size; ++from) {
      for (float& value : odds[from]) value = in_.real();
      const float sum = std::reduce(odds[from].begin(), odds[from].end());
      if (from < size - 1 && (std::ranges::min(odds[from]) < 0 || std::abs(sum - 1) > 0.01F))
        in_.fail(fmt::format("row {} of <TRANSP> is not probabilities that add up to 1", from + 1));
    }
    mmf_.transitions.push_back(std::move(odds));
    return mmf_.transitions.size() - 1;
  }

  Hmm model() {
    in_.expect("<BEGINHMM>");
    options();
    in_.expect("<NUMSTATES>");
    const int size = in_.integer(3, kMaxStates);
    options();
    Hmm hmm;
    for (int position = 2; position < size; ++position) {
      in_.expect("<STATE>");
      in_.integer(position, position);
      hmm.states.push_back(state());
    }
    hmm.transitions = transitions();
    if (mmf_.transitions[hmm.transitions].rows() != size) in_.fail("<TRANSP> and <NUMSTATES> differ in size");
    in_.expect("<ENDHMM>");
    return hmm;
  }

  Scanner in_;
  std::string file_name_;
  Mmf& mmf_;
  Macros& macros_;
};

}  // namespace

Mmf read_mmf(std::span<const Path> files) {
  Mmf mmf;
  Macros macros;
  for (const Path& file : files) Parser(file, mmf, macros).parse();
  mmf.variance_floor = macros.variances["varFloor1"];
  return mmf;
}

std::string format_mmf(const Mmf& mmf) {
  std::string text = fmt::format("~o\n<STREAMINFO> 1 {0}\n<VECSIZE> {0}<NULLD><{1}><DIAGC>\n", mmf.dimension,
                                 mmf.parameter_kind);
  const auto row = [](std::span<const float> values) {
    return fmt::format(" {:e}\n", fmt::join(values, " "));
  };
  for (int index = 0; const Matrix& odds : mmf.transitions) {
    text += fmt::format("~t \"T_{}\"\n<TRANSP> {}\n", index++, odds.rows());
    for (int from = 0; from < odds.rows(); ++from) text += row(odds[from]);
  }
  for (int index = 0; const Mixture& mixture : mmf.states) {
    text += fmt::format("~s \"S_{}\"\n<NUMMIXES> {}\n", index++, mixture.size());
    for (int number = 0; const Gaussian& each : mixture)
      text +=
          fmt::format("<MIXTURE> {0} {1:e}\n<MEAN> {2}\n{3}<VARIANCE> {2}\n{4}<GCONST> {5:e}\n", ++number,
                      each.weight, mmf.dimension, row(each.mean), row(each.variance), log_normaliser(each));
  }
  for (const auto& [name, hmm] : mmf.models) {
    text += fmt::format("~h \"{}\"\n<BEGINHMM>\n<NUMSTATES> {}\n", htk_escape(name), hmm.states.size() + 2);
    for (int position = 2; const StateId state : hmm.states)
      text += fmt::format("<STATE> {}\n~s \"S_{}\"\n", position++, state);
    text += fmt::format("~t \"T_{}\"\n<ENDHMM>\n", hmm.transitions);
  }
  return text;
}

}  // namespace tsebe
