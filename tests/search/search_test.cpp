// The search against a plain one, which lists every sentence, pronunciation and pause and scores each by
// itself.
#include <boost/test/unit_test.hpp>
#include <cmath>
#include <map>
#include <random>
#include <ranges>

#include "grammar/load.h"
#include "search/alternatives.h"
#include "search/decoder.h"
#include "search/sound_alikes.h"
#include "support/support.h"

using namespace tsebe;

namespace {

constexpr int kPhones = 5;
constexpr int kStates = 12;
constexpr PhoneId kTee = 1;  // transparent, and can be skipped
constexpr double kNever = -1e30;

using Sentence = std::vector<int>;

class TableScorer : public StateScorer {
 public:
  explicit TableScorer(const Matrix& scores)
      : StateScorer(kStates), visible(scores.rows()), scores_(scores) {}
  int frame_count() const override { return visible; }
  int visible;

 private:
  void prepare(int first_frame, int count) override {
    std::tie(first_, count_) = std::pair(first_frame, count);
  }
  void compute(StateId state, Lanes& scores) override {
    for (int i = 0; i < count_; ++i) scores[i] = scores_[first_ + i][state];
  }

  const Matrix& scores_;
  int first_ = 0;
  int count_ = 0;
};

struct Problem {
  Problem(int seed, int frames) : random(seed), scores(frames, kStates) {
    constexpr std::array kGrammars{"( < a | b | c > )", "( [ a ] { b c | d } [ a ] )",
                                   "( a ( b | c [ d ] ) | d d | b )", "( { [ a ] [ b ] } c )"};
    words = parse_grammar(kGrammars[seed % kGrammars.size()], "test");
    for (WordNetwork::Arc& arc : words.arcs) arc.log_weight = -uniform(2);
    options = {1 + uniform(1), uniform(4) - 1, seed % 3 ? 0 : kNoPhone, uniform(2) - 1};
    hmms.cross_word = seed % 5 != 0;
    for (PhoneId phone = 0; phone < kPhones; ++phone) add_phone(phone);
    strings.resize(words.words.size());
    for (std::vector<PhoneString>& ways : strings)
      for (int count = 1 + random() % 2; count > 0; --count) {
        PhoneString& way = ways.emplace_back(PhoneString{{}, -uniform(1)});
        for (int size = 1 + random() % 2; size > 0; --size)
          way.phones.push_back(2 + random() % (kPhones - 2));
        if (random() % 4 == 0) way.phones.push_back(kTee);
      }
    for (float& score : scores.values()) score = -uniform(8);
  }

  float uniform(float most) { return most * (1 + random() % 1000) / 1000; }

  // One to three states, with skips and steps back now and then, and trees that ask about both neighbours.
  void add_phone(PhoneId phone) {
    const int size = phone == kTee ? 1 : 2 + random() % 2;
    Matrix& odds = hmms.transitions.emplace_back(size + 2, size + 2);
    for (int from = 0; from <= size; ++from)
      for (int to = 1; to <= size + 1; ++to)
        if (to == from + 1 || (to == from && random() % 8) || (from > 0 && random() % 8 == 0) ||
            phone == kTee)
          odds[from][to] = uniform(1);
    hmms.phones.push_back({"", phone, {}, phone == kTee});
    for (int state = 0; state < size; ++state) hmms.phones.back().trees.push_back(add_tree(2));
  }

  int add_tree(int depth) {
    const int root = hmms.add_leaf(random() % kStates);
    if (depth == 0 || random() % 3 == 0) return root;
    const int question = hmms.classes.size();
    hmms.classes.emplace_back();
    for (PhoneId phone = kNoPhone; phone < kPhones; ++phone)
      if (random() % 2) hmms.classes.back().push_back(phone);
    const TreeNode node{random() % 2 ? TreeNode::Asks::kLeft : TreeNode::Asks::kRight, question,
                        add_tree(depth - 1), add_tree(depth - 1)};
    hmms.nodes[root] = node;
    return root;
  }

  SearchGraph graph(float lookahead = 0) const { return {words, strings, hmms, options, lookahead}; }

