#include "client/viewer/desk/edit_actions.hpp"

#include <algorithm>
#include <cmath>

namespace skulk::viewer {
namespace {

Edit edit_of_actor(const std::string& id) {
  Edit edit;
  edit.chosen.actors = {id};
  return edit;
}

/// In whichever form the patrol has. Every form begins at the same place.
std::vector<v1::Point*> places_of(v1::Observer& guard) {
  if (!guard.has_patrol()) return {guard.mutable_position()};
  v1::Patrol& patrol = *guard.mutable_patrol();
  if (patrol.has_sweep()) return {patrol.mutable_sweep()->mutable_position()};
  std::vector<v1::Point*> places;
  for (auto& stop : *patrol.mutable_keyframes()) places.push_back(stop.mutable_position());
  for (auto& stop : *patrol.mutable_waypoints()) places.push_back(stop.mutable_position());
  return places;
}

/// Turns all of a patrol, so that it begins with this heading.
void turn_patrol(v1::Patrol& patrol, double degrees) {
  if (patrol.has_sweep()) {
    v1::Sweep& sweep = *patrol.mutable_sweep();
    const double turn = degrees - sweep.from_degrees();
    if (sweep.has_to_degrees()) sweep.set_to_degrees(sweep.to_degrees() + turn);
    sweep.set_from_degrees(degrees);
  }
  const auto turn_stops = [&](auto& stops) {
    const double turn = stops.empty() ? 0 : degrees - stops[0].heading_degrees();
    for (auto& stop : stops) stop.set_heading_degrees(stop.heading_degrees() + turn);
  };
  turn_stops(*patrol.mutable_keyframes());
  turn_stops(*patrol.mutable_waypoints());
}

bool leads_somewhere(const v1::Steering& steering) {
  return !steering.has_separation() && !steering.has_cohesion() && !steering.has_alignment() &&
         !steering.has_flock() && !steering.has_avoid_obstacles();
}

}  // namespace

Edit shift_guard(const v1::Observer& guard, Vec2 offset) {
  v1::Observer copy = guard;
  const Vec2 first = to_vec(*places_of(copy).front()) + offset;
  Edit edit = edit_of_actor(guard.id());
  edit.guard = [first](v1::Observer& moved) {
    const std::vector<v1::Point*> places = places_of(moved);
    const Vec2 old_first = to_vec(*places.front());
    for (v1::Point* place : places) *place = to_message(first + (to_vec(*place) - old_first));
  };
  return edit;
}

Edit place_member(const std::string& id, Vec2 place) {
  Edit edit = edit_of_actor(id);
  edit.agent = [place](v1::Agent& agent) { *agent.mutable_position() = to_message(place); };
  edit.body = [place](v1::Body& body) {
    *body.mutable_position() = to_message(place);
    body.clear_patrol();
  };
  return edit;
}

Edit place_obstacle(const std::string& id, Vec2 place) {
  Edit edit;
  edit.chosen.obstacles = {id};
  edit.obstacle = [place](v1::Obstacle& moved) { *moved.mutable_position() = to_message(place); };
  return edit;
}

Edit turn_cone(const std::string& id, const v1::Observer* guard, double degrees) {
  Edit edit = edit_of_actor(id);
  if (guard == nullptr) {
    edit.agent = [degrees](v1::Agent& agent) { agent.set_heading_degrees(degrees); };
  } else if (guard->patrol().keyframes().empty()) {
    edit.guard = [degrees](v1::Observer& turned) { turned.set_heading_degrees(degrees); };
  } else {
    const double first =
        guard->patrol().keyframes(0).heading_degrees() + degrees - guard->heading_degrees();
    edit.guard = [first](v1::Observer& turned) {
      if (turned.has_patrol()) turn_patrol(*turned.mutable_patrol(), first);
    };
  }
  return edit;
}

Edit switch_door(const std::string& id, v1::DoorState state) {
  Edit edit;
  edit.chosen.doors = {id};
  edit.door = [state](v1::Door& door) { door.set_state(state); };
  return edit;
}

Edit send_agents(const Selection& agents, Vec2 goal) {
  Edit edit;
  edit.chosen.actors = agents.actors;
  edit.agent = [goal](v1::Agent& agent) {
    *agent.mutable_goal() = to_message(goal);
    agent.clear_arrived();
    auto& steering = *agent.mutable_steering();
    steering.erase(std::remove_if(steering.begin(), steering.end(), leads_somewhere),
                   steering.end());
  };
  return edit;
}

Edit drive_agent(const std::string& id, std::optional<Vec2> towards) {
  Edit edit = edit_of_actor(id);
  edit.lasting = false;
  edit.agent = [towards](v1::Agent& agent) {
    agent.clear_tree();
    agent.clear_goal();
    agent.clear_steering();
    if (towards) *agent.add_steering()->mutable_seek()->mutable_point() = to_message(*towards);
  };
  return edit;
}

Edit release_agent(const v1::Agent& before) {
  Edit edit = edit_of_actor(before.id());
  edit.lasting = false;
  edit.agent = [before](v1::Agent& agent) {
    agent.set_tree(before.tree());
    *agent.mutable_steering() = before.steering();
    agent.clear_arrived();
    if (before.has_goal()) *agent.mutable_goal() = before.goal();
  };
  return edit;
}

Edit add_obstacle(const std::string& id, const Ring& outline, v1::ObstacleKind kind) {
  Edit edit;
  v1::Obstacle& obstacle = *edit.added.mutable_environment()->add_obstacles();
  obstacle.set_id(id);
  obstacle.set_kind(kind);
  *obstacle.mutable_outline() = to_message(outline);
  return edit;
}

Edit add_guard(const Desk& desk, const std::string& id, Vec2 place, double degrees) {
  Edit edit;
  v1::Observer& guard = *edit.added.add_observers();
  guard.set_id(id);
  *guard.mutable_position() = to_message(place);
  guard.set_heading_degrees(degrees);
  guard.set_fov_degrees(90);
  guard.set_range(desk.bounds().longer_side() / 5);
  return edit;
}

Edit add_agents(const Desk& desk, const std::vector<std::string>& ids, Vec2 place) {
  const auto& others = desk.scene->crowd->specs().set_agents();
  const double side = desk.bounds().longer_side();
  double radius = desk.queries.empty() ? 0 : desk.queries[desk.query_index].radius();
  if (!others.empty()) radius = others[0].radius();
  if (radius == 0) radius = side / 200;

  Edit edit;
  for (std::size_t i = 0; i < ids.size(); ++i) {
    constexpr double kGoldenDegrees = 137.508;  // Packs them as a sunflower does its seeds.
    v1::Agent& agent = *edit.added.add_agents();
    agent.set_id(ids[i]);
    *agent.mutable_position() = to_message(
        place + heading_of(kGoldenDegrees * i) * (i == 0 ? 0 : 1.7 * radius * std::sqrt(i + 0.5)));
    agent.set_radius(radius);
    agent.set_max_speed(others.empty() ? 8 * radius : others[0].max_speed());
    agent.set_layer(desk.new_layer);
  }
  return edit;
}

Edit add_body(const Desk& desk, const std::string& id, Vec2 place, bool box) {
  const double radius = desk.bounds().longer_side() / 40;
  Edit edit;
  v1::Body& body = *edit.added.add_bodies();
  body.set_id(id);
  body.set_layer(v1::LAYER_HUGE);  // So that walkers and flyers both make way.
  *body.mutable_position() = to_message(place);
  if (box) {
    *body.mutable_size() = to_message(Vec2{3 * radius, 2 * radius});
  } else {
    body.set_radius(radius);
  }
  return edit;
}

}  // namespace skulk::viewer
