#pragma once

#include "server/engine/crowd/moment.hpp"

namespace skulk {

/// Follows an agent's path or field for one moment: asks for a new path if its own is spoilt, takes
/// it into a link, and notes whether it has arrived or is stuck.
[[nodiscard]] Intent follow_journey(Agent& agent, const Moment& moment, const Company& company);

}  // namespace skulk