  std::mt19937 random;
  Matrix scores;
  WordNetwork words;
  PhoneStrings strings;
  HmmSet hmms;
  GraphOptions options;
};

// `phones` has kNoPhone wherever contexts stop.
std::vector<Hmm> hmms_of(const Problem& problem, const std::vector<PhoneId>& phones) {
  const auto neighbour = [&](int at, int step) {
    do at += step;
    while (at >= 0 && at < phones.size() && phones[at] == kTee);
    return at >= 0 && at < phones.size() ? phones[at] : kNoPhone;
  };
  std::vector<Hmm> hmms;
  for (int i = 0; i < phones.size(); ++i) {
    if (phones[i] == kTee)
      hmms.push_back(problem.hmms.find({.centre = kTee}));
    else if (phones[i] != kNoPhone)
      hmms.push_back(problem.hmms.find({neighbour(i, -1), phones[i], neighbour(i, 1)}));
  }
  return hmms;
}

// The textbook recursion, one HMM after another.
double plain_viterbi(const Problem& problem, const std::vector<PhoneId>& phones) {
  const int frames = problem.scores.rows();
  std::vector<double> entering(frames + 1, kNever);
  entering[0] = 0;
  for (const Hmm& hmm : hmms_of(problem, phones)) {
    const Matrix& odds = problem.hmms.transitions[hmm.transitions];
    const int exit = odds.rows() - 1;
    std::vector<double> now(exit, kNever);
    for (int t = 0; t <= frames; ++t) {
      now[0] = entering[t];
      std::vector<double> next(exit + 1, kNever);
      for (int from = 0; from < exit; ++from)
        for (int to = 1; to <= exit; ++to)
          if (odds[from][to] > 0) next[to] = std::max(next[to], now[from] + std::log(odds[from][to]));
      entering[t] = next[exit];
      for (int state = 1; state < exit && t < frames; ++state)
        now[state] = next[state] + problem.scores[t][hmm.states[state - 1]];
    }
  }
  return entering[frames];
}

struct Partial {
  Sentence sentence;
  std::vector<PhoneId> phones;
  double score = 0;
  int least_frames = 0;
};

void list_all(const Problem& problem, int node, bool may_pause, const Partial& so_far,
              std::map<Sentence, double>& best) {
  if (so_far.least_frames > problem.scores.rows()) return;
  const GraphOptions& options = problem.options;
  if (may_pause && options.pause != kNoPhone) {
    Partial next = so_far;
    next.phones.push_back(options.pause);
    next.score += options.grammar_scale * options.pause_log_odds;
    ++next.least_frames;
    list_all(problem, node, false, next, best);
  }
  if (node == problem.words.end)
    if (const double score = so_far.score + plain_viterbi(problem, so_far.phones); score > kNever / 2)
      best[so_far.sentence] = std::max(best.try_emplace(so_far.sentence, kNever).first->second, score);
  for (const WordNetwork::Arc& arc : problem.words.arcs) {
    if (arc.from != node) continue;
    Partial next = so_far;
    next.score += options.grammar_scale * arc.log_weight;
    if (arc.word == WordNetwork::kNoWord) {
      list_all(problem, arc.to, false, next, best);
      continue;
    }
    next.sentence.push_back(arc.word);
    for (const PhoneString& way : problem.strings[arc.word]) {
      Partial said = next;
      said.phones.insert(said.phones.end(), way.phones.begin(), way.phones.end());
      if (!problem.hmms.cross_word) said.phones.push_back(kNoPhone);
      said.score += options.grammar_scale * way.log_probability - options.word_penalty;
      said.least_frames += way.phones.size() - (way.phones.back() == kTee);
      list_all(problem, arc.to, true, said, best);
    }
  }
}

// How far the score of the segments, frame by frame, falls short of the best for their phones.
double shortfall(const Problem& problem, const std::vector<WordSegment>& words) {
  std::vector<PhoneId> phones;
  for (const WordSegment& word : words) {
    for (const PhoneSegment& phone : word.phones) phones.push_back(phone.phone);
    if (word.word_arc != WordSegment::kPause && !problem.hmms.cross_word) phones.push_back(kNoPhone);
  }
  const std::vector<Hmm> hmms = hmms_of(problem, phones);
  double score = 0;
  auto hmm = hmms.begin();
  for (const WordSegment& word : words)
    for (const PhoneSegment& phone : word.phones) {
      const Matrix& odds = problem.hmms.transitions[hmm->transitions];
      int from = 0;
      for (int t = phone.first_frame; const int to : phone.positions)
        score += std::log(odds[std::exchange(from, to)][to]) + problem.scores[t++][hmm->states[to - 1]];
      score += std::log(odds[from].back());
      ++hmm;
    }
  return score - plain_viterbi(problem, phones);
}

// A list of names of two words, drawn from a few dozen that often begin, end or sound alike.
Problem directory(int seed, int frames, int names) {
  Problem problem(seed, frames);
  std::string grammar = "( w0 w1";
  while (--names > 0)
    grammar += " | w" + std::to_string(problem.random() % 60) + " w" + std::to_string(problem.random() % 60);
  problem.words = parse_grammar(grammar + " )", "names");
  for (WordNetwork::Arc& arc : problem.words.arcs) arc.log_weight = -problem.uniform(2);
  problem.strings.assign(problem.words.words.size(), {{}});
  for (std::vector<PhoneString>& ways : problem.strings)
    for (int size = 1 + problem.random() % 4; size > 0; --size)
      ways[0].phones.push_back(2 + problem.random() % (kPhones - 2));
  return problem;
}

std::vector<int> word_keys(const Problem& problem) {
  std::vector<int> keys(problem.words.arcs.size());
  std::ranges::transform(problem.words.arcs, keys.begin(), &WordNetwork::Arc::word);
  return keys;
}

Sentence sentence_of(const Problem& problem, const std::vector<WordSegment>& words) {
  Sentence sentence;
  for (const WordSegment& word : words)
    if (word.word_arc != WordSegment::kPause) sentence.push_back(problem.words.arcs[word.word_arc].word);
  return sentence;
}

}  // namespace

