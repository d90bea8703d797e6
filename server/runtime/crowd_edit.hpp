#pragma once

#include "server/engine/ai/minds.hpp"
#include "server/engine/level/refusals.hpp"

namespace skulk {

/// Returns the valid items of `changes`. Each item is checked against the crowd as the earlier
/// items leave it. Invalid items go to `refusals`.
[[nodiscard]] CrowdChanges acceptable(const CrowdChanges& changes, const Crowd& crowd,
                                      const Minds& minds, const Box& bounds,
                                      std::size_t most_members, Refusals refusals);

}  // namespace skulk
