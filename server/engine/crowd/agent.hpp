#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/engine/crowd/habitat.hpp"
#include "server/engine/crowd/itinerary.hpp"
#include "server/engine/crowd/near_walls.hpp"
#include "server/engine/crowd/presence.hpp"
#include "server/engine/crowd/report.hpp"

namespace skulk {

class FlowField;

/// How badly an agent wants a new path.
enum class Need : std::uint8_t { kNone, kDetour, kBetter, kUrgent };

/// Those who are bound for one goal, or follow one field. Areas are sums of squared radii.
struct Gathering {
  double area = 0;
  double arrived_area = 0;
  double openness = 1;  ///< The share of the ground round the goal that is free.
};

/// An agent's way to its goal, to its field's, or back to where it stood.
struct Journey {
  std::optional<Vec2> goal;
  const FlowField* field = nullptr;  ///< If it has no goal of its own.
  Itinerary itinerary;               ///< On a field, only where that knows no way.
  WorldStamp reviewed;               ///< In which the itinerary was last found good.
  std::uint32_t ticket = 0;          ///< Counts journeys. The older has the right of way.
  Need need = Need::kNone;
  bool errand = false;     ///< It has somewhere to go, and is not just keeping its place.
  bool side_trip = false;  ///< Its tree has sent it, and no event tells of it.
  bool planned = false;
  bool unreachable = false;
  bool stuck = false;
  bool arrived = false;  ///< It has been there.
  bool evicted = false;  ///< It has given way since it settled.
  bool aimless = false;  ///< Its field has no goal, and no enemy.
  bool settled = false;  ///< It stays where it is.
  bool waiting = false;  ///< Its timetable has it stand still.
  std::uint8_t changes_of_mind = 0;
  std::uint8_t evictions = 0;  ///< How often of late it has been driven far from its place.
  std::shared_ptr<Gathering> gathering;    ///< Null if no one else is bound for its goal.
  double berth = 0;                        ///< What it has come to accept, as its goal is taken.
  double nearest = kInfinity;              ///< The least that has remained.
  double remaining = kInfinity;            ///< At the last moment.
  double stalled = 0;                      ///< Seconds since then; once it has settled, since that.
  std::weak_ptr<const Forecast> forecast;  ///< By which a timed path was planned.
  double foreseen = 0;                     ///< The exposure that it had in that.

  /// It sets out afresh for the same goal, as its way has changed altogether.
  void start_over() {
    settled = stuck = evicted = waiting = false;
    evictions = 0;
    berth = stalled = 0;
    nearest = kInfinity;
  }

  void drop_path() {
    itinerary = {};
    planned = false;
    need = goal ? Need::kUrgent : Need::kNone;
    start_over();
  }
};

/// An agent's part in blocked traffic. All are in seconds.
struct Temper {
  double hindered = 0;    ///< For how long it has made little headway.
  double halted = 0;      ///< For how long it has hardly moved at all.
  double deadlocked = 0;  ///< For how long it will say that it is deadlocked.
  double pressing = 0;    ///< For how long it will claim the right of way.
  double cornered = 0;    ///< For how long it will do so as one who cannot give way.
  double jammed = 0;      ///< What it has lost of late to oncoming traffic.
};

/// A way that an agent takes whatever lies between: through a link, or out of an obstacle.
struct Passage {
  Vec2 to;
  double seconds_left = 0;     ///< Of a link.
  const Link* link = nullptr;  ///< Only to be read in the step in which it is entered.
};

/// What one of an agent's behaviours keeps from step to step.
struct SteeringMemory {
  const FlowField* field = nullptr;
  Handle target = 0;
  std::size_t leg = 0;  ///< Of a track.
  Vec2 heading{1, 0};   ///< Of a wanderer.
  double turn = 0;      ///< Of a wanderer, from -1 to 1.
};

/// An agent in the level's local frame.
struct Agent {
  Presence self;
  Vec2 facing{1, 0};
  double max_speed = 0;
  double max_acceleration = 0;
  double stealth_weight = 0;
  double sight_radius = 0;  ///< What it plans with.
  double pace = 1;          ///< The share of its top speed at which it travels.
  double gaze_degrees = 0;
  double notice = kInfinity;  ///< The gap within which it heeds others. It shrinks in a throng.
  Handle handle = 0;
  int priority = 0;
  bool has_eyes = false;
  std::uint64_t footing = 0;  ///< The level's revision in which it was last known to fit.
  std::shared_ptr<const Niche> niche;
  Temper temper;
  Journey journey;
  NearWalls walls;
  std::optional<Passage> passage;
  std::vector<SteeringMemory> memories;      ///< For each of the spec's behaviours.
  std::vector<std::uint8_t> steering_order;  ///< Into those, by falling priority.
  std::unique_ptr<AgentSpec> spec;  ///< Its pose is not kept up, nor is its goal unless it is led.

  [[nodiscard]] const Habitat& habitat() const { return *niche->now; }
  [[nodiscard]] Traveller traveller() const {
    return habitat().traveller(self.radius, stealth_weight);
  }

  [[nodiscard]] Scene scene() const { return habitat().scene_for(self.radius, sight_radius); }
  /// Of the disc by which it is detected. A margin beyond its body is only for planning.
  [[nodiscard]] double detection_radius() const { return std::min(sight_radius, self.radius); }
  [[nodiscard]] double cruise_speed() const { return pace * max_speed; }
  /// Whether a tree gives it its orders.
  [[nodiscard]] bool led() const { return !spec->tree.empty(); }

  /// Whether the environment has an observer for its eyes.
  [[nodiscard]] bool is_observer() const { return has_eyes && !spec->eyes->covert; }

  /// In the jam that it is in.
  [[nodiscard]] double seconds_lost() const { return std::max(temper.jammed, journey.stalled); }

  [[nodiscard]] AgentStatus status() const {
    if (self.manner == Manner::kAbsent) return AgentStatus::kOnLink;
    if (!journey.errand) return memories.empty() ? AgentStatus::kIdle : AgentStatus::kMoving;
    if (journey.aimless) return AgentStatus::kIdle;
    if (journey.side_trip && journey.goal != spec->goal && (journey.settled || journey.arrived)) {
      return AgentStatus::kIdle;
    }
    if (journey.unreachable) return AgentStatus::kUnreachable;
    if (journey.arrived && (journey.settled || journey.goal)) return AgentStatus::kArrived;
    if (journey.stuck) return AgentStatus::kStuck;
    if (journey.waiting) return AgentStatus::kWaiting;
    return journey.goal && !journey.planned ? AgentStatus::kPlanning : AgentStatus::kMoving;
  }
};

}  // namespace skulk