BOOST_AUTO_TEST_CASE(unpruned_search_and_its_alternatives_equal_the_plain_viterbi) {
  constexpr int kCount = 4;
  constexpr double kTolerance = 0.01;
  int sentences_compared = 0;
  for (int seed = 0; seed < 300; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      const Problem problem(seed, 3 + seed % 7 / 2);
      std::map<Sentence, double> truth;
      list_all(problem, problem.words.start, true, {}, truth);
      std::vector<double> ranked;
      ranked.reserve(truth.size());
      for (const auto& [sentence, score] : truth) ranked.push_back(score);
      std::ranges::sort(ranked, std::greater());

      const int lookahead = seed % 11 / 4;
      SearchGraph graph = problem.graph(lookahead);
      if (seed % 13 > 4) graph.pay_early();
      Viterbi search(graph, Viterbi::kKeepAll);
      TableScorer scorer(problem.scores);
      search.begin(kNoPruning);
      search.advance(scorer);
      const std::vector<GraphPath> paths =
          best_paths(search, ArrivingArcs(graph), kCount, word_keys(problem));
      BOOST_TEST_REQUIRE(paths.size() == std::min<std::size_t>(kCount, truth.size()));
      if (!paths.empty()) BOOST_TEST(paths[0].nodes == search.path()->nodes);
      for (std::size_t i = 0; i < paths.size(); ++i, ++sentences_compared) {
        const std::vector<WordSegment> words = segment(graph, paths[i]);
        BOOST_TEST(std::abs(paths[i].log_score - ranked[i]) < kTolerance);
        BOOST_TEST(std::abs(truth.at(sentence_of(problem, words)) - ranked[i]) < kTolerance);
        BOOST_TEST(std::abs(shortfall(problem, words)) < kTolerance);
      }
    }
  BOOST_TEST(sentences_compared > 600);
}

