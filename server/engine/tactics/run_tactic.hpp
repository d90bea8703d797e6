#pragma once

#include <functional>
#include <memory>

#include "server/engine/path/cost/query_context.hpp"
#include "server/engine/tactics/tactical_query.hpp"

namespace skulk {

class Forecast;

/// All that a tactical query reads, in the level's local frame.
struct TacticalInputs {
  /// Has the views of the stationary observers for a timed query, and otherwise of all observers as
  /// they stand now.
  const QueryContext& context;
  const Forecast* forecast = nullptr;  ///< Covers the moving observers. Null if none moves.
  double now = 0;
  /// Casts a 360-degree view from an eye, for a target in the given stance.
  std::function<std::shared_ptr<const View>(Vec2 eye, double range, Stance stance)> look;
  /// Gives a timed path its true exposure and its sightings. Empty: the estimate will do.
  std::function<void(const PathQuery&, const CancelCheck&, Path&)> measure;
  const Occluders* occluders = nullptr;  ///< Valid for a disc of any radius, in the agent's stance.
};

/// Answers a valid query deterministically, in the query context's frame. The graph and the map
/// only suggest options: each option's figures come from the exact views. Throws Cancelled.
///
/// Cost is proportional to the area nearer than the last option, or within `max_length` if there
/// are too few options. A flee query covers twice its `max_length`.
[[nodiscard]] TacticalAnswer run_tactic(const TacticalInputs& inputs, const TacticalQuery& query,
                                        const CancelCheck& cancelled);

}  // namespace skulk
