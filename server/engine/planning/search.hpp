#pragma once

#include "server/engine/planning/network.hpp"
#include "server/engine/planning/route.hpp"

namespace skulk {

/// A* on cost, to the cheapest of an errand's goals. The route has no walks if there is no way.
/// If the allowance runs out, it is the best so far; with `may_stop_short`, that may end at the
/// most promising node that was reached.
[[nodiscard]] Route search(const Network& network, const Errand& errand, bool may_stop_short,
                           Allowance& allowance);

}  // namespace skulk
