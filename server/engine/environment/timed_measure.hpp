#pragma once

#include "server/engine/core/cancel.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/path/query/query.hpp"

namespace skulk {

/// Replaces a timed path's estimated exposure with the true value, updates its cost, and lists its
/// sightings. The path is in the local frame. Solves for the times at which sight begins and ends,
/// instead of sampling. Throws Cancelled, and LimitExceeded if the patrols change course millions
/// of times during the path.
void measure_in_time(const PredictedVisibility& prediction, const PathQuery& query,
                     const CancelCheck& cancelled, Path& path);

}  // namespace skulk
