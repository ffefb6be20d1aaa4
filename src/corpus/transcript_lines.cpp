// Transcripts with an utterance or a word on each line.
#include <algorithm>
#include <map>
#include <unordered_map>

#include "base/text.h"
#include "corpus/result_formats.h"
#include "corpus/transcript.h"
#include "corpus/transcript_formats.h"

namespace tsebe {
namespace {

constexpr auto kNone = std::string_view::npos;

struct Line {
  std::string_view text;
  int number;
};

// Where the parenthesis opens that closes at the end of the line.
std::size_t trn_id_start(std::string_view line) {
  if (!line.ends_with(')')) return kNone;
  int depth = 0;
  for (std::size_t i = line.size(); i-- > 0;) {
    depth += (line[i] == ')') - (line[i] == '(');
    if (depth == 0) return i;
  }
  return kNone;
}

bool is_trn_line(std::string_view line) {
  const std::size_t start = trn_id_start(trim(line));
  return start != kNone && trim(trim(line).substr(0, start)).find('\t') == kNone;
}

Utterance from_trn_line(std::string_view line, const Place& place) {
  line = trim(line);
  const std::size_t start = trn_id_start(line);
  if (start == kNone) throw Error(place, "a line of a trn file ends with its id in parentheses");
  return transcribed(unescape_field(trim(line.substr(start + 1, line.size() - start - 2))),
                     unescape_field(line.substr(0, start)), place);
}

Utterance from_text_line(std::string_view line, const Place& place) {
  const std::size_t tab = std::min(line.find('\t'), line.size());
  if (tab == line.size() && split_words(line).size() > 1)
    throw Error(place, "expected an id, a tab and the words");
  const std::string_view words = line.substr(std::min(tab + 1, line.size()));
  return transcribed(unescape_field(trim(line.substr(0, tab))),
                     unescape_field(words.substr(0, words.find('\t'))), place);
}

Utterance from_kaldi_line(std::string_view line, const Place& place) {
  const std::string_view id = split_words(line).at(0);
  return transcribed(std::string(id), {id.end(), line.end()}, place);
}

// Lines of detail under a result, and the report that `decode` ends with.
bool is_text_remark(std::string_view line) {
  if (line.find('\t') != kNone) return line.starts_with('\t');
  return line.starts_with("---") || line.starts_with("===") || line.starts_with("SENT:") ||
         line.starts_with("WORD:");
}

bool is_ctm_word(const std::vector<std::string_view>& fields) {
  return fields.size() >= 5 && parse_number<double>(fields[2]) >= 0 && parse_number<double>(fields[3]);
}

// Spoken digits look like times, both in `1 2 3 4 (id)` and in `id<TAB>1 2 3 4`, which has few tabs.
bool is_ctm_line(std::string_view line) {
  const auto tabs = std::ranges::count(line, '\t');
  return (tabs == 0 || tabs > 3) && !is_trn_line(line) && is_ctm_word(split_words(line));
}

bool is_comment(std::string_view line) { return line.starts_with(";;") && line.find('\t') == kNone; }

std::vector<Utterance> from_ctm(const std::vector<Line>& lines, const std::string& file, Detail detail) {
  std::vector<Utterance> utterances;
  std::unordered_map<std::string, std::multimap<double, std::pair<std::string_view, double>>> words_by_id;
  const auto words_of = [&](std::string_view id, int line) -> auto& {
    const auto [found, is_new] = words_by_id.try_emplace(unescape_field(id));
    if (is_new) utterances.push_back({.id = found->first, .place = {file, line}});
    return found->second;
  };
  for (const auto& [line, number] : lines) {
    const auto fields = split_words(line);
    if (is_comment(line)) {
      if (fields.size() == 3 && parse_status(fields[2])) words_of(fields[1], number);
    } else if (is_ctm_word(fields)) {
      words_of(fields[0], number)
          .emplace(*parse_number<double>(fields[2]), std::pair(fields[4], *parse_number<double>(fields[3])));
    } else {
      throw Error({file, number},
                  "a line of a ctm file has an id, a channel, a start, a duration and a word");
    }
  }
  for (Utterance& utterance : utterances) {
    std::string text;
    std::vector<TranscriptWord> timed;
    for (const auto& [start, word] : words_by_id[utterance.id])
      text += timed.emplace_back(TranscriptWord{unescape_field(word.first), "", word.second}).spelling + ' ';
    if (detail == Detail::kWords) timed.clear();
    utterance = transcribed(utterance.id, text, utterance.place, timed);
  }
  return utterances;
}

}  // namespace

// The format is that of most of the first lines, so that one broken line gets its own message.
std::vector<Utterance> from_lines(std::string_view text, const std::string& file, Detail detail) {
  std::vector<Line> lines;
  std::vector<std::string_view> sample;
  for (int number = 0; const std::string_view line : split_lines(text)) {
    ++number;
    if (trim(line).empty()) continue;
    lines.push_back({line, number});
    if (sample.size() < 100 && !is_comment(line) && !is_text_remark(line)) sample.push_back(line);
  }
  const auto most = [&](auto holds) { return 2 * std::ranges::count_if(sample, holds) >= sample.size(); };
  const auto has_tab = [](std::string_view line) { return line.find('\t') != kNone; };
  const auto each_line = [&](auto parse, auto is_passed_over) {
    std::vector<Utterance> utterances;
    for (const auto& [line, number] : lines)
      if (!is_passed_over(line)) utterances.push_back(parse(line, {file, number}));
    return utterances;
  };
  if (Path(file).filename() == "text" && !most(is_json_line) && !most(is_trn_line) && !most(has_tab))
    return each_line(from_kaldi_line, is_comment);
  if (most(is_ctm_line)) return from_ctm(lines, file, detail);
  if (most(is_json_line))
    return each_line([&](auto line, const Place& place) { return from_json_line(line, place, detail); },
                     is_comment);
  if (most(is_trn_line)) return each_line(from_trn_line, is_comment);
  if (most(has_tab)) return each_line(from_text_line, is_text_remark);
  throw Error({file}, R"(not an MLF, a trn or ctm file, a manifest with "text" and "id" or "audio" columns, )"
                      "or results as JSON lines or text");
}

}  // namespace tsebe
