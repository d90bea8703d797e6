#pragma once

#include <list>
#include <optional>
#include <vector>

#include "server/engine/tactics/flood.hpp"
#include "server/engine/tactics/run_tactic.hpp"

namespace skulk::tactics {

/// The state of one tactical query: the agent at its start, and helpers to plan and cost its
/// routes.
class TacticalContext {
 public:
  TacticalContext(const TacticalInputs& given, const TacticalQuery& asked, const Endpoint& start,
                  const CancelCheck& check);

  [[nodiscard]] const Endpoint& start() const { return start_; }
  [[nodiscard]] const Body& body() const { return body_; }
  /// The agent's sight disc, with the given radius.
  [[nodiscard]] SightDisc disc(double radius) const { return {radius, inputs.occluders}; }
  /// The length that default distances scale with: the level's longer side, capped at 625 radii.
  [[nodiscard]] double scale() const;
  [[nodiscard]] double separation() const;
  /// The graph's spacing, or less if view ranges are short relative to it.
  [[nodiscard]] double detail() const;
  [[nodiscard]] const std::vector<PatrolArea>& patrols() const { return patrols_; }
  /// The query's stealth weight, or 0 if there are no observers.
  [[nodiscard]] double stealth_weight() const { return stealth_weight_; }

  /// A flood with this stealth weight. Moving observers count as met by an agent that never waits.
  [[nodiscard]] Flood flood(double weight, Flood::Rules rules) const;
  /// The path for a way that flood() found: smoothed and measured, but not timed.
  [[nodiscard]] Path smoothed(Flood& flood, const Flood::Way& way, const Endpoint& end) const;
  /// Smooths a path from smoothed() again, which moves it up to about one node spacing. Returns
  /// whether that lowered the cost at this stealth weight.
  bool relax(Path& path, double weight, const Endpoint& end) const;
  /// Adds times to a smoothed path, if the query is timed. Without `may_wait`, it is at full speed.
  [[nodiscard]] Path timed(Path path, bool may_wait = false) const;
  /// The result of a PathQuery with stealth weight `weight`, costed at this query's stealth weight.
  [[nodiscard]] Path plan(Vec2 goal, double weight, double latest_arrival = kInfinity) const;
  /// The cheapest path past the observers that stand still, walked at full speed.
  [[nodiscard]] Path plan_without_waits(Vec2 goal) const;
  /// Whether waiting or rerouting might lower a path's exposure to moving observers.
  [[nodiscard]] bool meets_movers(const Path& path) const;

  /// The effort at each of a path's points. A wait counts as the walk that takes as long.
  [[nodiscard]] std::vector<double> efforts(const Path& path) const;
  /// The clock time at which `effort` has been spent. For a query without a speed, the present.
  [[nodiscard]] double time_after(double effort) const;
  [[nodiscard]] double arrival(const Path& path) const {
    return path.times.empty() ? inputs.now : path.times.back();
  }
  /// Whether a point is at least separation() from the end of each option.
  [[nodiscard]] bool is_apart(Vec2 point, std::span<const TacticalOption> options) const;

  const TacticalInputs& inputs;
  const QueryContext& context = inputs.context;
  const TacticalQuery& query;
  const CancelCheck& cancelled;

 private:
  /// The level's longer side.
  [[nodiscard]] double extent() const;
  [[nodiscard]] bool among_movers() const { return query.timing && inputs.forecast != nullptr; }
  [[nodiscard]] PathQuery query_to(Vec2 goal) const;

  Endpoint start_;
  Body body_;
  double stealth_weight_;
  double departure_;
  UsableLinks links_;
  std::vector<PatrolArea> patrols_;
  QueryContext patrolled_;                      ///< `context` with `patrols_` set.
  mutable std::list<AgentGraph> agent_graphs_;  ///< One for each flood.
};

}  // namespace skulk::tactics
