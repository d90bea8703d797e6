#include "server/service/convert_agent.hpp"

#include "server/service/convert_observer.hpp"
#include "server/service/convert_profile.hpp"
#include "server/service/convert_steering.hpp"
#include "server/service/fields.hpp"

namespace skulk::service {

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
  check_count(message.steering_size(), limits::kSteerings, "steering");
  for (int i = 0; i < message.steering_size(); ++i) {
    within({"steering", i}, [&] { agent.steering.push_back(from_proto(message.steering(i))); });
  }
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
  if (agent.velocity) write(*agent.velocity, out->mutable_velocity());
  out->set_handle(agent.handle);
  out->set_arrived(agent.arrived);
  out->set_timed(agent.timed);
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
}

void write(const GoalChange& change, v1::GoalChange* out) {
  out->set_id(change.id);
  if (change.goal) write(*change.goal, out->mutable_goal());
}

}  // namespace skulk::service
