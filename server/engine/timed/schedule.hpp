#pragma once

#include "server/engine/timed/trip.hpp"

namespace skulk {

/// The length that an agent could walk in the time that a measured path takes without a wait.
[[nodiscard]] double effort_of(const Ground& ground, const Path& path);

/// Gives a measured path the times of least cost among those that wait at most `most_wait` seconds
/// in all, by dynamic programming over place and delay. Its exposure and cost become those of the
/// forecast's frames. Of equal waits it takes the earliest.
void schedule(const Trip& trip, double most_wait, Allowance& allowance, Path& path);

}  // namespace skulk
