#include "tests/fuzz/draw_game.hpp"

namespace skulk::fuzz {
namespace {

bool chance(Draw& draw, int one_in) { return draw.below(one_in) == one_in - 1; }

std::string id_of(Draw& draw) { return std::to_string(draw.below(4)); }
std::string team_of(Draw& draw) { return draw.one_of({"", "tag"}); }
double speed_of(Draw& draw) { return draw.cell() * draw.one_of({2.0, 8.0, 0.5, 300.0}); }
double seconds_of(Draw& draw) { return draw.one_of({0.5, 0.0, 3.0, 1e-9, 60.0}); }

Patrol patrol_of(Draw& draw) {
  Patrol patrol{.loop = chance(draw, 2)};
  for (int keyframes = 1 + draw.below(3), time = 0; keyframes > 0; --keyframes) {
    patrol.keyframes.push_back({1.0 * time, draw.point(), draw.heading()});
    time += draw.one_of({4, 1, 20});
  }
  return patrol;
}

NodeSpec node_of(Draw& draw, int depth) {
  using namespace node;
  if (depth > 0 && !chance(draw, 3)) {
    const int kind = draw.below(7);
    NodeSpec made{std::vector<Kind>{Composite{chance(draw, 2), chance(draw, 2)},
                                    Parallel{draw.one_of({0U, 1U})}, Stochastic(), Invert(),
                                    Repeat{draw.one_of({0U, 2U})}, Timeout{seconds_of(draw)},
                                    Cooldown{seconds_of(draw)}}[kind]};
    for (int count = kind < 3 ? 1 + draw.below(3) : 1; count > 0; --count) {
      made.children.push_back(node_of(draw, depth - 1));
    }
    return made;
  }
  // clang-format off
  switch (draw.below(12)) {
    case 0: return {Subtree{draw.one_of({"guard", "infiltrator", "0"})}};
    case 1: return {Detected()};
    case 2: return {EnemyWithin{draw.span()}};
    case 3: return {AtGoal()};
    case 4: return {ExposureAhead{seconds_of(draw)}};
    case 5: return {Is{static_cast<Alertness>(draw.below(4))}};
    case 6: return {Move{draw.point()}};
    case 7: return {Wait{seconds_of(draw)}};
    case 8: return {Signal{"text"}};
    default: return {Action{static_cast<Action::Kind>(draw.below(7))}};
  }
  // clang-format on
}

Steering steering_of(Draw& draw) {
  using namespace steer;
  const auto aimed = static_cast<Aimed::Kind>(draw.below(6));
  // clang-format off
  switch (draw.below(9)) {
    case 0: return {Aimed{aimed, draw.point()}};
    case 1: return {Aimed{aimed, Named{id_of(draw)}}};
    case 2: return {Aimed{aimed, NearestOf{"tag"}}};
    case 3: return {Social{static_cast<Social::Kind>(draw.below(4))}};
    case 4: return {Wander()};
    case 5: return {FollowPath{draw.ring(), chance(draw, 2)}};
    case 6: return {FollowField{"0"}};
    case 7: return {StayWithin{draw.ring()}};
    default: return {AvoidObstacles()};
  }
  // clang-format on
}

AgentSpec agent_of(Draw& draw, std::string id) {
  AgentSpec made{std::move(id), draw.point(), draw.point(), draw.span(), speed_of(draw)};
  made.stealth_weight = draw.one_of({10.0, 0.0, 1e6});
  made.team = team_of(draw);
  made.profile = draw.profile();
  made.timed = chance(draw, 3);
  if (chance(draw, 3)) made.eyes = Eyes{draw.one_of({90.0, 360.0}), 6 * draw.cell()};
  if (chance(draw, 3)) {
    made.tree = draw.one_of({"0", "guard", "infiltrator"});
    made.route = draw.some(2, [&](const auto&) { return Waypoint{draw.point()}; });
  } else if (chance(draw, 2)) {
    made.steering = draw.some(2, [&](const auto&) { return steering_of(draw); });
  }
  return made;
}

BodySpec body_of(Draw& draw, const std::string& id) {
  BodySpec made{"body " + id, draw.point(), draw.span()};
  if (chance(draw, 3)) made.size = Vec2{std::exchange(made.radius, 0), draw.span()};
  made.team = team_of(draw);
  if (chance(draw, 3)) made.patrol = patrol_of(draw);
  return made;
}

FieldSpec field_of(Draw& draw, std::string id) {
  FieldSpec made{std::move(id), {draw.point()}, draw.span()};
  made.profile = draw.profile();
  made.cell_size = draw.cell() * draw.one_of({0.5, 3.0});
  if (chance(draw, 3)) made.continuum.emplace();
  if (chance(draw, 3)) made.attack_ring = AttackRing{{"tag"}, draw.span()};
  return made;
}

TeamSpec team_spec_of(Draw& draw) {
  TeamSpec made{team_of(draw)};
  made.detection.detect_seconds = draw.one_of({1e-6, 1.0});
  if (chance(draw, 2)) made.probability_map = ProbabilityMapSpec{draw.cell() * (1 + draw.below(3))};
  return made;
}

}  // namespace

std::vector<Observer> draw_moving_observers(Draw& draw) {
  std::vector<Observer> observers = draw.observers();
  for (Observer& observer : observers) {
    if (chance(draw, 2)) {
      observer.patrol = patrol_of(draw);
    } else if (chance(draw, 3)) {
      const double speed = speed_of(draw);
      observer.velocity = direction(radians(draw.heading())) * speed;
    }
  }
  return observers;
}

TacticalQuery draw_tactical_query(Draw& draw) {
  const Shelter shelter{seconds_of(draw), draw.span()};
  const std::vector<Threat> threats = draw.some(2, [&](const auto&) {
    return Threat{.position = draw.point(), .radius = draw.span(), .keys = draw.tags()};
  });
  TacticalQuery made{draw.one_of<decltype(TacticalQuery::question)>(
                         {ask::Hide{shelter, threats}, ask::Flee{threats},
                          ask::Vantage{draw.point(), shelter}, ask::Alternatives{draw.point()}}),
                     draw.point(), draw.span(), draw.one_of({10.0, 0.0, 1e6})};
  made.profile = draw.profile();
  if (chance(draw, 2)) made.timing = Timing{speed_of(draw)};
  return made;
}

CrowdChanges draw_crowd_changes(Draw& draw) {
  return {.set_fields = draw.some(1, [&](const auto& id) { return field_of(draw, id); }),
          .set_trees = draw.some(1,
                                 [&](const auto& id) {
                                   return TreeSpec{id, node_of(draw, 3)};
                                 }),
          .set_teams = draw.some(1, [&](const auto&) { return team_spec_of(draw); }),
          .remove = draw.some(1, [&](const auto&) { return id_of(draw); }),
          .set_agents = draw.some(4, [&](const auto& id) { return agent_of(draw, id); }),
          .set_bodies = draw.some(2, [&](const auto& id) { return body_of(draw, id); }),
          .set_goals = draw.some(1,
                                 [&](const auto& id) {
                                   return GoalChange{id, draw.point()};
                                 }),
          .place = draw.some(1, [&](const auto&) {
            return Placement{1U + draw.below(6), draw.point()};
          })};
}

}  // namespace skulk::fuzz
