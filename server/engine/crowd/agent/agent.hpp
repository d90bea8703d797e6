#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/crowd/agent/agent_proxy.hpp"
#include "server/engine/crowd/agent/near_walls.hpp"
#include "server/engine/crowd/agent/path_follower.hpp"
#include "server/engine/crowd/spec/report.hpp"

namespace skulk {

class FlowField;

/// An agent that makes no progress for this long is stuck.
inline constexpr double kStuckSeconds = 10;

/// Why an agent wants a path, in rising order of urgency.
enum class ReplanReason : std::uint8_t {
  kNone,
  kRecheck,   ///< Observers or bodies have moved, which may have opened a better path.
  kDetour,    ///< The agent is in a traffic jam.
  kShortcut,  ///< The level has changed, which may have opened a better path.
  kRepair,    ///< Views that keep moving have made the next stretch of the path more costly.
  kBetter,    ///< The agent's path has become more costly.
  kUrgent,    ///< The agent has no path that it can walk.
};

/// The state of a plan that takes more than one substep.
enum class LongPlanState : std::uint8_t { kNone, kQueued, kRunning };

/// Why an agent may not go on into the bottleneck ahead.
enum class Hold : std::uint8_t { kNone, kOthersFirst, kOncomingTraffic };

/// The agents that have the same goal, or follow the same field. Areas are sums of squared radii.
struct GoalGroup {
  double area = 0;
  double arrived_area = 0;
  double openness = 1;  ///< The fraction of the ground round the goal that is free.
};

/// An agent's move to its goal, to its field's goals, or back to where it stood.
struct MoveTask {
  std::optional<Vec2> goal;
  /// A point past the goal that the agent visits first, to swap places with another in a passage.
  std::optional<Vec2> overshoot;
  const FlowField* field = nullptr;  ///< Set if the agent follows a field instead of a goal.
  /// An agent on a field has a path only at a bottleneck, or where the field has no flow.
  PathFollower follower;
  WorldStamp reviewed;       ///< When the path was last reviewed.
  WorldStamp compared;       ///< When the path was last compared with the best path.
  std::uint32_t ticket = 0;  ///< The task's serial number. The older task has the right of way.
  ReplanReason need = ReplanReason::kNone;
  LongPlanState long_plan = LongPlanState::kNone;
  bool has_destination = false;  ///< False while the agent only holds its position.
  bool side_trip = false;        ///< The agent's tree ordered this move, which raises no events.
  bool planned = false;
  bool planned_long = false;  ///< The path came from a long plan.
  bool outdated = false;      ///< The path leads to an earlier goal, so its end is no arrival.
  bool unreachable = false;
  bool stuck = false;
  bool arrived = false;       ///< The agent has reached the goal at least once.
  bool evicted = false;       ///< The agent has given way since it settled.
  bool awaits_field = false;  ///< The agent's field has not been solved yet.
  bool aimless = false;       ///< The agent's field has no goal and no enemy.
  bool settled = false;       ///< The agent has come to rest, at its goal or as near as it can get.
  bool waiting = false;  ///< The agent waits for its timetable, or for its turn at a bottleneck.
  Hold hold = Hold::kNone;
  bool rerouted = false;  ///< The path is new, and `remaining` still refers to the old path.
  /// How many reviews in a row have found a changed world. After kReviewsPerLook it goes on from 1.
  std::uint8_t changed_reviews = 0;
  std::uint8_t changes_of_mind = 0;
  std::uint8_t evictions = 0;  ///< How often the agent has lately had to return to its goal.
  std::shared_ptr<GoalGroup> goal_group;  ///< Null if no other agent has the same goal.
  /// The path goes round standing bodies while more than this length remains.
  double avoids_bodies_beyond = kInfinity;
  /// An agent that left its field for a path returns once the field's route is shorter than this.
  double rejoins_field_below = kInfinity;
  double arrival_radius =
      0;  ///< The distance from an occupied goal that the agent accepts as arrival.
  double nearest = kInfinity;    ///< The lowest `remaining` so far.
  double remaining = kInfinity;  ///< The distance left to the goal, as of the last substep.
  double stalled = 0;            ///< Seconds since the last progress, or since the agent settled.
  /// The fingerprint of the forecast that a timed path relies on. Unset until the first review.
  std::optional<std::uint64_t> forecast;
  double foreseen = 0;  ///< The timed path's exposure under that forecast.
  /// The fingerprint of the views when a timed path was last compared.
  std::uint64_t still_views = 0;

