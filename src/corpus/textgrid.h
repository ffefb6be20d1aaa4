// Results as Praat's TextGrids, which hold one recording each.
#pragma once

#include <map>
#include <span>
#include <string>

#include "corpus/result.h"
#include "corpus/utterance.h"

namespace tsebe {

/// The TextGrid of one or more parts of a recording; an Error if the results are of several recordings.
std::string format_textgrid(std::span<const Result> results);

/// Writes STEM.TextGrid for each recording into a folder, which is made if need be. Recordings that share a
/// stem go into subfolders. A recording of which every result is an error gets no file.
class TextGridFolder {
 public:
  /// Each of the utterances must then have its result added.
  TextGridFolder(Path folder, std::span<const Utterance> utterances);

  /// Holds it until its recording has no more to come.
  void add(Result result);

 private:
  struct Grid {
    std::string name;
    std::size_t part_count = 0;
    std::vector<Result> parts;
  };

  Path folder_;
  std::map<Path, Grid> grids_;  // by recording
};

}  // namespace tsebe
