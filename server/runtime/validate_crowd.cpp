#include "server/runtime/validate_crowd.hpp"

#include <fmt/format.h>

#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk {
namespace {

/// The smallest speed or length, so that dividing by it gives a finite result.
constexpr double kLeastAmount = 1e-9;

void check_amount(double value, std::string_view field) {
  must::be_positive(value, limits::kCoordinate, field);
  must::be_within(value, kLeastAmount, limits::kCoordinate, field);
}

void check_behaviour(const steer::Aimed& aim) {
  constexpr std::array kNames{"seek", "flee", "arrive", "pursue", "evade", "follow_leader"};
  const auto field = [&](const char* name) {
    return fmt::format("{}.{}", kNames[static_cast<int>(aim.kind)], name);
  };
  if (const auto* point = std::get_if<Vec2>(&aim.target)) must::be_point(*point, field("point."));
  if (const auto* named = std::get_if<steer::Named>(&aim.target)) {
    must::be_name(named->id, field("id"));
  }
  if (const auto* nearest = std::get_if<steer::NearestOf>(&aim.target)) {
    must::be_name(nearest->team, field("team"), 0);
  }
  if (aim.range != kInfinity) check_amount(aim.range, field("range"));
  must::be_length(aim.gap, field("gap"));
}

void check_behaviour(const steer::Social& social) {
  constexpr std::array kFields{"separation.range", "cohesion.range", "alignment.range",
                               "flock.range"};
  if (social.range) check_amount(*social.range, kFields[static_cast<int>(social.kind)]);
}

void check_behaviour(const steer::Wander& wander) {
  must::be_length(wander.turn_degrees_per_second, "wander.turn_degrees_per_second");
}

void check_behaviour(const steer::FollowPath& track) {
  if (track.points.empty()) return;
  must::be_points(track.points, 2, limits::kSteeringPoints, "follow_path.points");
}

void check_behaviour(const steer::FollowField& follow) {
  must::be_name(follow.field_id, "follow_field");
}

void check_behaviour(const steer::StayWithin& stay) {
  must::be_points(stay.area, 3, limits::kSteeringPoints, "stay_within.points");
}

void check_behaviour(const steer::AvoidObstacles& ray) {
  must::be_positive(ray.seconds, 60, "avoid_obstacles.seconds");
}

void check_layers(const FieldSpec& field) {
  if (const auto& repulsion = field.wall_repulsion) {
    must::be_positive(repulsion->strength, limits::kPrice, "wall_repulsion.strength");
    check_amount(repulsion->decay, "wall_repulsion.decay");
  }
  if (const auto& ring = field.attack_ring) {
    if (ring->teams.empty()) throw InvalidInput("attack_ring.teams", "needs at least 1");
    must::be_names(ring->teams, "attack_ring.teams", 0);
    check_amount(ring->range, "attack_ring.range");
  }
  if (const auto& continuum = field.continuum) {
    must::be_within(continuum->low_density, 0, 1, "continuum.low_density");
    must::be_within(continuum->high_density, 0, 1, "continuum.high_density");
    if (continuum->high_density <= continuum->low_density) {
      throw InvalidInput("continuum.high_density",
                         fmt::format("must be above low_density, {}, is {}", continuum->low_density,
                                     continuum->high_density));
    }
  }
}

}  // namespace

void validate(const AgentSpec& agent) {
  must::be_name(agent.id, "id");
  if (agent.position) must::be_point(*agent.position, "position.");
  if (agent.goal) must::be_point(*agent.goal, "goal.");
  if (agent.velocity) must::be_point(*agent.velocity, "velocity.");
  must::be_length(agent.radius, "radius");
  check_amount(agent.max_speed, "max_speed");
  if (agent.max_acceleration) check_amount(*agent.max_acceleration, "max_acceleration");
  must::be_within(agent.stealth_weight, 0, limits::kStealthWeight, "stealth_weight");
  must::be_name(agent.team, "team", 0);
  must::be_within(agent.priority, -limits::kPriority, limits::kPriority, "priority");
  validate(agent.profile);
  validate_mind(agent);
  must::be_few(agent.steering.size(), limits::kSteerings, "steering", "behaviours");
  must::each(agent.steering, "steering", [](const Steering& steering) {
    std::visit([](const auto& behaviour) { check_behaviour(behaviour); }, steering.behaviour);
    must::be_positive(steering.weight, limits::kPrice, "weight");
    must::be_within(steering.weight, kLeastAmount, limits::kPrice, "weight");
    must::be_positive(steering.pace, 1, "pace");
    must::be_within(steering.pace, kLeastAmount, 1, "pace");
  });
}

void validate(const BodySpec& body) {
  must::be_name(body.id, "id");
  must::be_length(body.sight_radius.value_or(0), "sight_radius");
  must::be_point(body.position, "position.");
  must::be_length(body.radius, "radius");
  if (body.size) {
    check_amount(body.size->x, "size.x");
    check_amount(body.size->y, "size.y");
  }
  must::be_heading(body.heading_degrees);
  must::be_name(body.team, "team", 0);
  if (body.patrol) validate(*body.patrol);
}

void validate(const FieldSpec& field, const Box& bounds) {
  must::be_name(field.id, "id");
  must::be_points(field.goals, field.attack_ring ? 0 : 1, limits::kOtherGoals, "goals");
  must::be_length(field.radius, "radius");
  must::be_within(field.stealth_weight, 0, limits::kStealthWeight, "stealth_weight");
  validate(field.profile);
  if (field.cell_size) check_amount(*field.cell_size, "cell_size");
  check_cell_count(bounds, field.cell_size_within(bounds), limits::kFieldCells, "cell_size");
  must::be_within(field.refresh_seconds, 0, 3600, "refresh_seconds");
  check_layers(field);
}

void validate(const Placement& placement) {
  must::be_point(placement.position, "position.");
  if (placement.velocity) must::be_point(*placement.velocity, "velocity.");
  if (placement.heading_degrees) must::be_heading(*placement.heading_degrees);
}

}  // namespace skulk
