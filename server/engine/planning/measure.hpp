#pragma once

#include <span>
#include <vector>

#include "server/engine/planning/path.hpp"
#include "server/engine/planning/scene.hpp"

namespace skulk {

/// Works out a path's length, sightings, exposure, doors and cost from its points and links,
/// against the exact views. Its links are the overlay's, and in order.
void measure(const Scene& scene, double stealth_weight, Path& path);

/// Whether any observer has any of a line in view. It stops at the first that does.
[[nodiscard]] bool is_seen(const Lighting& lighting, std::span<const Vec2> line);

/// The least distance from a line through free space to a wall or a barrier.
[[nodiscard]] double least_clearance(const Ground& ground, std::span<const Vec2> line);

}  // namespace skulk
