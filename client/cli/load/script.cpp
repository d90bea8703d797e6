#include "client/cli/load/script.hpp"

#include <cmath>
#include <numbers>
#include <string>

#include "client/levels/bad_input.hpp"

namespace skulk::cli::load {
namespace {

constexpr int kPlaces = 256;
constexpr std::size_t kPatrolPaths = 32;
constexpr double kTripSeconds = 20;  // After this an agent starts again, somewhere else.

// Fractions of the level's diagonal.
constexpr double kSpeed = 0.02;  // Of guards and agents, per second.
constexpr double kGuardRange = 0.15;
constexpr double kCrateHalfSide = 0.005;

double distance_between(const v1::Point& a, const v1::Point& b) {
  return std::hypot(b.x() - a.x(), b.y() - a.y());
}

/// The free place nearest to the scenario's first start, or to the middle of the level.
v1::Probe entrance_of(const v1::Scenario& scenario, const LevelInfo& level_info) {
  v1::Probe probe;
  probe.set_radius(level_info.radius);
  probe.mutable_nearest_free()->set_max_distance(level_info.size);
  v1::Point& point = *probe.mutable_nearest_free()->mutable_point();
  const v1::Box& bounds = scenario.environment().bounds();
  point.set_x((bounds.min().x() + bounds.max().x()) / 2);
  point.set_y((bounds.min().y() + bounds.max().y()) / 2);
  if (!scenario.queries().empty()) point = scenario.queries(0).start();
  return probe;
}

v1::PathQuery trip_between(const v1::Point& start, const v1::Point& goal, double radius) {
  v1::PathQuery query;
  *query.mutable_start() = start;
  *query.mutable_goal() = goal;
  query.set_radius(radius);
  return query;
}

/// The pose of a guard that has walked this far to and fro along a path.
v1::ObserverMove pose_along(const v1::Path& patrol_path, double walked) {
  const double turned = std::remainder(walked, 2 * patrol_path.length());
  double left = std::abs(turned);
  int next = 1;
  const auto leg = [&] {
    return distance_between(patrol_path.points(next - 1), patrol_path.points(next));
  };
  for (; next + 1 < patrol_path.points_size() && left > leg(); ++next) left -= leg();
  const v1::Point& from = patrol_path.points(next - 1);
  const v1::Point& to = patrol_path.points(next);
  const double angle = std::atan2(to.y() - from.y(), to.x() - from.x());
  v1::ObserverMove pose;
  pose.mutable_position()->set_x(from.x() + left * std::cos(angle));
  pose.mutable_position()->set_y(from.y() + left * std::sin(angle));
  pose.set_heading_degrees(angle * 180 / std::numbers::pi + (turned < 0 ? 180 : 0));
  return pose;
}

}  // namespace

LevelInfo survey(const sdk::Environment& level, const v1::Scenario& scenario,
                 const Options& options) {
  const v1::Environment& described = scenario.environment();
  LevelInfo level_info;
  level_info.size = distance_between(described.bounds().min(), described.bounds().max());
  level_info.radius = scenario.queries().empty() ? 0 : scenario.queries(0).radius();
  level_info.doors.assign(described.doors().begin(), described.doors().end());

  const v1::PlaceAnswer entrance = level.run_probe(entrance_of(scenario, level_info)).place();
  for (int i = 0; i < kPlaces && entrance.has_point(); ++i) {
    v1::Probe probe;
    probe.set_radius(level_info.radius);
    *probe.mutable_random_point()->mutable_from() = entrance.point();
    probe.mutable_random_point()->set_seed(options.seed * kPlaces + i);
    const v1::PlaceAnswer place = level.run_probe(probe).place();
    if (place.has_point()) level_info.places.push_back(place.point());
  }
  for (std::size_t i = 1;
       i < level_info.places.size() && level_info.patrol_paths.size() < kPatrolPaths; i += 2) {
    v1::PathQuery query =
        trip_between(level_info.places[i - 1], level_info.places[i], level_info.radius);
    query.set_stealth_weight(0);
    const v1::Path path = level.plan_path(query).path();
    if (path.length() > 0) level_info.patrol_paths.push_back(path);
  }
  if (level_info.patrol_paths.empty())
    throw BadInput("the level has no room for an agent to walk in");
  return level_info;
}

Script::Script(const LevelInfo& level_info, const Options& options, std::uint32_t match)
    : level_info_(level_info),
      options_(options),
      doors_(level_info.doors),
      // Staggered, since real matches do not change their levels all at once.
      next_change_at_(options.change_seconds * (match + 0.5) / options.matches) {
  // Takes 32 bits from each value.
  std::seed_seq seed{options.seed, options.seed >> 32U, std::uint64_t{match}};
  random_.seed(seed);
  for (std::uint32_t i = 0; i < options.guards; ++i)
    patrol_paths_.push_back(&any_of(level_info.patrol_paths));
}

v1::TickRequest Script::frame(std::uint64_t number, bool is_first) {
  const double time = number / options_.fps;
  v1::TickRequest frame;
  frame.set_frame(number);
  for (std::size_t i = 0; i < patrol_paths_.size(); ++i) {
    const double head_start = 10.0 * i;  // Seconds. Separates guards that share a path.
    v1::ObserverMove pose =
        pose_along(*patrol_paths_[i], (time + head_start) * kSpeed * level_info_.size);
    pose.set_id("load-guard-" + std::to_string(i));
    if (!is_first) {
      *frame.mutable_observer_changes()->add_move() = std::move(pose);
      continue;
    }
    v1::Observer& guard = *frame.mutable_observer_changes()->add_set();
    guard.set_id(pose.id());
    *guard.mutable_position() = pose.position();
    guard.set_heading_degrees(pose.heading_degrees());
    guard.set_fov_degrees(90);
    guard.set_range(kGuardRange * level_info_.size);
  }
  for (std::uint32_t i = 0; i < options_.queries; ++i) {
    const v1::Point& start = any_of(level_info_.places);
    *frame.add_queries() = trip_between(start, any_of(level_info_.places), level_info_.radius);
  }
  if (options_.agents > 0) step_agents(number, is_first, frame);
  if (options_.change_seconds > 0 && time >= next_change_at_) {
    next_change_at_ += options_.change_seconds;
    change_level(*frame.mutable_level_changes());
  }
  return frame;
}

void Script::step_agents(std::uint64_t number, bool is_first, v1::TickRequest& frame) {
  frame.set_step_seconds(1 / options_.fps);
  const auto trip_frames = static_cast<std::uint64_t>(std::ceil(kTripSeconds * options_.fps));
  for (std::uint32_t i = 0; i < options_.agents; ++i) {
    if (!is_first && (number + i * trip_frames / options_.agents) % trip_frames != 0) continue;
    v1::Agent& agent = *frame.mutable_crowd_changes()->add_set_agents();
    agent.set_id("load-agent-" + std::to_string(i));
    *agent.mutable_position() = any_of(level_info_.places);
    *agent.mutable_goal() = any_of(level_info_.places);
    agent.set_radius(level_info_.radius);
    agent.set_max_speed(kSpeed * level_info_.size);
  }
}

/// Alternately toggles a door and moves a crate.
void Script::change_level(v1::LevelChanges& changes) {
  if (++changes_ % 2 == 1 && !doors_.empty()) {
    v1::Door& door = doors_[random_() % doors_.size()];
    const bool open = door.state() != v1::DOOR_STATE_SHUT && door.state() != v1::DOOR_STATE_LOCKED;
    door.set_state(open ? v1::DOOR_STATE_SHUT : v1::DOOR_STATE_OPEN);
    v1::DoorSwitch& swing = *changes.add_switch_doors();
    swing.set_id(door.id());
    swing.set_state(door.state());
    return;
  }
  v1::Obstacle& crate = *changes.add_set_obstacles();
  crate.set_id("load-crate");
  *crate.mutable_position() = any_of(level_info_.places);
  const double half = kCrateHalfSide * level_info_.size;
  crate.mutable_box()->mutable_min()->set_x(-half);
  crate.mutable_box()->mutable_min()->set_y(-half);
  crate.mutable_box()->mutable_max()->set_x(half);
  crate.mutable_box()->mutable_max()->set_y(half);
}

}  // namespace skulk::cli::load