  /// Resets the progress towards the goal, for when the route has changed altogether.
  void start_over() {
    settled = stuck = evicted = waiting = false;
    overshoot.reset();
    evictions = 0;
    arrival_radius = stalled = 0;
    nearest = kInfinity;
  }

  /// The need that no long plan will meet.
  [[nodiscard]] ReplanReason open_need() const {
    return long_plan == LongPlanState::kNone ? need : ReplanReason::kNone;
  }

  /// Makes the agent stand until its next plan.
  void stop_for_plan() {
    follower = {};
    planned = false;
    need = ReplanReason::kUrgent;
  }

  /// Moves the goal a little, and keeps the path and the plan in progress. Otherwise an agent whose
  /// goal moves in each frame would never finish a long plan. Returns false, and changes nothing,
  /// if plans are quick or the goal moves far.
  bool shift_goal(Vec2 moved, Vec2 position) {
    if (!goal || !has_destination || arrived) return false;
    if (long_plan == LongPlanState::kNone && !planned_long) return false;
    if (distance(*goal, moved) > distance(position, moved) / 4) return false;
    goal = moved;
    start_over();
    outdate();
    return true;
  }

  void outdate() {
    outdated = true;
    unreachable = false;
    need = std::max(need, follower.empty() ? ReplanReason::kUrgent : ReplanReason::kBetter);
  }

  void drop_path() {
    long_plan = LongPlanState::kNone;
    follower = {};
    planned = planned_long = outdated = false;
    rejoins_field_below = kInfinity;
    need = goal ? ReplanReason::kUrgent : ReplanReason::kNone;
    start_over();
  }
};

/// An agent's timers for blocked traffic, in seconds.
struct JamTimers {
  double hindered = 0;    ///< How long the agent has made little progress.
  double halted = 0;      ///< How long the agent has hardly moved at all.
  double deadlocked = 0;  ///< How much longer the agent signals a deadlock.
  double pressing = 0;    ///< How much longer the agent claims the right of way.
  double cornered = 0;    ///< How much longer the agent claims priority because it cannot give way.
  double jammed = 0;      ///< The time that the agent has lately lost to oncoming traffic.
};

/// A move that ignores walls: through a link, or out of an obstacle.
struct Traversal {
  Vec2 to;
  double seconds_left = 0;     ///< The time left on a link.
  const Link* link = nullptr;  ///< Valid only during the step in which the link is entered.
};

/// The state that one steering behaviour keeps from step to step.
struct SteeringMemory {
  const FlowField* field = nullptr;
  Handle target = 0;
  std::size_t leg = 0;   ///< For path following: the current leg.
  Vec2 heading{1, 0};    ///< For wandering.
  double turn = 0;       ///< For wandering: the turn rate, from -1 to 1.
  bool blocked = false;  ///< The straight line to the target was blocked at the last check.
  std::optional<Vec2> blocked_target;  ///< Set by each substep in which the target is blocked.
  std::optional<Vec2> path_velocity;   ///< The desired velocity along a path to the blocked target.
};

/// How long an agent has stayed in one place while its steering aimed at something behind a wall.
struct SteeringStall {
  Vec2 place;
  double seconds = 0;
};

/// What an agent with eyes knows of its enemies, as of its last look.
struct NoticedEnemies {
  std::vector<Team> enemy_teams;  ///< Empty: all other teams.
  std::vector<Handle> noticed;    ///< Sorted by handle.
};

/// One revision of a level, with the NavQuery for one agent's profile.
struct LevelNav {
  /// The profile's layer must have free space.
  LevelNav(LevelStatePtr state, Profile agent_profile)
      : level(std::move(state)),
        profile(std::move(agent_profile)),
        nav(*level->level()->nav_data(profile.layer)->corridors, level->overlay(), profile) {}
  LevelNav(const LevelNav&) = delete;

