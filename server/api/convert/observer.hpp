#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/api/convert/geometry.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "server/engine/level/observer_changes.hpp"
#include "server/engine/visibility/routine.hpp"
#include "skulk/v1/observer.pb.h"

namespace skulk::service {

/// Throws InvalidInput.
[[nodiscard]] Observer from_proto(const v1::Observer& message);
[[nodiscard]] ObserverMove from_proto(const v1::ObserverMove& message);
[[nodiscard]] Falloff from_proto(v1::Falloff falloff);
[[nodiscard]] std::vector<Waypoint> waypoints_of(const Repeated<v1::Waypoint>& messages,
                                                 std::string_view field);
/// Field names in errors start with "patrol".
[[nodiscard]] Patrol patrol_of(const v1::Patrol& message);

[[nodiscard]] v1::Falloff to_proto(Falloff falloff);
void write(const Waypoint& waypoint, v1::Waypoint* out);
void write_patrol(const Patrol& patrol, v1::Patrol* out);
void write(const Observer& observer, v1::Observer* out);

/// Lists the observers whose eye had to move.
void write(std::span<const PlacedObserver> observers, Repeated<v1::MovedEye>* out);

}  // namespace skulk::service