BOOST_AUTO_TEST_CASE(a_words_best_link_loses_what_the_best_sentence_with_that_word_does) {
  constexpr float kBeam = 12;
  int words_compared = 0;
  for (int seed = 0; seed < 300; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      const Problem problem(seed, 3 + seed % 7 / 2);
      const SearchGraph graph = problem.graph();
      Viterbi search(graph, Viterbi::kKeepAll);
      TableScorer scorer(problem.scores);
      search.begin(kNoPruning);
      search.advance(scorer);
      if (!search.path()) continue;
      std::vector<double> found(problem.words.words.size(), kBeam);
      std::vector<double> truth = found;
      for (const Link& link : find_links(search, ArrivingArcs(graph), kBeam))
        if (link.word_arc != WordSegment::kPause) {
          double& least = found[problem.words.arcs[link.word_arc].word];
          least = std::min<double>(least, link.loss);
        }
      std::map<Sentence, double> sentences;
      list_all(problem, problem.words.start, true, {}, sentences);
      for (const auto& [sentence, score] : sentences)
        for (const int word : sentence) truth[word] = std::min(truth[word], search.path()->log_score - score);
      for (std::size_t word = 0; word < truth.size(); ++word) {
        BOOST_TEST(std::abs(found[word] - truth[word]) < 0.01);
        words_compared += truth[word] > 0.01 && truth[word] < kBeam;
      }
    }
  BOOST_TEST(words_compared > 200);
}

BOOST_AUTO_TEST_CASE(a_directory_is_searched_exactly_and_yields_every_name_that_sounds_the_same) {
  int hashed = 0;
  int alikes_compared = 0;
  for (int seed = 1; seed < 13; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      const Problem problem = directory(seed, 14, 1500);
      std::map<Sentence, double> truth;
      list_all(problem, problem.words.start, true, {}, truth);
      const SearchGraph graph = problem.graph(2);
      hashed += graph.node_count() > 4096;  // so that the table collides and grows
      TableScorer scorer(problem.scores);
      Viterbi search(graph, 0, 0);
      search.begin(kNoPruning);
      search.advance(scorer);
      const GraphPath path = search.path().value();
      BOOST_TEST(path.nodes == best_path(graph, scorer, kNoPruning)->nodes);
      const Sentence best = sentence_of(problem, segment(graph, path));
      const double most = std::ranges::max(std::views::values(truth));
      BOOST_TEST(std::abs(path.log_score - most) < 0.01);
      BOOST_TEST(std::abs(truth.at(best) - most) < 0.01);

      std::map<Sentence, double> found;
      for (const GraphPath& alike : sound_alikes(graph, path, word_keys(problem)))
        found[sentence_of(problem, segment(graph, alike))] = alike.log_score;
      BOOST_TEST(!found.contains(best));
      for (const auto& [sentence, score] : found) BOOST_TEST(score < truth.at(sentence) + 0.01);
      const auto sound = [&](int word) { return problem.strings[word][0].phones; };
      for (const auto& [sentence, score] : truth)
        if (sentence != best && std::ranges::equal(sentence, best, {}, sound, sound)) {
          BOOST_TEST(std::abs(found.at(sentence) - score) < 0.01);
          ++alikes_compared;
        }
    }
  BOOST_TEST(hashed > 3);
  BOOST_TEST(alikes_compared > 10);
}

BOOST_AUTO_TEST_CASE(of_millions_of_sentences_that_sound_alike_the_likeliest_are_found) {
  constexpr int kValues = 1000;
  Problem problem(4, 40);
  std::string word = "a%0";
  for (int i = 1; i < kValues; ++i) word += " | a%" + std::to_string(i);
  problem.words = parse_grammar("$a = " + word + "; ( $a $a $a )", "test");
  problem.strings.assign(problem.words.words.size(), {{{2, 3}}});
  problem.options.grammar_scale = 1;
  for (WordNetwork::Arc& arc : problem.words.arcs)
    if (arc.word != WordNetwork::kNoWord) arc.log_weight = -std::stoi(*problem.words.words[arc.word].value);
  const SearchGraph graph = problem.graph();
  TableScorer scorer(problem.scores);
  const GraphPath path = best_path(graph, scorer, kNoPruning).value();
  const std::vector<GraphPath> alikes = sound_alikes(graph, path, word_keys(problem));

  std::vector<int> sums;  // of three values
  for (int i = 1; i < 1000; ++i) sums.push_back(i / 100 + i / 10 % 10 + i % 10);
  std::ranges::sort(sums);
  BOOST_TEST_REQUIRE(alikes.size() == kMaxSoundAlikes - 1);
  for (int i = 0; i < alikes.size(); ++i)
    BOOST_TEST(std::lround(path.log_score - alikes[i].log_score) == sums[i]);
}

