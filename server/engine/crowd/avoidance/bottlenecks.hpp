#pragma once

#include <map>
#include <span>

#include "server/engine/crowd/agent/substep.hpp"

namespace skulk {

class Archive;

/// Traffic lights for doors and passages too narrow for two agents to pass. When agents come from
/// both ends, the ends take turns. Agents at the green end approach a few at a time, nearest first.
/// Consecutive bottlenecks also share a light, or both ends would fill the room between them.
class Bottlenecks {
 public:
  /// Call before each substep of `seconds`. Sets each agent's `hold` a few times a second.
  void direct(std::span<Agent> agents, double seconds);

  void serialize(Archive& archive);

 private:
  /// An agent that has a bottleneck ahead.
  struct Entrant {
    Agent* agent = nullptr;
    bool was_held = false;
    double way = 0;  ///< Distance to the entry. Below 0 for an agent that is inside.

    /// Whether the agent is too far in to wait.
    [[nodiscard]] bool is_committed() const { return way < (was_held ? 0 : agent->self.radius); }
  };
  /// The agents at one end.
  struct Queue {
    std::vector<Entrant> entrants;
    double nearest = kInfinity;  ///< The smallest `way` of the entrants.
    double stalled = kInfinity;  ///< Seconds since an entrant without a hold made progress.
    int priority = std::numeric_limits<int>::min();
    bool inside = false;  ///< Some agent is committed.
  };
  struct Light {
    std::array<Vec2, 2> ends;
    std::array<Queue, 2> queues;
    int green = 0;       ///< The end whose turn it is.
    double seconds = 0;  ///< How long the red end has waited.
    double blocked = 0;  ///< Seconds since an agent was on its way through.
  };
  /// Keyed by the x of each bottleneck's midpoint.
  using Lights = std::multimap<double, Light>;
  using Ahead = const PathFollower::Bottleneck* (PathFollower::*)(Vec2) const;

  /// Skips entrants that already have a hold.
  void direct(std::span<const Entrant> entrants, Ahead ahead_of, Lights& lights) const;
  static void join(Entrant entrant, const PathFollower::Bottleneck& ahead, Lights& lights);
  [[nodiscard]] static bool is_turn_over(const Light& light);
  static void operate(Light& light, double seconds);

  Lights chain_lights_, lights_;
  double since_look_ = 0;
};

/// An agent that waits in a queue moves up once the gap ahead of it is this many radii.
inline constexpr double kQueueGapRadii = 2.4;

/// Queues an agent that has a hold. Returns false while the agent is still walking up to the queue.
[[nodiscard]] bool queue_up(Agent& agent, const NearbyMembers& nearby, double seconds,
                            Intent& intent);

/// The nearest point beyond `place`, roughly in `direction`, where two discs of `radius` can pass
/// each other. Nullopt if `place` is not in a narrow passage, or there is no such point.
[[nodiscard]] std::optional<Vec2> room_beyond(const NavQuery& nav, Vec2 place, Vec2 direction,
                                              double radius);

}  // namespace skulk
