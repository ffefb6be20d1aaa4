#include "scoring/page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "corpus/transcript.h"
#include "scoring/mixing.h"

namespace tsebe {
namespace {

constexpr std::size_t kMatrixRows = 20;

constexpr std::string_view kHead = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1d2430; background: #fff; max-width: 74rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem; overflow-wrap: anywhere } h2 { font-size: 1.05rem; margin: 1.8rem 0 .4rem }
h3 { font-size: .9rem; margin: 0 0 .2rem; overflow-wrap: anywhere } p, small, dt { color: #566070; font-weight: 400 } p { margin: 0 0 .6rem }
dl, main { display: flex; flex-wrap: wrap; gap: 0 2.5rem } dd { margin: 0 0 .5rem; font-size: 1.35rem; font-weight: 600 }
section { max-width: 100%; overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .6rem; text-align: right; border-bottom: 1px solid #dfe3e9; white-space: nowrap } .text { text-align: left }
.matrix td { padding: .2rem .3rem; min-width: 1.3rem; text-align: center; border: 1px solid #dfe3e9 }
.matrix thead th { padding: .3rem 0; vertical-align: bottom; text-align: center } .matrix thead bdi { writing-mode: vertical-rl; rotate: 180deg }
svg { width: 36rem; max-width: 100%; font-size: 13px; text-anchor: middle } svg text { fill: #1d2430 }
article { padding: .5rem 0; border-top: 1px solid #dfe3e9; content-visibility: auto; contain-intrinsic-size: auto 6rem }
article span { display: inline-grid; margin: 2px; padding: 0 .3rem; border-radius: 3px; overflow-wrap: anywhere; vertical-align: top }
.substituted { background: #ffe7a8 } .deleted { background: #ffd0cc } .inserted { background: #cfe4ff }
</style>
)";

std::string escaped(std::string_view text) {
  std::string html;
  for (const char c : escape_field(text))
    html += std::string_view("&<>\"'").find(c) == std::string_view::npos ? std::string(1, c)
                                                                         : fmt::format("&#{};", int{c});
  return html;
}

std::string heading_of(const Figure& figure) {
  std::string name = figure.name;
  std::ranges::replace(name, '_', ' ');
  for (const auto& [rate, capitals] : {std::pair{"wer", "WER %"}, {"cer", "CER %"}, {"mer", "MER %"}})
    if (name.starts_with(rate)) name.replace(0, 3, capitals);
  return escaped(name);
}

std::string section(std::string_view title, std::string_view body) {
  return fmt::format("<section><h2>{}</h2>\n{}</section>\n", title, body);
}

std::string format_table(const FigureTable& table) {
  if (table.rows.empty()) return "";
  const auto style = [](const Figure& figure) { return figure.is_text() ? " class=text" : ""; };
  std::string html = "<table><tr>";
  for (const Figure& figure : table.rows[0])
    html += fmt::format("<th{}>{}", style(figure), heading_of(figure));
  for (const FigureRow& row : table.rows) {
    html += "\n<tr>";
    for (const Figure& figure : row)
      html += fmt::format("<td{}>{}", style(figure), escaped(to_string(figure)));
  }
  return section(table.title, html + "</table>");
}

// A bar for each band, with its interval.
std::string format_chart(const FigureTable& bands) {
  const auto field = [](const FigureRow& row, std::string_view name) -> const Figure& {
    return *std::ranges::find(row, name, &Figure::name);
  };
  const auto rate = [&](const FigureRow& row, std::string_view name) {
    return std::get_if<double>(&field(row, name).value);
  };
  double most = 1;
  for (const FigureRow& row : bands.rows)
    for (const double* value : {rate(row, "wer"), rate(row, "wer_high")})
      most = std::max(most, value ? *value : 0);
  const double power = std::pow(10, std::floor(std::log10(most / 4)));
  const double step = std::ceil(most / 4 / power) * power;
  const auto y = [&](double value) { return 220 - 50 * value / step; };
  std::string svg = R"(<svg viewBox="0 0 560 285" role="img" aria-label="Word error rate in each CMI band">)";
  for (int line = 0; line <= 4; ++line)
    svg += fmt::format(
        R"(<path d="M55 {0:.1f}H555" stroke="#dfe3e9"/><text x="48" y="{0:.1f}" dy="4" text-anchor="end">{1:g}%</text>)",
        y(line * step), line * step);
  for (int x = 105; const FigureRow& row : bands.rows) {
    if (const double* wer = rate(row, "wer"))
      svg += fmt::format(
          R"(<path d="M{0} 220V{1:.1f}h76V220z" fill="#8db4e2"/><text x="{0}" y="{1:.1f}" dx="17" dy="-5">{2:.1f}</text>)",
          x - 38, y(*wer), *wer);
    if (const double* low = rate(row, "wer_low"))
      svg += fmt::format(R"(<path d="M{} {:.1f}h8h-4V{:.1f}h-4h8" fill="none" stroke="#1d2430"/>)", x - 4,
                         y(*low), y(*rate(row, "wer_high")));
    svg += fmt::format(
        R"(<text x="{0}" y="238">{1}</text><text x="{0}" y="255" font-size="11">{2} words</text>)", x,
        to_string(field(row, "band")), to_string(field(row, "words")));
    x += 100;
  }
  return section("Word error against CMI",
                 "<p>Whiskers show 95% bootstrap intervals.</p>" + svg +
                     R"(<text x="305" y="279">Code-mixing index of the utterance</text></svg>)");
}

// By what was said, then by what was heard. An empty label is a gap.
using Confusions = std::map<std::pair<std::string_view, std::string_view>, std::int64_t>;

// The labels in most errors get a row and a column each; the rest share one.
std::string format_matrix(std::string_view title, const Confusions& confusions) {
  std::map<std::string_view, std::int64_t> errors;
  for (const auto& [pair, count] : confusions)
    for (const std::string_view label : {pair.first, pair.second})
      errors[label] += pair.first == pair.second ? 0 : count;
  const bool has_gaps = errors.erase("") > 0;
  if (errors.empty()) return "";
  std::vector<std::string_view> labels;
  labels.reserve(errors.size());
  for (const auto& [label, count] : errors) labels.push_back(label);
  std::ranges::stable_sort(labels, std::greater{}, [&](std::string_view label) { return errors[label]; });
  labels.resize(std::min(labels.size(), kMatrixRows));
  std::ranges::sort(labels);
  std::vector<std::string> names(labels.size());
  std::ranges::transform(labels, names.begin(), escaped);
  if (errors.size() > labels.size()) names.emplace_back("<i>others</i>");
  if (has_gaps) names.emplace_back("<i>nothing</i>");
  const auto place = [&](std::string_view label) -> std::size_t {
    return label.empty() ? names.size() - 1 : std::ranges::find(labels, label) - labels.begin();
  };
  std::vector cells(names.size(), std::vector<std::int64_t>(names.size()));
  for (const auto& [pair, count] : confusions) cells[place(pair.first)][place(pair.second)] += count;

  std::string html = "<p>Rows were said, and columns heard.</p><table class=matrix><thead><tr><th>";
  for (const std::string& name : names) html += fmt::format("<th><bdi>{}</bdi>", name);
  html += "<tbody>";
  for (std::size_t row = 0; row < names.size(); ++row) {
    html += "\n<tr><th>" + names[row];
    for (std::size_t column = 0; const std::int64_t count : cells[row]) {
      const char* colour = row != column++ ? "230 80 60" : row < labels.size() ? "60 160 110" : "140 140 140";
      html += count == 0 ? "<td>"
                         : fmt::format("<td style='background: rgb({} / {:.2f})'>{}", colour,
                                       0.1 + 0.5 * count / std::ranges::max(cells[row]), count);
    }
  }
  return section(title, html + "</table>");
}

std::string format_matrices(std::span<const AlignedUtterance> utterances) {
  Confusions words;
  Confusions languages;
  for (const AlignedUtterance& utterance : utterances) {
    for (const WordPair& word : utterance.words) {
      ++words[{word.said_key, word.heard_key}];
      if (word.said && word.heard && !word.said->language.empty() && !word.heard->language.empty())
        ++languages[{word.said->language, word.heard->language}];
    }
  }
  return format_matrix("Confusion matrix of words", words) +
         format_matrix("Confusion matrix of languages", languages);
}

std::string format_alignment(const AlignedUtterance& utterance) {
  constexpr auto kClasses = std::to_array<std::string_view>({"right", "substituted", "deleted", "inserted"});
  const auto show = [](const TranscriptWord* word) {
    return word ? fmt::format("<bdi>{} <small>{}</small></bdi>", escaped(word->spelling),
                              escaped(word->language))
                : "<bdi>–</bdi>";
  };
  const std::string& speaker = utterance.reference->speaker;
  std::string html = fmt::format(
      "<article><h3>{} <small>{}{}errors {} / {} · CMI {:.1f}</small></h3>", escaped(utterance.reference->id),
      escaped(speaker), speaker.empty() ? "" : " · ", utterance.tally.errors(), utterance.tally.words(),
      code_mixing_index(utterance.languages(&WordPair::said)));
  for (const WordPair& word : utterance.words)
    html += fmt::format("<span class={}>{}{}</span>", kClasses[static_cast<int>(word.edit)], show(word.said),
                        show(word.heard));
  return html + "</article>\n";
}

}  // namespace

std::string format_page(std::string_view title, const Figures& figures,
                        std::span<const AlignedUtterance> utterances) {
  std::string html = fmt::format("{0}<title>{1}</title>\n<h1>{1}</h1>\n<dl>", kHead, escaped(title));
  for (const Figure& figure : figures.summary)
    html += fmt::format("<div><dt>{}<dd>{}</div>", heading_of(figure), escaped(to_string(figure)));
  html += "</dl>\n<main>" + format_chart(*std::ranges::find(figures.tables, "by_cmi", &FigureTable::name));
  for (const FigureTable& table : figures.tables) html += format_table(table);
  html += format_matrices(utterances) + "</main>\n<h2>Wrong utterances</h2>\n";
  std::vector<const AlignedUtterance*> wrong;
  for (const AlignedUtterance& utterance : utterances)
    if (utterance.tally.errors() > 0) wrong.push_back(&utterance);
  std::ranges::stable_sort(wrong, std::greater{},
                           [](const AlignedUtterance* each) { return each->tally.errors(); });
  html += fmt::format(
      "<p>{} of {}, with the most errors first. What was said stands above what was heard: "
      "<span class=substituted>substituted</span>, <span class=deleted>deleted</span> or "
      "<span class=inserted>inserted</span>.</p>\n",
      wrong.size(), utterances.size());
  for (const AlignedUtterance* utterance : wrong) html += format_alignment(*utterance);
  return html + "</html>\n";
}

}  // namespace tsebe
