#pragma once

#include <string_view>

#include "server/engine/planning/query.hpp"
#include "server/engine/world/level_spec.hpp"
#include "server/engine/world/observer_changes.hpp"

/// Each throws InvalidInput or LimitExceeded, naming the field as seen from its argument.
namespace skulk {

void validate_environment_id(std::string_view id);
void validate_point(Vec2 point, std::string_view prefix);
void validate(const LevelSpec& spec);
void validate(const Observer& observer);
void validate(const ObserverMove& move);
void validate(const PathQuery& query);

}  // namespace skulk
