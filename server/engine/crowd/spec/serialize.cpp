#include "server/engine/crowd/spec/serialize.hpp"

#include "server/engine/level/limits.hpp"

namespace skulk {

void serialize(Archive& archive, steer::Named& target) { archive(target.id); }
void serialize(Archive& archive, steer::NearestOf& target) { archive(target.team); }
void serialize(Archive& archive, steer::Wander& wander) { archive(wander.turn_degrees_per_second); }
void serialize(Archive& archive, steer::FollowPath& track) { archive(track.points, track.loop); }
void serialize(Archive& archive, steer::FollowField& follow) { archive(follow.field_id); }
void serialize(Archive& archive, steer::StayWithin& stay) { archive(stay.area); }
void serialize(Archive& archive, steer::AvoidObstacles& avoid) { archive(avoid.seconds); }

void serialize(Archive& archive, steer::Aimed& aim) {
  archive.choice(aim.kind, steer::Aimed::Kind::kFollowLeader);
  archive(aim.target, Unbounded(aim.range), aim.gap);
}

void serialize(Archive& archive, steer::Social& social) {
  archive.choice(social.kind, steer::Social::Kind::kFlock);
  archive(social.range);
}

void serialize(Archive& archive, Steering& steering) {
  archive(steering.behaviour, steering.weight, steering.priority, steering.pace);
}

void serialize(Archive& archive, Eyes& eyes) {
  archive(eyes.fov_degrees, Unbounded(eyes.range), eyes.intensity, eyes.falloff,
          eyes.turn_degrees_per_second, eyes.covert);
}

void serialize(Archive& archive, AgentSpec& agent) {
  archive(agent.id, agent.position, agent.goal, agent.radius, agent.max_speed,
          agent.max_acceleration, agent.stealth_weight, agent.team, agent.priority, agent.steering,
          agent.profile, agent.velocity, agent.handle, agent.arrived, agent.timed, agent.tree,
          agent.risk_loving, agent.danger_range, agent.eyes, agent.heading_degrees, agent.route,
          agent.territory, agent.time_margin);
}

void serialize(Archive& archive, BodySpec& body) {
  archive(body.id, body.position, body.radius, body.size, body.heading_degrees, body.layer,
          body.team, body.patrol, body.handle, body.stance, body.sight_radius);
}

void serialize(Archive& archive, WallRepulsion& push) { archive(push.strength, push.decay); }
void serialize(Archive& archive, AttackRing& ring) { archive(ring.teams, ring.range); }
void serialize(Archive& archive, Continuum& flow) { archive(flow.low_density, flow.high_density); }

void serialize(Archive& archive, FieldSpec& field) {
  archive(field.id, field.goals, field.radius, field.stealth_weight, field.profile, field.cell_size,
          field.refresh_seconds, field.wall_repulsion, field.attack_ring, field.continuum);
}

void serialize(Archive& archive, node::Composite& kind) { archive(kind.selects, kind.reactive); }
void serialize(Archive& archive, node::Parallel& kind) { archive(kind.successes); }
void serialize(Archive& archive, node::Repeat& kind) { archive(kind.times); }
void serialize(Archive& archive, node::Timeout& kind) { archive(kind.seconds); }
void serialize(Archive& archive, node::Cooldown& kind) { archive(kind.seconds); }
void serialize(Archive& archive, node::Subtree& kind) { archive(kind.id); }
void serialize(Archive& archive, node::EnemyWithin& kind) { archive(kind.distance); }
void serialize(Archive& archive, node::ExposureAhead& kind) { archive(kind.seconds, kind.above); }
void serialize(Archive& archive, node::Is& kind) {
  archive.choice(kind.alertness, Alertness::kAlert);
}
void serialize(Archive& archive, node::Move& kind) { archive(kind.point, kind.pace, kind.seconds); }
void serialize(Archive& archive, node::Wait& kind) { archive(kind.seconds); }
void serialize(Archive& archive, node::Signal& kind) { archive(kind.text); }
void serialize(Archive& archive, node::Odds& odds) { archive(odds.bold, odds.cautious); }

void serialize(Archive& archive, node::Action& action) {
  archive.choice(action.kind, node::Action::Kind::kSearch);
  archive(action.pace);
}

void serialize(Archive& archive, NodeSpec& spec, std::size_t depth) {
  archive.check(depth <= limits::kTreeDepth, "the depth of a tree");
  archive(spec.kind, spec.name, spec.odds);
  serialize_list(archive, spec.children,
                 [&](NodeSpec& child) { serialize(archive, child, depth + 1); });
}

void serialize(Archive& archive, TreeSpec& tree) {
  archive(tree.id);
  serialize(archive, tree.root, 0);
}

void serialize(Archive& archive, ProbabilityMapSpec& map) {
  archive(map.cell_size, map.speed, map.keys);
}

void serialize(Archive& archive, TeamSpec& team) {
  Detection& rules = team.detection;
  archive(team.id, team.enemies, rules.detect_seconds, rules.suspicious_at, rules.fade_seconds,
          rules.lose_seconds, rules.search_seconds, Unbounded(rules.call_range),
          team.probability_map);
}

void serialize(Archive& archive, CrowdSettings& settings) {
  archive(settings.seed, settings.steps_per_second, settings.plans_per_step,
          settings.work_per_plan);
}

void serialize(Archive& archive, CrowdChanges& specs) {
  archive(specs.settings, specs.set_fields, specs.set_trees, specs.set_teams, specs.set_agents,
          specs.set_bodies);
}

void serialize(Archive& archive, CrowdEvent& event) {
  archive.choice(event.kind, EventKind::kSignal);
  archive(event.number, event.time, event.agent_id, event.handle, event.position, event.link_id,
          event.other_id, event.signal);
}

}  // namespace skulk
