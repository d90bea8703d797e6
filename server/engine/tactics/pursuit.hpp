#pragma once

#include <list>
#include <optional>
#include <span>

#include "server/engine/tactics/tactical_context.hpp"

namespace skulk::tactics {

/// What some threats see, and how soon they can reach any place. Threats take the shortest path,
/// and pay no door or zone costs. Each threat's search runs only as far as needed.
class Pursuit {
 public:
  Pursuit(const TacticalContext& tactical, std::span<const Threat> threats);

  [[nodiscard]] const Views& views() const { return views_; }
  /// Whether any threat sees a part of a disc.
  [[nodiscard]] bool sees(Vec2 center, double radius) const;

  /// The shortest graph distance from any threat to a node. Infinite if no threat can get there.
  [[nodiscard]] double distance_to(NodeId node);
  /// Whether an agent that needs `effort` to reach a node arrives before every threat, on the
  /// graph. A threat's pace (its speed over the agent's) is clamped to the two limits.
  [[nodiscard]] bool arrives_first(NodeId node, double effort, double least_pace = 0,
                                   double most_pace = kInfinity);
  /// Whether the agent reaches an arbitrary point before every threat.
  [[nodiscard]] bool arrives_first(Vec2 point, double effort, double least_pace = 0,
                                   double most_pace = kInfinity);
  /// Whether the agent is ahead of every threat along a path, tested on the graph every `step`.
  [[nodiscard]] bool beaten_along(const Path& path, double step, double least_pace = 0,
                                  double most_pace = kInfinity);

  struct Approach {
    double distance = kInfinity;  ///< The shortest walking distance of any threat.
    double effort = kInfinity;    ///< The effort available until the first threat arrives.
  };
  /// How soon the threats can reach a point, measured along taut lines.
  [[nodiscard]] Approach approach(Vec2 point);

 private:
  /// One threat that has room to walk.
  struct Chaser {
    Chaser(const TacticalContext& tactical, const Threat& threat);

    /// Both overloads are exact below `enough`, and otherwise return at least `enough` or infinity.
    [[nodiscard]] double distance_to(NodeId node, double enough);
    [[nodiscard]] double distance_to(Vec2 point, double enough, bool taut);
    /// `node`, or if that is too near a wall for the threat, a node within touching distance.
    [[nodiscard]] NodeId foothold(NodeId node) const;
    [[nodiscard]] bool surely_beyond(Vec2 point, double enough) const;

    double pace;
    Profile profile;
    NavQuery nav;
    QueryContext context;
    AgentGraph agent_graph;
    std::optional<Endpoint> start;
    std::optional<Flood> flood;
  };

  const TacticalContext& tactical_;
  Views views_;
  std::list<Chaser> chasers_;  ///< The nearest first.
};

}  // namespace skulk::tactics