  LevelStatePtr level;
  Profile profile;
  NavQuery nav;
};

/// An agent in the level's local frame.
struct Agent {
  AgentProxy self;
  Vec2 facing{1, 0};
  double max_speed = 0;
  double max_acceleration = 0;
  double stealth_weight = 0;
  double sight_radius = 0;  ///< The sight radius for planning.
  double pace = 1;          ///< The fraction of its top speed at which the agent travels.
  double gaze_degrees = 0;
  /// The gap within which the agent avoids others. It shrinks in a dense crowd.
  double notice = kInfinity;
  Handle handle = 0;
  int priority = 0;
  bool has_eyes = false;
  std::uint64_t overlap_checked_at =
      0;  ///< The level change at which the agent was last checked for overlap.
  std::shared_ptr<const NavGroup> nav_group;
  JamTimers jam_timers;
  MoveTask move_task;
  std::unique_ptr<MoveTask> pursuit;  ///< The move to a steering target that is behind a wall.
  SteeringStall stall;
  NearWalls walls;
  std::optional<Traversal> traversal;
  /// While the agent is in an obstacle or on a link: the last level in which the agent fitted.
  std::unique_ptr<const LevelNav> last_fit;
  LevelStatePtr last_level;              ///< The level of the last overlap check.
  LevelStatePtr placed_in;               ///< Set if the game has placed the agent since that check.
  std::vector<SteeringMemory> memories;  ///< One for each steering behaviour of the spec.
  std::vector<std::uint8_t> steering_order;  ///< Indices of the behaviours, by falling priority.
  NoticedEnemies enemies;
  /// The pose here goes stale. So does the goal, unless the agent has a tree.
  std::unique_ptr<AgentSpec> spec;

  [[nodiscard]] const AgentNavContext& nav_context() const { return *nav_group->now; }
  [[nodiscard]] AgentParams params() const {
    return nav_context().params(self.radius, stealth_weight);
  }

  [[nodiscard]] QueryContext context() const {
    return nav_context().context_for(self.radius, sight_radius);
  }
  /// Whether the agent's path goes round the standing bodies from here on.
  [[nodiscard]] bool avoids_bodies() const {
    return move_task.avoids_bodies_beyond < move_task.remaining && nav_group->with_bodies;
  }
  [[nodiscard]] const AgentNavContext& path_nav_context() const {
    return avoids_bodies() ? *nav_group->with_bodies : nav_context();
  }
  [[nodiscard]] ReplanReason need() const {
    return pursuit ? std::max(move_task.open_need(), pursuit->open_need()) : move_task.open_need();
  }
  /// The shortest advance that counts as progress: the lesser of a radius and a second's walk.
  [[nodiscard]] double least_progress() const { return std::min(self.radius, cruise_speed()); }
  /// The radius by which the agent is detected. Any margin beyond the body is only for planning.
  [[nodiscard]] double detection_radius() const { return std::min(sight_radius, self.radius); }
  [[nodiscard]] double cruise_speed() const { return pace * max_speed; }
  /// Whether the agent has a behaviour tree.
  [[nodiscard]] bool has_tree() const { return !spec->tree.empty(); }

  /// Whether the agent's eyes are an observer of the environment.
  [[nodiscard]] bool is_observer() const { return has_eyes && !spec->eyes->covert; }

  /// The time that the agent has lost in its current jam.
  [[nodiscard]] double seconds_lost() const {
    return std::max(jam_timers.jammed, move_task.stalled);
  }

  [[nodiscard]] AgentStatus status() const {
    if (self.motion == MotionState::kAbsent) return AgentStatus::kOnLink;
    if (stall.seconds > kStuckSeconds) return AgentStatus::kStuck;
    if (!move_task.has_destination)
      return memories.empty() ? AgentStatus::kIdle : AgentStatus::kMoving;
    if (move_task.aimless) return AgentStatus::kIdle;
    if (move_task.side_trip && move_task.goal != spec->goal &&
        (move_task.settled || move_task.arrived)) {
      return AgentStatus::kIdle;
    }
    if (move_task.unreachable) return AgentStatus::kUnreachable;
    if (move_task.stuck) return AgentStatus::kStuck;
    if (move_task.arrived && (move_task.settled || move_task.goal)) return AgentStatus::kArrived;
    if (move_task.waiting) return AgentStatus::kWaiting;
    const bool planning = move_task.goal ? !move_task.planned : move_task.awaits_field;
    return planning ? AgentStatus::kPlanning : AgentStatus::kMoving;
  }
};

}  // namespace skulk
