#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "server/engine/world/environment.hpp"
#include "server/service/convert_geometry.hpp"
#include "skulk/v1/observer.pb.h"

namespace skulk::service {

/// Throws InvalidInput naming the item as one of the list `field`.
[[nodiscard]] std::vector<Observer> from_proto(const Repeated<v1::Observer>& observers,
                                               std::string_view field);

/// Converts and applies changes as Environment::update does, `refused` included, and lists the set
/// or moved observers whose eye had to move. Without changes it does not wait for another writer.
SnapshotPtr apply(const v1::ObserverChanges& message, Environment& environment,
                  const CancelCheck& cancelled, Repeated<v1::MovedEye>* moved_eyes,
                  std::vector<RefusedChange>* refused = nullptr);

void write(const Observer& observer, v1::Observer* out);

/// Lists those whose eye had to move.
void write(std::span<const PlacedObserver> observers, Repeated<v1::MovedEye>* out);

}  // namespace skulk::service
