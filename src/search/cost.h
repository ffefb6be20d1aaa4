// The search's arithmetic.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tsebe {

/// A negated log score in fixed point. Sums are exact, so equal paths tie and no result depends on rounding.
using Cost = std::int32_t;
constexpr float kCostsPerNat = 4096;

/// Larger losses and gains are cut to this, so that a beam, an arc and a frame together cannot overflow.
constexpr float kMaxLoss = 100'000;

/// What is not a number costs the most.
inline Cost to_cost(float log_score) {
  return static_cast<Cost>(-kCostsPerNat * std::min(kMaxLoss, std::max(-kMaxLoss, log_score)));
}

}  // namespace tsebe
