#include "server/engine/crowd/following/agent_plan.hpp"

#include <set>

#include "server/engine/crowd/flow_field/flow_field.hpp"
#include "server/engine/crowd/following/timed_following.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/planner.hpp"
#include "server/engine/path/timed/timed_planner.hpp"

namespace skulk {
namespace {

/// Plans a request's query, or a variant of it, in a nav context.
using PlanIn = std::function<Path(const AgentNavContext&, const PathQuery&)>;

/// Adds the standing bodies within `reach` of the path's walked legs, as zone indices of the
/// overlay of `nav_group.with_bodies`.
void add_bodies_near(const Path& path, double reach, const NavGroup& nav_group,
                     std::set<std::uint32_t>& bodies) {
  const std::size_t first_body = nav_group.now->nav().overlay().zones().size();
  for (std::size_t i = 0; i < path.points.size(); ++i) {
    const bool walks_on = i + 1 < path.points.size() && !is_link(path.links, i);
    const Segment leg{path.points[i], path.points[walks_on ? i + 1 : i]};
    const NavQuery& nav = nav_group.with_bodies->nav();
    nav.overlay().visit_lines_near(leg, reach, [&](const Overlay::Line& line) {
      if (!line.is_door && line.owner >= first_body &&
          squared_gap(line.segment, leg, squared(reach)) < squared(reach)) {
        bodies.insert(line.owner);
      }
    });
    if (walks_on && i > 0) continue;
    for (const std::uint32_t zone : nav.excluded_zones_at(leg.from)) {
      if (zone >= first_body) bodies.insert(zone);
    }
  }
}

/// Each barrier slows the search. So this starts from a path that ignores all bodies, and replans
/// round the bodies near the path until the path meets no new body.
std::optional<Path> plan_round_bodies(const NavGroup& nav_group, const PathQuery& query, Path path,
                                      const PlanIn& plan_in) {
  std::set<std::uint32_t> bodies;
  for (double reach = 3 * query.radius; path.status == PathStatus::kFound; reach *= 2) {
    const std::size_t known = bodies.size();
    add_bodies_near(path, 0.99 * query.radius, nav_group, bodies);
    if (bodies.size() == known) return path;
    add_bodies_near(path, reach, nav_group, bodies);
    std::vector<Ring> outlines;
    outlines.reserve(bodies.size());
    for (const std::uint32_t zone : bodies) {
      outlines.push_back(nav_group.with_bodies->nav().overlay().zones()[zone].shape.outline);
    }
    const AgentNavContext nav_context(
        *nav_group.now,
        std::make_shared<const Overlay>(nav_group.now->nav().overlay().with_barriers(outlines)));
    path = plan_in(nav_context, query);
  }
  return std::nullopt;
}

}  // namespace

PlanRequest request_of(const Agent& agent, double time) {
  const MoveTask& move_task = agent.move_task;
  PathQuery query{.start = agent.traversal ? agent.traversal->to : agent.self.position,
                  .radius = agent.self.radius,
                  .stealth_weight = agent.stealth_weight,
                  .allow_partial = true,
                  .name_blockers = false};
  if (move_task.goal) {
    query.goal = move_task.overshoot.value_or(*move_task.goal);
  } else {
    const std::vector<Vec2>& goals = move_task.field->spec().goals;
    query.goal = goals.front();
    query.other_goals.assign(goals.begin() + 1, goals.end());
  }
  if (!move_task.follower.empty() && !move_task.unreachable && !move_task.outdated) {
    query.previous = move_task.follower.rest(query.start);
    query.previous->margin = 1 - std::pow(0.9, 1 + 2 * move_task.changes_of_mind);
  }
  if (plans_in_time(agent)) {
    const double delay = agent.traversal ? std::max(agent.traversal->seconds_left, 0.0) : 0;
    query.profile.layer = agent.self.layer;
    query.timing = {kPlannedPace * agent.cruise_speed(), time + delay};
  }
  const NavGroup& nav_group = *agent.nav_group;
  return {{nav_group.now, plans_round_bodies(agent) ? nav_group.with_bodies : nullptr},
          std::move(query),
          agent.self.radius,
          agent.sight_radius};
}

AgentPlan plan_for(const PlanRequest& request, WorkMeter& meter, const CancelCheck& cancelled) {
  const PlanIn plan_in = [&](const AgentNavContext& nav_context, const PathQuery& asked) {
    QueryContext context = nav_context.context_for(request.radius, request.sight_radius);
    context.meter = &meter;
    return asked.timing ? plan_timed(context, nav_context.forecast().get(), asked, cancelled)
                        : plan_path(context, asked, cancelled);
  };
  const NavGroup& nav_group = request.nav_group;
  AgentPlan plain{plan_in(*nav_group.now, request.query)};
  if (!nav_group.with_bodies || plain.path.status != PathStatus::kFound) return plain;

  // If a body stands on the goal, the path leads up to that body, and then straight on.
  PathQuery query = request.query;
  const NavQuery& walls = nav_group.now->nav();
  const NavQuery& with_bodies = nav_group.with_bodies->nav();
  const Body body = walls.map().body(query.radius);
  const Vec2 goal = plain.path.points.back();
  const bool covered = query.other_goals.empty() &&
                       (with_bodies.excludes(goal) || !with_bodies.clear(goal, goal, body.least));
  if (covered) {
    const auto beside = nearest_fit_in_sight(
        with_bodies, body, goal, kInfinity, walls.map().walls(),
        [&](const Location& fit) { return walls.clear(fit.point, goal, body.least); });
    if (!beside || query.timing) return plain;
    query.goal = beside->point;
  }
  query.allow_partial = false;
  std::optional<Path> path = plan_round_bodies(nav_group, query, plain.path, plan_in);
  if (!path) return plain;
  if (!covered) return {std::move(*path), 0};
  extend(path->points, goal);
  return {std::move(*path), 3 * (distance(query.goal, goal) + query.radius)};
}

}  // namespace skulk
