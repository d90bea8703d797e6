#include "server/engine/path/prober.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/features/sweep.hpp"
#include "server/engine/path/cost/measure.hpp"
#include "server/engine/path/search/reachability.hpp"

namespace skulk {
namespace {

/// Random points are drawn from the whole level at first, then from the reachable part's bounds.
constexpr int kWideDraws = 64;
constexpr int kMostDraws = 100'000;

}  // namespace

PlaceAnswer Prober::answer(const ask::NearestFree& question) const {
  const auto end = snap_endpoint(nav_, params_.body, question.point, question.max_distance);
  return {end ? std::optional(end->shown) : std::nullopt};
}

ClearanceAnswer Prober::answer(const ask::Clearance& question) const {
  const Vec2 point = question.point;
  const auto place = context_.corridors.locate(point);
  if (!place || nav_.excludes(point)) return {};
  Vec2 wall = context_.corridors.axis().point_at(place->edge, place->fraction).left;
  for (const Overlay::Line* barrier : nav_.barriers(Box{point, point}.grown(place->clearance))) {
    const Vec2 foot = barrier->segment.nearest(point);
    if (squared(foot - point) < squared(wall - point)) wall = foot;
  }
  return {distance(point, wall), wall};
}

RayAnswer Prober::stuck_at(Vec2 point) const {
  RayAnswer stuck{.hit = true, .point = point};
  const ClearanceAnswer room = answer(ask::Clearance{point});
  if (room.distance == 0) return stuck;
  stuck.normal = unit(point - *room.wall);
  for (const Overlay::Line* barrier : nav_.barriers(Box{point, point}.grown(radius_))) {
    if (barrier->is_door && barrier->segment.nearest(point) == *room.wall) {
      stuck.door_id = nav_.overlay().doors()[barrier->owner].id;
    }
  }
  return stuck;
}

// Ends that lie on a wall, to within rounding, are first moved off the wall.
RayAnswer Prober::answer(const ask::MoveRay& question) const {
  const Body& body = params_.body;
  const auto on_course = [&](Vec2 point) -> std::optional<Vec2> {
    const auto place = context_.corridors.locate(point);
    if (place && nav_.fits(*place, {body.radius, grazing_gap(body)})) return point;
    const auto end = snap_endpoint(nav_, body, point, 0);
    return end ? std::optional(end->place.point) : std::nullopt;
  };
  const auto from = on_course(question.from);
  if (!from) return stuck_at(question.from);
  const auto contact = sweep(nav_, body, *from, on_course(question.to).value_or(question.to));
  if (!contact) return {.point = question.to, .distance = distance(question.from, question.to)};
  return {true, contact->distance > 0 ? contact->center : question.from, contact->distance,
          contact->normal, contact->door != nullptr ? contact->door->id : ""};
}

bool Prober::answer(const ask::Reachable& question) const {
  const Body& body = params_.body;
  const auto start = snap_endpoint(nav_, body, question.from, 2 * radius_);
  const auto goal = snap_endpoint(nav_, body, question.to, 2 * radius_);
  if (!start || !goal) return false;
  const UsableLinks links = usable_links(context_, radius_, cancelled_);
  return Reachability(nav_, body, start->place, links, Reachability::Bounds::kAll)
      .contains(goal->place);
}

PlaceAnswer Prober::answer(const ask::RandomPoint& question) const {
  const auto start = snap_endpoint(nav_, params_.body, question.from, 2 * radius_);
  if (!start) return {};
  const AgentGraph agent_graph(context_, params_);
  const UsableLinks links = usable_links(context_, radius_, cancelled_);
  Reachability reach(nav_, params_.body, start->place, links, Reachability::Bounds::kAll);

  std::mt19937_64 bits(question.seed);
  const auto fraction = [&] { return std::ldexp(static_cast<double>(bits() >> 11U), -53); };
  const auto cut_to = [](const Box& box, const Box& other) {
    return Box{other.nearest(box.min), other.nearest(box.max)};
  };
  const Grid& grid = context_.corridors.walls().grid();
  Box box = cut_to(Box{question.from, question.from}.grown(question.max_distance),
                   Box{grid.origin, grid.center(grid.size() - 1)}.grown(grid.cell_size));
  for (int draw = 0; draw < kMostDraws; ++draw) {
    if (draw == kWideDraws)
      box = cut_to(box, box_in_reach(agent_graph, start->place, links.arcs(), reach));
    if (draw % 1024 == 0) throw_if_cancelled(cancelled_);
    const Vec2 point{std::lerp(box.min.x, box.max.x, fraction()),
                     std::lerp(box.min.y, box.max.y, fraction())};
    if (distance(point, question.from) > question.max_distance) continue;
    const auto place = context_.corridors.locate(point);
    if (place && nav_.fits(*place, params_.body) && reach.contains(*place)) return {point};
  }
  // There is next to no room to move.
  if (distance(start->shown, question.from) > question.max_distance) return {};
  return {start->shown};
}

bool Prober::leads(const std::string& link_id, Vec2 from, Vec2 to) const {
  std::vector<OffMeshArc> link_arcs;
  if (const Link* link = nav_.overlay().link(link_id))
    append_link_arcs(nav_, *link, radius_, link_arcs);
  const double near = radius_ + kNoMove * context_.corridors.axis().step();
  return std::ranges::any_of(link_arcs, [&](const OffMeshArc& link_arc) {
    return distance(from, link_arc.from.shown) <= near && distance(to, link_arc.to.shown) <= near;
  });
}

PathCheckAnswer Prober::answer(const ask::CheckPath& question) const {
  const Polyline& points = question.points;
  PathCheckAnswer check{.path = {.points = {points.front()}, .least_clearance = kInfinity}};
  Path& path = check.path;
  auto use = question.links.begin();
  // The last iteration is a zero-length move that checks the last point.
  for (std::size_t i = 0; i < points.size() && !check.block; ++i) {
    throw_if_cancelled(cancelled_);
    const bool by_link = use != question.links.end() && use->point_index == i;
    const Vec2 next = points[by_link ? i : std::min(i + 1, points.size() - 1)];
    const RayAnswer move = answer(ask::MoveRay{points[i], next});
    const bool in_wall = move.hit && !move.normal;
    path.least_clearance =
        in_wall ? 0 : nav_.clearance(points[i], move.point, path.least_clearance);
    if (move.hit) {
      check.block = move;
      extend(path.points, move.point);
    } else if (by_link && !leads(use->link_id, points[i], points[i + 1])) {
      check.block = {.hit = true, .point = points[i]};
    } else if (i + 1 < points.size()) {
      path.points.push_back(points[i + 1]);
      if (by_link) path.links.push_back(*use++);
    }
  }
  path.status = check.block ? PathStatus::kPartial : PathStatus::kFound;
  // A path that zigzags through many views has more sightings than memory holds.
  constexpr std::size_t kMostSightings = 200'000;
  measure(context_, question.stealth_weight, path, cancelled_, kMostSightings);
  if (check.block) check.block->distance = path.length;
  return check;
}

}  // namespace skulk
