#include "training/alignment.h"

#include <algorithm>

#include "model/acoustics.h"

namespace tsebe {
namespace {

constexpr float kBeam = 120;

// Times the corpus's median. Right transcripts seldom reach 3, and another utterance's seldom stays
// under 3.5.
constexpr double kMostMisfit = 3.2;

SearchGraph graph_of(const Example& example, const PhoneStrings& strings, const Model& model) {
  return transcript_graph(example, strings, model.hmms, {.pause = model.search.graph.pause});
}

// How far the aligned states fall short of the best state at each frame, for each frame at which either is
// speech.
double misfit(const Alignment& alignment, const Model& model, StateScorer& scorer) {
  const std::vector<StateId> aligned = states_of(alignment, model.hmms);
  const std::vector<StateId> silent = model.hmms.find({.centre = model.search.graph.pause}).states;
  const auto is_speech = [&](StateId state) { return std::ranges::find(silent, state) == silent.end(); };
  double shortfall = 0;
  int frames = 20;  // so that a few odd frames in a short utterance count for little
  for (int first = 0; first < aligned.size(); first += kBlockFrames) {
    const int count = scorer.load(first);
    const Lanes best = scorer.best();
    for (int lane = 0; lane < count; ++lane) {
      const float gap = best[lane] - scorer[aligned[first + lane]][lane];
      shortfall += gap;
      frames += is_speech(aligned[first + lane]) || std::ranges::none_of(silent, [&](StateId state) {
                  return scorer[state][lane] == best[lane];
                });
    }
  }
  return shortfall / frames;
}

double median(std::vector<double> values) {
  std::ranges::nth_element(values, values.begin() + values.size() / 2);
  return values[values.size() / 2];
}

void leave_out(TrainingSet& set, std::vector<Alignment>& alignments, const std::string& reason,
               const std::function<bool(std::size_t)>& unusable) {
  std::vector<std::string> reasons(alignments.size());
  std::vector<Alignment> kept;
  for (std::size_t i = 0; i < alignments.size(); ++i) {
    if (unusable(i))
      reasons[i] = reason;
    else
      kept.push_back(std::move(alignments[i]));
  }
  set.leave_out(reasons, LeftOut::kUnfit);
  alignments = std::move(kept);
}

}  // namespace

SearchGraph transcript_graph(const Example& example, const PhoneStrings& strings, const HmmSet& hmms,
                             const GraphOptions& options) {
  PhoneStrings own;
  own.reserve(example.words.size());
  for (const int word : example.words) own.push_back(strings[word]);
  return {sentence_network(std::vector<Word>(own.size())), own, hmms, options};
}

CorpusExpectations expect(const TrainingSet& set, const PhoneStrings& strings, const Model& model,
                          Progress& progress, Selection selection) {
  const Acoustics acoustics(model);
  std::vector<std::optional<Expectations>> each(set.examples.size());
  progress.pass(each.size(), [&](std::size_t i) {
    if (i % selection.step != selection.first) return;
    const SearchGraph graph = graph_of(set.examples[i], strings, model);
    const auto scorer = acoustics.scorer(set.examples[i].frames);
    each[i] = with_wider_beams(
        kBeam, [&](float beam) { return forward_backward(graph, model.hmms, *scorer, {beam}); });
  });
  CorpusExpectations all{std::vector<Observations>(state_count(model))};
  for (std::size_t i = 0; i < each.size(); ++i) {
    if (!each[i]) continue;
    for (const auto [state, frame, weight] : each[i]->occupancies)
      all.states[state].push_back({set.examples[i].frames[frame].data(), weight});
    all.transitions.insert(all.transitions.end(), each[i]->transitions.begin(), each[i]->transitions.end());
    each[i].reset();
  }
  return all;
}

std::vector<Alignment> realign(TrainingSet& set, const PhoneStrings& strings, const Model& model,
                               Progress& progress) {
  const Acoustics acoustics(model);
  std::vector<Alignment> alignments(set.examples.size());

  progress.pass(alignments.size(), [&](std::size_t i) {
    const SearchGraph graph = graph_of(set.examples[i], strings, model);
    const auto scorer = acoustics.scorer(set.examples[i].frames);
    if (const std::optional<GraphPath> path = best_path(graph, *scorer, kBeam))
      alignments[i] = segment(graph, *path);
  });
  leave_out(set, alignments, "its text is too long for its recording, or does not match it",
            [&](std::size_t i) { return alignments[i].empty(); });
  return alignments;
}

void leave_out_misfits(TrainingSet& set, std::vector<Alignment>& alignments, const Model& model) {
  const Acoustics acoustics(model);
  std::vector<double> misfits(alignments.size());
  parallel_for(misfits.size(), [&](std::size_t i) {
    misfits[i] = misfit(alignments[i], model, *acoustics.scorer(set.examples[i].frames));
  });
  const double most = kMostMisfit * median(misfits);
  leave_out(set, alignments, "its text does not seem to be what was said",
            [&](std::size_t i) { return misfits[i] > most; });
}

void for_each_triphone(const Alignment& alignment,
                       const std::function<void(Triphone, const PhoneSegment&)>& visit) {
  std::vector<const PhoneSegment*> phones;
  for (const WordSegment& word : alignment)
    for (const PhoneSegment& phone : word.phones) phones.push_back(&phone);
  for (std::size_t i = 0; i < phones.size(); ++i)
    visit({i > 0 ? phones[i - 1]->phone : kNoPhone, phones[i]->phone,
           i + 1 < phones.size() ? phones[i + 1]->phone : kNoPhone},
          *phones[i]);
}

std::vector<StateId> states_of(const Alignment& alignment, const HmmSet& hmms) {
  std::vector<StateId> states;
  for_each_triphone(alignment, [&](Triphone triphone, const PhoneSegment& phone) {
    const Hmm hmm = hmms.find(triphone);
    for (const int position : phone.positions) states.push_back(hmm.states[position - 1]);
  });
  return states;
}

}  // namespace tsebe
