#pragma once

#include <span>
#include <vector>

#include "server/engine/path/cost/query_context.hpp"
#include "server/engine/path/query/path.hpp"

namespace skulk {

/// Computes a path's length, sightings, exposure, doors and cost from its points and links, against
/// the exact views. The path's links must exist in the overlay, and be in order. `cancelled` is
/// polled before each view. Throws LimitExceeded for more than `most_sightings`.
void measure(const QueryContext& context, double stealth_weight, Path& path,
             const CancelCheck& cancelled = {}, std::size_t most_sightings = SIZE_MAX);

/// Whether any observer sees the body anywhere on a line, ignoring zones. Stops at the first hit.
[[nodiscard]] bool is_seen(const QueryContext& context, std::span<const Vec2> line);

/// Whether some observer sees the body on a chord, but nowhere on the line that the chord
/// shortcuts.
[[nodiscard]] bool meets_more_views(const QueryContext& context, const Segment& chord,
                                    std::span<const Vec2> line);

/// The least distance from a line through free space to a wall or a barrier.
[[nodiscard]] double least_clearance(const NavQuery& nav, std::span<const Vec2> line);

}  // namespace skulk
