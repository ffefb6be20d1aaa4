// The mel scale, as HTK defines it.
#pragma once

#include <cmath>

namespace tsebe {

inline double mel(double hz) { return 1127 * std::log1p(hz / 700); }
inline double hz_of_mel(double mels) { return 700 * std::expm1(mels / 1127); }

}  // namespace tsebe