BOOST_AUTO_TEST_CASE(a_limit_on_the_states_in_play_keeps_the_best_of_them) {
  const Problem problem = directory(1, 30, 1500);
  const SearchGraph graph = problem.graph(2);
  TableScorer scorer(problem.scores);
  const auto search = [&](int max_states) {
    Viterbi viterbi(graph, Viterbi::kKeepAll);
    viterbi.begin(60, max_states);
    viterbi.advance(scorer);
    return std::pair(viterbi.tokens().size(), viterbi.leading_path().log_score);
  };
  const auto [all_tokens, best] = search(graph.node_count());
  const auto [tokens, score] = search(200);
  BOOST_TEST(tokens < all_tokens / 5);
  BOOST_TEST(score == best);
}

BOOST_AUTO_TEST_CASE(paying_early_leaves_fewer_tokens_within_a_beam) {
  Problem problem(4, 300);
  problem.options.word_penalty = 10;
  SearchGraph graph = problem.graph();
  TableScorer scorer(problem.scores);
  const auto tokens = [&] {
    Viterbi search(graph, Viterbi::kKeepAll);
    search.begin(25);
    search.advance(scorer);
    return search.tokens().size();
  };
  const std::size_t before = tokens();
  graph.pay_early();
  BOOST_TEST(tokens() < before);
}

