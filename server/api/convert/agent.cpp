#include "server/api/convert/agent.hpp"

#include "server/api/convert/observer.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/convert/steering.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

Eyes eyes_of(const v1::Eyes& message) {
  Eyes eyes{.falloff = from_proto(message.falloff()), .covert = message.covert()};
  if (message.has_fov_degrees()) eyes.fov_degrees = message.fov_degrees();
  if (message.has_range()) eyes.range = finite(message.range(), "range");
  if (message.has_intensity()) eyes.intensity = message.intensity();
  if (message.has_turn_degrees_per_second()) {
    eyes.turn_degrees_per_second = message.turn_degrees_per_second();
  }
  return eyes;
}

void write_eyes(const Eyes& eyes, v1::Eyes* out) {
  out->set_fov_degrees(eyes.fov_degrees);
  if (eyes.range < kInfinity) out->set_range(eyes.range);
  out->set_intensity(eyes.intensity);
  out->set_falloff(service::to_proto(eyes.falloff));
  out->set_turn_degrees_per_second(eyes.turn_degrees_per_second);
  out->set_covert(eyes.covert);
}

void read_behaviour(const v1::Agent& message, AgentSpec& agent) {
  agent.tree = message.tree();
  if (message.has_risk_loving()) agent.risk_loving = message.risk_loving();
  if (message.has_danger_range()) agent.danger_range = message.danger_range();
  if (message.has_eyes()) agent.eyes = within({"eyes"}, [&] { return eyes_of(message.eyes()); });
  if (message.has_heading_degrees()) agent.heading_degrees = message.heading_degrees();
  check_count(message.route_size(), limits::kWaypoints, "route");
  agent.route = waypoints_of(message.route(), "route");
  check_count(message.territory_size(), limits::kSteeringPoints, "territory", "points");
  agent.territory = from_proto(message.territory());
}

/// Skips default values, so that an agent without behaviour takes no extra bytes.
void write_behaviour_of(const AgentSpec& agent, v1::Agent* out) {
  static const AgentSpec usual;
  out->set_tree(agent.tree);
  if (agent.risk_loving != usual.risk_loving) out->set_risk_loving(agent.risk_loving);
  if (agent.danger_range) out->set_danger_range(*agent.danger_range);
  if (agent.eyes) write_eyes(*agent.eyes, out->mutable_eyes());
  if (agent.heading_degrees) out->set_heading_degrees(*agent.heading_degrees);
  for (const Waypoint& waypoint : agent.route) write(waypoint, out->add_route());
  write(agent.territory, out->mutable_territory());
}

}  // namespace

AgentSpec from_proto(const v1::Agent& message) {
  AgentSpec agent{.id = message.id(),
                  .radius = message.radius(),
                  .max_speed = message.max_speed(),
                  .team = message.team(),
                  .priority = message.priority(),
                  .handle = message.handle(),
                  .arrived = message.arrived(),
                  .timed = message.timed()};
  if (message.has_position()) agent.position = from_proto(message.position());
  if (message.has_goal()) agent.goal = from_proto(message.goal());
  if (message.has_velocity()) agent.velocity = from_proto(message.velocity());
  if (message.has_max_acceleration()) agent.max_acceleration = message.max_acceleration();
  if (message.has_stealth_weight()) agent.stealth_weight = message.stealth_weight();
  agent.profile = profile_of(message);
  if (message.has_time_margin()) agent.time_margin = message.time_margin();
  check_count(message.steering_size(), limits::kSteerings, "steering");
  for (int i = 0; i < message.steering_size(); ++i) {
    within({"steering", i}, [&] { agent.steering.push_back(from_proto(message.steering(i))); });
  }
  read_behaviour(message, agent);
  return agent;
}

BodySpec from_proto(const v1::Body& message) {
  require(message.has_position() || message.has_patrol(), "position");
  require(message.shape_case() != v1::Body::SHAPE_NOT_SET, "shape");
  BodySpec body{.id = message.id(),
                .position = from_proto(message.position()),
                .radius = message.radius(),
                .heading_degrees = message.heading_degrees(),
                .team = message.team(),
                .handle = message.handle()};
  body.layer = from_proto(message.layer());
  body.stance = from_proto(message.stance());
  if (message.has_sight_radius()) body.sight_radius = message.sight_radius();
  if (message.has_size()) body.size = from_proto(message.size());
  if (message.has_patrol()) body.patrol = patrol_of(message.patrol());
  return body;
}

GoalChange from_proto(const v1::GoalChange& message) {
  GoalChange change{.id = message.id()};
  if (message.has_goal()) change.goal = from_proto(message.goal());
  return change;
}

void write(const AgentSpec& agent, v1::Agent* out) {
  out->set_id(agent.id);
  if (agent.position) write(*agent.position, out->mutable_position());
  if (agent.goal) write(*agent.goal, out->mutable_goal());
  out->set_radius(agent.radius);
  out->set_max_speed(agent.max_speed);
  if (agent.max_acceleration) out->set_max_acceleration(*agent.max_acceleration);
  out->set_stealth_weight(agent.stealth_weight);
  out->set_team(agent.team);
  out->set_priority(agent.priority);
  for (const Steering& steering : agent.steering) write(steering, out->add_steering());
  write_profile(agent.profile, out);
  if (agent.time_margin) out->set_time_margin(*agent.time_margin);
  if (agent.velocity) write(*agent.velocity, out->mutable_velocity());
  out->set_handle(agent.handle);
  out->set_arrived(agent.arrived);
  out->set_timed(agent.timed);
  write_behaviour_of(agent, out);
}

void write(const BodySpec& body, v1::Body* out) {
  out->set_id(body.id);
  write(body.position, out->mutable_position());
  if (body.size) {
    write(*body.size, out->mutable_size());
  } else {
    out->set_radius(body.radius);
  }
  out->set_heading_degrees(body.heading_degrees);
  out->set_layer(to_proto(body.layer));
  out->set_team(body.team);
  if (body.patrol) write_patrol(*body.patrol, out->mutable_patrol());
  out->set_handle(body.handle);
  out->set_stance(to_proto(body.stance));
  if (body.sight_radius) out->set_sight_radius(*body.sight_radius);
}

void write(const GoalChange& change, v1::GoalChange* out) {
  out->set_id(change.id);
  if (change.goal) write(*change.goal, out->mutable_goal());
}

}  // namespace skulk::service
