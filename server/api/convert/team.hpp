#pragma once

#include "server/engine/crowd/spec/team_spec.hpp"
#include "skulk/v1/team.pb.h"

namespace skulk::service {

/// Never throws: in a frame a bad team would become a blank team, which the engine accepts.
[[nodiscard]] TeamSpec from_proto(const v1::Team& message);
/// Throws InvalidInput, also for ALERTNESS_UNSPECIFIED.
[[nodiscard]] Alertness from_proto(v1::Alertness alertness);

void write(const TeamSpec& team, v1::Team* out);
[[nodiscard]] v1::Alertness to_proto(Alertness alertness);

}  // namespace skulk::service
