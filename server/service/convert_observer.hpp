#pragma once

#include <span>

#include "server/engine/world/observer_changes.hpp"
#include "server/engine/world/snapshot.hpp"
#include "server/service/convert_geometry.hpp"
#include "skulk/v1/observer.pb.h"

namespace skulk::service {

/// Throws InvalidInput.
[[nodiscard]] Observer from_proto(const v1::Observer& message);
[[nodiscard]] ObserverMove from_proto(const v1::ObserverMove& message);
/// Its errors name their field from "patrol" on.
[[nodiscard]] Patrol patrol_of(const v1::Patrol& message);

void write_patrol(const Patrol& patrol, v1::Patrol* out);
void write(const Observer& observer, v1::Observer* out);

/// Lists those whose eye had to move.
void write(std::span<const PlacedObserver> observers, Repeated<v1::MovedEye>* out);

}  // namespace skulk::service
