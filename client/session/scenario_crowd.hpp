#pragma once

#include <optional>
#include <string>

#include "client/sdk/environment.hpp"
#include "skulk/v1/scenario.pb.h"

/// The agents, bodies, fields, trees and teams of a scenario.
namespace skulk {

[[nodiscard]] bool has_crowd(const v1::Scenario& scenario);

/// Whether its eyes make it one of the environment's observers.
[[nodiscard]] bool is_observer(const v1::Agent& agent);

/// The changes that make any crowd into the scenario's, at time 0.
[[nodiscard]] v1::CrowdChanges crowd_of(const v1::Scenario& scenario);

/// Applies what crowd_of gave. An sdk::Error names a bad item as the scenario does.
v1::UpdateCrowdResponse send_crowd(const sdk::Environment& environment, v1::CrowdChanges crowd);

/// The place and the cause of the first steering that aims at an id which no member has.
[[nodiscard]] std::optional<std::string> lost_aim(const v1::Scenario& scenario);

/// On a server it is no error, since a game may add that member later.
void warn_of_lost_aim(const v1::Scenario& scenario);

}  // namespace skulk
