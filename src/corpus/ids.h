// Names for utterances that were given none, or the same one.
#pragma once

#include <string>
#include <vector>

#include "corpus/utterance.h"

namespace tsebe {

/// The audio file's stem, as printable UTF-8.
std::string default_id(const Path& audio);

/// A fault for each utterance that has the id of an earlier one.
std::vector<std::string> repeated_ids(const std::vector<Utterance>& utterances);

/// Lengthens ids that collide by whatever tells them apart: the folder (`a/1`), the extension (`1.wav`), the
/// start (`call@2.5`) or, failing those, a count (`1~2`). The working folder plays no part.
void make_ids_unique(std::vector<Utterance>& utterances);

/// Gives those without an id the default one, made unique in the same way. The others keep theirs.
void add_default_ids(std::vector<Utterance>& utterances);

}  // namespace tsebe