BOOST_AUTO_TEST_CASE(a_harder_search_finds_names_that_the_first_pruned) {
  int rescued = 0;
  for (int seed = 0; seed < 10; ++seed) {
    const Problem problem = directory(seed, 30, 200);
    const std::vector<int> keys = word_keys(problem);
    const Decoder decoder(problem.graph(2), {.beam = 500,
                                             .state_count = kStates,
                                             .rival_beam = 8,
                                             .meanings = keys,
                                             .keys = keys,
                                             .max_states = 8,
                                             .harder_tokens = 300'000});
    TableScorer scorer(problem.scores);
    const auto heard = [&](std::optional<Pruning> pruning) {
      return sentence_of(problem, decoder.decode(scorer, 1, true, pruning).leading);
    };
    const Sentence best = heard(Pruning{kNoPruning, Viterbi::kAnyStates});
    BOOST_TEST(heard(decoder.harder_pruning(30).value()) == best);
    rescued += heard({}) != best;
  }
  BOOST_TEST(rescued > 2);
}

BOOST_AUTO_TEST_CASE(any_score_has_a_cost_that_cannot_overflow) {
  BOOST_TEST(to_cost(-2) == 2 * kCostsPerNat);
  for (const float score : {-1e9F, -INFINITY, NAN}) BOOST_TEST(to_cost(score) == kMaxLoss * kCostsPerNat);
  for (const float score : {1e9F, INFINITY}) BOOST_TEST(to_cost(score) == -kMaxLoss * kCostsPerNat);
}

BOOST_AUTO_TEST_CASE(a_rival_differs_in_meaning_or_in_count_but_not_in_its_boundaries) {
  const std::vector<int> meanings{0, 0, 1, -1};
  const std::vector<WordSegment> path{{0, 0, 0, 20}, {0, 0, 20, 40}, {WordSegment::kPause, 0, 40, 60}};
  const auto margins = [&](const Link& link) {
    Evidence evidence{.words = {{}, {}}};
    measure_margins({std::span(&link, 1), 9, meanings}, path, 0, evidence);
    return std::vector{evidence.words[0].margin, evidence.words[1].margin, evidence.margin};
  };
  BOOST_TEST(margins({0, 3, 26, 1}) == (std::vector<float>{9, 9, 9}));   // moved
  BOOST_TEST(margins({1, 0, 20, 1}) == (std::vector<float>{9, 9, 9}));   // means the same
  BOOST_TEST(margins({3, 45, 55, 1}) == (std::vector<float>{9, 9, 9}));  // means nothing
  BOOST_TEST(margins({2, 20, 40, 1}) == (std::vector<float>{9, 1, 9}));
  BOOST_TEST(margins({0, 0, 40, 1}) == (std::vector<float>{1, 1, 9}));
  BOOST_TEST(margins({WordSegment::kPause, 10, 11, 1}) == (std::vector<float>{1, 9, 9}));
  BOOST_TEST(margins({2, 45, 55, 1}) == (std::vector<float>{9, 9, 1}));
}

BOOST_AUTO_TEST_CASE(a_search_too_large_to_keep_finds_the_same_words_and_the_same_fit) {
  const Problem problem(4, 100'000);
  const std::vector<int> meanings(problem.words.arcs.size());
  const Decoder decoder(problem.graph(), {kNoPruning, kStates, 8, {0}, meanings, meanings});
  TableScorer scorer(problem.scores);
  const Candidate found = decoder.decode(scorer, 1).candidates.at(0);

  const SearchGraph graph = problem.graph();
  const GraphPath path = best_path(graph, scorer, kNoPruning).value();
  const std::vector<WordSegment> words = segment(graph, path);
  const Evidence plain = measure_fit(graph, path, words, std::array{0}, scorer);
  BOOST_TEST(sentence_of(problem, found.segments) == sentence_of(problem, words));
  BOOST_TEST(
      std::ranges::equal(found.evidence.words, plain.words, {}, &WordEvidence::gap, &WordEvidence::gap));
  BOOST_TEST(
      std::ranges::all_of(found.evidence.words, [](const WordEvidence& word) { return word.margin == 4; }));
}

BOOST_AUTO_TEST_CASE(chunks_and_garbage_collection_change_no_path) {
  for (int seed = 0; seed < 40; seed += 4) {
    Problem problem(seed, 3000);
    const SearchGraph graph = problem.graph();
    TableScorer scorer(problem.scores);
    Viterbi whole(graph, Viterbi::kKeepAll);
    whole.begin(30);
    whole.advance(scorer);

    // Half of them begin by keeping all, and half hash their offers.
    Viterbi chunked(graph, seed % 8 ? whole.tokens().size() / 2 : 0, seed < 20 ? 0 : graph.node_count());
    chunked.begin(30);
    for (scorer.visible = 0; scorer.visible < problem.scores.rows(); chunked.advance(scorer))
      scorer.visible = std::min<int>(scorer.visible + problem.random() % 70, problem.scores.rows());
    BOOST_TEST_REQUIRE(whole.path().has_value());
    BOOST_TEST(chunked.path()->nodes == whole.path()->nodes);
    BOOST_TEST(chunked.path()->log_score == whole.path()->log_score);
    BOOST_TEST(chunked.tokens().size() < whole.tokens().size());
    BOOST_TEST((whole.kept_all() && !chunked.kept_all()));
  }
}

BOOST_AUTO_TEST_CASE(reported_a_beam_too_narrow_to_reach_the_end_is_widened) {
  int rescued = 0;
  for (int seed = 2; seed < 200; seed += 4) {
    const Problem problem(seed, 12);
    const SearchGraph graph = problem.graph();
    TableScorer scorer(problem.scores);
    Viterbi narrow(graph);
    narrow.begin(2);
    narrow.advance(scorer);
    if (narrow.path() || !best_path(graph, scorer, kNoPruning)) continue;
    BOOST_TEST(best_path(graph, scorer, 2).has_value());
    ++rescued;
  }
  BOOST_TEST(rescued > 10);
}

BOOST_AUTO_TEST_CASE(a_graph_past_its_limit_is_refused) {
  Problem problem(1, 1);
  for (const int limit : {1, 40}) {  // the first by its phones alone
    problem.options.max_states = limit;
    BOOST_TEST(test::contains(test::error_of([&] { problem.graph(); }),
                              "test: the grammar needs more than the limit"));
  }
}

BOOST_AUTO_TEST_CASE(a_loop_that_needs_no_sound_is_refused) {
  Problem problem(0, 1);
  problem.strings[0] = {{{kTee}}};
  BOOST_TEST(test::contains(test::error_of([&] { problem.graph(); }), "without any sound"));
}
