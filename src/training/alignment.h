// Passes over the training set that match each transcript to its frames.
#pragma once

#include <vector>

#include "model/model.h"
#include "search/segments.h"
#include "training/estimation.h"
#include "training/progress.h"
#include "training/training_set.h"

namespace tsebe {

/// Every way to say the example's words.
SearchGraph transcript_graph(const Example& example, const PhoneStrings& strings, const HmmSet& hmms,
                             const GraphOptions& options);

/// What embedded re-estimation needs, in the order of the examples whatever the number of threads.
struct CorpusExpectations {
  std::vector<Observations> states;
  std::vector<TransitionCount> transitions;
};

/// Every `step`th example, from `first`.
struct Selection {
  std::size_t first = 0;
  std::size_t step = 1;
};

/// Sums over all paths, pronunciations and pauses. An example that no path fits adds nothing.
CorpusExpectations expect(const TrainingSet& set, const PhoneStrings& strings, const Model& model,
                          Progress& progress, Selection selection = {});

/// Its word on arc i is the example's word i.
using Alignment = std::vector<WordSegment>;

/// The best path of each example, which picks its pronunciations. An example that no path fits is left out of
/// the set.
std::vector<Alignment> realign(TrainingSet& set, const PhoneStrings& strings, const Model& model,
                               Progress& progress);

/// Leaves out of both the examples whose text fits far worse than is usual in this corpus. It scores every
/// state at every frame, so give it a small model.
void leave_out_misfits(TrainingSet& set, std::vector<Alignment>& alignments, const Model& model);

/// Calls `visit` with each phone of an alignment and its triphone.
void for_each_triphone(const Alignment& alignment,
                       const std::function<void(Triphone, const PhoneSegment&)>& visit);

/// The tied state of each frame.
std::vector<StateId> states_of(const Alignment& alignment, const HmmSet& hmms);

}  // namespace tsebe
