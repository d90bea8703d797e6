#include "server/engine/crowd/agent/path_follower.hpp"

#include "server/engine/crowd/agent/agent_proxy.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "server/engine/path/cost/measure.hpp"

namespace skulk {
namespace {

/// The fraction by which a path's cost may rise before the agent replans.
constexpr double kSpoilt = 0.1;

/// Simplifies a path, and returns the indices of the points to keep. Most points on curves go.
std::vector<std::size_t> shaping_points(const Path& path, const QueryContext& context,
                                        const CostField& costs) {
  const Polyline& line = path.points;
  const double slack = std::min(costs.params().body.radius, costs.cell()) / 8;
  const auto can_join = [&](std::size_t from, std::size_t to) {
    const Segment chord{line[from], line[to]};
    for (std::size_t i = from + 1; i < to; ++i) {
      if (chord.squared_distance(line[i]) > squared(slack)) return false;
    }
    const bool comes_into_view =
        costs.params().stealth_weight > 0 && costs.may_cost_extra(box_of(chord)) &&
        meets_more_views(context, chord, std::span(line).subspan(from, to - from + 1));
    return !comes_into_view &&
           costs.nav().clear(chord.from, chord.to, 0.995 * costs.params().body.radius);
  };
  std::vector<bool> pinned(line.size());
  for (const LinkUse& use : path.links) {
    pinned[use.point_index] = true;
    pinned[use.point_index + 1] = true;
  }
  for (std::size_t i = 1; i + 1 < path.times.size(); ++i) {
    const double before = distance(line[i - 1], line[i]) * (path.times[i + 1] - path.times[i]);
    const double after = distance(line[i], line[i + 1]) * (path.times[i] - path.times[i - 1]);
    if (std::abs(before - after) >= 0.01 * before) pinned[i] = true;  // The speed changes.
  }
  std::vector<std::size_t> kept{0};
  for (std::size_t i = 1; i < line.size(); ++i) {
    if (i + 1 == line.size() || pinned[i] || !can_join(kept.back(), i + 1)) kept.push_back(i);
  }
  return kept;
}

const PathFollower::Bottleneck* first_after(std::span<const PathFollower::Bottleneck> all,
                                            double along) {
  const auto found = std::ranges::upper_bound(all, along, {}, &PathFollower::Bottleneck::to);
  return found != all.end() ? &*found : nullptr;
}

}  // namespace

PathFollower::PathFollower(const Path& path, const QueryContext& context, const AgentParams& params)
    : end_(path.points.back()), attraction_(path.points.front()), links_(path.links) {
  const CostField costs(context, params);
  const std::vector<std::size_t> kept = shaping_points(path, context, costs);
  points_.reserve(kept.size());
  double along = 0;
  Vec2 before = attraction_;
  std::vector<Timetable::Entry> entries;
  for (const std::size_t index : kept) {
    const Vec2 offset = path.points[index] - end_;
    along += distance(std::exchange(before, path.points[index]), path.points[index]);
    points_.push_back(
        {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(along)});
    if (!path.times.empty()) entries.push_back({path.times[index], points_.back().along});
  }
  timetable_ = Timetable(std::move(entries));
  for (LinkUse& use : links_) {
    use.point_index = std::ranges::lower_bound(kept, use.point_index) - kept.begin();
  }
  length_ = points_.back().along;
  stop_ = points_[last()].along;
  price(costs);
}

std::size_t PathFollower::first() const {
  return links_passed_ == 0 ? 0 : links_[links_passed_ - 1].point_index + 1;
}

std::size_t PathFollower::last() const {
  return links_passed_ < links_.size() ? links_[links_passed_].point_index : points_.size() - 1;
}

std::size_t PathFollower::leg_at(double along) const {
  std::size_t leg = leg_;
  while (leg < last() && points_[leg + 1].along <= along) ++leg;
  while (leg > first() && points_[leg].along > along) --leg;
  return leg;
}

Vec2 PathFollower::point_at(double along) const {
  const std::size_t leg = leg_at(along);
  if (leg == last()) return point(leg);
  const double from = points_[leg].along;
  return lerp(point(leg), point(leg + 1), (along - from) / (points_[leg + 1].along - from));
}

std::optional<Vec2> PathFollower::place_at(double along) const {
  along = std::max(along, 0.0);
  const std::size_t next =
      std::ranges::upper_bound(points_, along, {}, &Waypoint::along) - points_.begin();
  if (next == points_.size()) return end_;
  const double from = points_[next - 1].along;
  const bool in_link = is_link(links_, next - 1);
  if (in_link && along > from) return std::nullopt;
  return lerp(point(next - 1), point(next), (along - from) / (points_[next].along - from));
}

void PathFollower::move_to(double along) {
  if (along >= stop_) swing_ = {};
  ahead_ = along;
  leg_ = leg_at(along);
  attraction_ = point_at(along);
}

// Tests the exact views, since the map is too coarse for a path that hugs a view. A shallow cut is
// allowed, because the agent slides along a view as along a wall.
bool PathFollower::cuts_into_view(Vec2 position, double along, const CostField& costs) const {
  thread_local std::vector<Interval> seen;
  if (costs.params().stealth_weight == 0) return false;
  const Segment move{position, point_at(along)};
  return std::ranges::any_of(costs.visibility_field().views(), [&](const auto& view) {
    const BodyView body(*view, {costs.visibility_field().render_target().radius / 2});
    if (!body.box().meets(box_of(move))) return false;
    body.find_seen(move, seen);
    return !seen.empty() && seen[0].from > 0 && !leads_into(body, position, along);
  });
}

bool PathFollower::costs_no_more(Vec2 position, double along, const CostField& costs) const {
  const Vec2 to = point_at(along);
  if (!costs.may_cost_extra(box_of({position, to}))) return true;
  const double step = costs.cell();
  const double straight = costs.extra(position, to, step);
  if (straight == 0) return true;
  if (cuts_into_view(position, along, costs)) return false;
  double by_path = costs.extra(position, attraction_, step);
  Vec2 from = attraction_;
  for (std::size_t i = leg_ + 1, end = leg_at(along); i <= end; ++i) {
    by_path += costs.extra(std::exchange(from, point(i)), point(i), step);
  }
  return straight <= by_path + costs.extra(from, to, step) + step / 16;
}

bool PathFollower::look_ahead(Vec2 position, double reach, double least, const CostField& costs) {
  const double away = distance(position, attraction_);
  // An agent that has been pushed aside may advance without returning to the path first.
  const Vec2 onward = leg_ < last() ? unit(point(leg_ + 1) - point(leg_)) : Vec2{};
  const double behind = std::max(dot(attraction_ - position, onward), 0.0);
  const double end = std::min(stop_, leash_);
  double stride = std::min({reach - behind, 2 * reach - away, end - ahead_, 4 * stride_});
  const double shortest = std::min(costs.params().body.radius / 8, stride);
  held_back_ = false;
  for (int attempt = 0; stride > 0 && stride >= shortest && (attempt < 2 || away < least);
       ++attempt, stride /= 3) {
    const double along = std::min(ahead_ + stride * (1 + 1e-9), end);
    stride_ = std::max({stride, shortest, attempt == 0 ? stride_ : 0});
    if (!costs.clear(position, point_at(along))) continue;
    // The agent must not reach the attraction point, or it would have no direction.
    if (away + stride < 2 * least ? !cuts_into_view(position, along, costs)
                                  : costs_no_more(position, along, costs)) {
      move_to(along);
      return true;
    }
    held_back_ = true;
  }
  // Pull the attraction point back until the line to it clears the walls, and ideally the views.
  const double start = points_[first()].along;
  const double nearest = std::min(least, costs.params().body.radius);
  for (const bool heeds_views : {true, false}) {
    for (double back = 0; back < 2 * reach; back = 2 * back + reach / 16) {
      const double along = std::max(ahead_ - back, start);
      if (heeds_views && back > 0 && distance(position, point_at(along)) < nearest) break;
      if (!costs.clear(position, point_at(along))) continue;
      if (heeds_views && cuts_into_view(position, along, costs)) continue;
      move_to(along);
      return true;
    }
  }
  return false;
}

void PathFollower::swing_wide(Vec2 position, Lanes lanes, const CostField& costs) {
  swing_ = {};
  if (lanes.left <= 0 || at_stop() || on_leash()) return;
  const CorridorMap& map = costs.nav().map();
  const double radius = costs.params().body.radius;
  const std::optional<Location> place = map.locate(attraction_);
  if (!place || place->clearance >= radius + lanes.left) return;
  const auto off_wall = [&](double gap) {
    return map.axis().on_spoke(place->edge, place->fraction, radius + gap).point - attraction_;
  };
  Vec2 swing = off_wall(lanes.left);
  if (cross(attraction_ - position, swing) > 0) {
    if (place->clearance >= radius + lanes.right) return;
    swing = off_wall(lanes.right);
  }
  // The cap lets the agent still approach an attraction point that cannot advance.
  swing = capped(swing, 0.7 * distance(position, attraction_));
  for (int attempt = 0; attempt < 2; ++attempt, swing = swing / 2) {
    const Vec2 aim = attraction_ + swing;
    const double step = 2 * costs.cell();
    const bool too_costly = costs.may_cost_extra(box_of({position, aim})) &&
                            costs.extra(position, aim, step) >
                                4 * costs.extra(position, attraction_, step) + step + lanes.worth;
    if (too_costly || !costs.clear(position, aim)) continue;
    swing_ = swing;
    return;
  }
}

bool PathFollower::leads_into(const BodyView& view, Vec2 position, double along) const {
  thread_local std::vector<Interval> seen;
  const double here = ahead_ - distance(position, attraction_);
  Vec2 from = point_at(std::max<double>(here, points_[first()].along));
  for (std::size_t leg = leg_at(here), end = leg_at(along); leg <= end; ++leg) {
    const Vec2 to = leg < end ? point(leg + 1) : point_at(along);
    view.find_seen({std::exchange(from, to), to}, seen);
    if (!seen.empty()) return true;
  }
  return false;
}

Guidance PathFollower::guidance(Vec2 position) const {
  const double away = distance(position, attraction_);
  return {unit(attraction_ + swing_ - position), away + (length_ - ahead_),
          held_back_ ? away : kInfinity, end_};
}

void PathFollower::find_bottlenecks(const CorridorMap& map, double radius) {
  constexpr double kMostLooks = 2000;
  constexpr double kQueueRoomRadii = 20;
  if (std::exchange(surveyed_, true)) return;
  const double least_step = std::max(radius, length_ / kMostLooks);
  std::optional<Bottleneck> open;
  for (double along = 0; along < length_;) {
    const std::optional<Vec2> point = place_at(along);
    const std::optional<Location> place = point ? map.locate(*point) : std::nullopt;
    if (place && is_narrow(map, *place, radius)) {
      if (!open) open = {.entry = *point, .from = along};
    } else if (open) {
      bottlenecks_.push_back({open->entry, point.value_or(open->entry), open->from, along});
      open.reset();
    }
    along += std::max(least_step, place ? place->clearance - 2 * radius : 0);
  }
  for (std::size_t i = 1; i < bottlenecks_.size(); ++i) {
    const Bottleneck& before = bottlenecks_[i - 1];
    if (bottlenecks_[i].from - before.to > kQueueRoomRadii * radius) continue;
    if (chains_.empty() || chains_.back().to != before.to) chains_.push_back(before);
    chains_.back().exit = bottlenecks_[i].exit;
    chains_.back().to = bottlenecks_[i].to;
  }
}

const PathFollower::Bottleneck* PathFollower::bottleneck_ahead(Vec2 position) const {
  return bottlenecks_.empty() ? nullptr : first_after(bottlenecks_, along(position));
}

const PathFollower::Bottleneck* PathFollower::chain_ahead(Vec2 position) const {
  return first_after(chains_, along(position));
}

const LinkUse* PathFollower::link_ahead() const {
  return links_passed_ < links_.size() && at_stop() ? &links_[links_passed_] : nullptr;
}

void PathFollower::pass_link() {
  ++links_passed_;
  leg_ = first();
  stop_ = points_[last()].along;
  move_to(points_[leg_].along);
}

template <typename Visit>
void PathFollower::visit_rest(const Visit& visit) const {
  auto link = links_.rbegin();
  for (std::size_t leg = points_.size() - 1; leg-- > leg_;) {
    if (link != links_.rend() && link->point_index == leg) {
      ++link;
    } else {
      visit(leg);
    }
  }
}

bool PathFollower::passable(const CostField& costs) const {
  const NavQuery& nav = costs.nav();
  const Body& body = costs.params().body;
  for (const LinkUse& use : std::span(links_).subspan(links_passed_)) {
    std::vector<OffMeshArc> link_arcs;
    if (const Link* link = nav.overlay().link(use.link_id)) {
      append_link_arcs(nav, *link, body.radius, link_arcs);
    }
    const auto is_this = [&](const OffMeshArc& link_arc) {
      return distance(link_arc.from.shown, point(use.point_index)) <= body.radius &&
             distance(link_arc.to.shown, point(use.point_index + 1)) <= body.radius;
    };
    if (std::ranges::none_of(link_arcs, is_this)) return false;
  }
  bool clear = nav.map().locate(end_).has_value();
  visit_rest([&](std::size_t leg) {
    clear = clear && costs.clear(leg == leg_ ? attraction_ : point(leg), point(leg + 1));
  });
  return clear;
}

void PathFollower::price(const CostField& costs) {
  double extra = 0;
  visit_rest([&](std::size_t leg) {
    points_[leg + 1].extra = static_cast<float>(extra);
    extra += costs.extra(point(leg), point(leg + 1), 2 * costs.cell());
    points_[leg].extra = static_cast<float>(extra);
  });
}

bool PathFollower::cost_has_risen(const CostField& costs, double reach) const {
  const double end = std::min(ahead_ + reach, length_);
  double extra = 0;
  double planned = 0;
  visit_rest([&](std::size_t leg) {
    const Waypoint& from = points_[leg];
    const Waypoint& to = points_[leg + 1];
    if (from.along >= end || from.along == to.along) return;
    // A leg may count in part, as if its planned cost were spread evenly.
    const double size = static_cast<double>(to.along) - from.along;
    const double enter = std::max((ahead_ - reach / 2 - from.along) / size, 0.0);
    const double leave = std::min((end - from.along) / size, 1.0);
    const Segment line{lerp(point(leg), point(leg + 1), enter),
                       lerp(point(leg), point(leg + 1), leave)};
    planned += (leave - enter) * (from.extra - to.extra);
    if (costs.may_cost_extra(box_of(line)))
      extra += costs.extra(line.from, line.to, 2 * costs.cell());
  });
  return extra - planned > kSpoilt * (end - ahead_ + planned) + costs.cell();
}

std::optional<double> PathFollower::place_to_rejoin(const CostField& costs, double reach) const {
  constexpr int kSamples = 8;
  if (ahead_ + 2 * reach >= stop_) return std::nullopt;
  std::pair best{kInfinity, 0.0};
  for (int i = 0; i < kSamples && best.first > 0; ++i) {
    const double along = ahead_ + reach + reach * i / kSamples;
    best = std::min(best, {visibility_at(costs.visibility_field().map(), point_at(along)), along});
  }
  return best.second;
}

void PathFollower::append_rest(double along, Path& path) const {
  const std::size_t next = leg_at(along) + 1;
  for (const LinkUse& use : std::span(links_).subspan(links_passed_))
    path.links.push_back({use.link_id, path.points.size() + use.point_index - next});
  for (std::size_t i = next; i < points_.size(); ++i) path.points.push_back(point(i));
}

Polyline PathFollower::stretch(Vec2 position, double along) const {
  Polyline line{position, attraction_};
  for (std::size_t i = leg_ + 1, end = leg_at(along); i <= end; ++i) line.push_back(point(i));
  line.push_back(point_at(along));
  return line;
}

PreviousPath PathFollower::rest(Vec2 position) const {
  PreviousPath path{.points = {position, attraction_}};
  for (std::size_t i = leg_ + 1; i < points_.size(); ++i) path.points.push_back(point(i));
  for (const LinkUse& use : std::span(links_).subspan(links_passed_)) {
    path.links.push_back({use.link_id, use.point_index - leg_ + 1});
  }
  return path;
}

}  // namespace skulk
