// What a command is given to listen to: audio files, folders, manifests and other toolkits' corpora.
#pragma once

#include <span>
#include <vector>

#include "base/warn.h"
#include "corpus/file_lists.h"
#include "corpus/utterance.h"

namespace tsebe {

/// The utterances in the order given, each with audio and with its own id. A folder gives a Kaldi data set,
/// an NCHLT corpus's set for the purpose, or else the audio files under it, sorted. An MLF labels the other
/// inputs. A missing audio file is still an utterance, so that it fails alone; faulty lists and folders
/// without audio come in one Error.
std::vector<Utterance> read_inputs(std::span<const Path> inputs, Purpose purpose = Purpose::kTesting,
                                   const Warn& warn = {});

}  // namespace tsebe
