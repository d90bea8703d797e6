#pragma once

#include <optional>
#include <string>

#include "client/sdk/environment.hpp"
#include "skulk/v1/scenario.pb.h"

/// Whether a scenario has any agents, bodies, fields, trees or teams.
namespace skulk {

[[nodiscard]] bool has_crowd(const v1::Scenario& scenario);

/// Whether the agent's eyes are one of the environment's observers.
[[nodiscard]] bool is_observer(const v1::Agent& agent);

/// The changes that replace any crowd with the scenario's, at time 0.
[[nodiscard]] v1::CrowdChanges crowd_of(const v1::Scenario& scenario);

/// Applies the result of crowd_of(). An sdk::Error names a bad item by its field in the scenario.
v1::UpdateCrowdResponse send_crowd(const sdk::Environment& environment, v1::CrowdChanges crowd);

/// An error message for the first steering behaviour whose target id names no agent or body.
[[nodiscard]] std::optional<std::string> unknown_steering_target(const v1::Scenario& scenario);

/// On a server an unknown target is only a warning, since a game may add that member later.
void warn_of_unknown_steering_target(const v1::Scenario& scenario);

}  // namespace skulk
