#include "server/engine/planning/planner.hpp"

#include <array>

#include "server/engine/planning/finish.hpp"
#include "server/engine/planning/reach.hpp"
#include "server/engine/planning/resume.hpp"
#include "server/engine/planning/search.hpp"
#include "server/engine/planning/tight_search.hpp"

namespace skulk {
namespace {

class Planner {
 public:
  Planner(const Scene& scene, const PathQuery& query, const CancelCheck& cancelled,
          const Revise& revise)
      : scene_(scene),
        query_(query),
        revise_(revise),
        cancelled_(cancelled),
        traveller_{scene.corridors.body(query.radius),
                   scene.lighting.views().empty() ? 0 : query.stealth_weight,
                   query.preferred_clearance},
        allowance_(query.budget, cancelled) {}

  Path plan() {
    const std::optional<End> start = place(query_.start);
    if (!start) return {.status = PathStatus::kStartBlocked, .blockers = zones_at(query_.start)};

    hops_ = usable_hops(scene_.ground, query_.radius);
    const bool any_fits = place_goals(start->place);
    const Errand errand{*start, goals_, hops_};
    if (!goals_.empty()) {
      Path path = go(errand, PathStatus::kFound, Method::kUsual);
      if (path.status != PathStatus::kUnreachable) return path;
    }

    Path path{.status = any_fits ? PathStatus::kUnreachable : PathStatus::kGoalBlocked};
    if (!any_fits) path.blockers = zones_at(query_.goal);
    if (goals_.empty() && !query_.allow_partial) return path;
    Reach reach(scene_.ground, traveller_.body, start->place, hops_, Reach::Bounds::kAll);
    if (std::ranges::any_of(goals_, [&](const End& goal) { return reach.contains(goal.place); })) {
      if (!scene_.ground.fenced()) throw Error("the search missed a way that the corridor map has");
      Path found = go(errand, PathStatus::kFound, Method::kAmongBarriers);
      if (found.status != PathStatus::kUnreachable) return found;
    } else if (any_fits && query_.name_blockers) {
      path.blockers = reach.blockers(goals_);
    }
    if (!query_.allow_partial) return path;
    Path partial = go_near(*start, reach);
    partial.blockers = std::move(path.blockers);
    return partial;
  }

 private:
  enum class Method { kUsual, kAmongBarriers };

  /// The excluded zones that hold a point.
  [[nodiscard]] Blockers zones_at(Vec2 point) const {
    Blockers found;
    for (const std::uint32_t zone : scene_.ground.excluded_zones_at(point)) {
      found.zone_ids.push_back(scene_.ground.overlay().zones()[zone].id);
    }
    std::ranges::sort(found.zone_ids);
    return found;
  }

  [[nodiscard]] std::optional<End> place(Vec2 point) const {
    return place_end(scene_.ground, traveller_.body, point,
                     query_.snap_distance.value_or(2 * query_.radius));
  }

  [[nodiscard]] Vec2 asked_goal(std::size_t index) const {
    return index == 0 ? query_.goal : query_.other_goals[index - 1];
  }

  /// Keeps the goals that no wall parts from the start. Returns whether the body fits at any goal.
  bool place_goals(const Location& start) {
    Reach rooms(scene_.ground, traveller_.body, start, hops_, Reach::Bounds::kWalls);
    bool any_fits = false;
    for (std::size_t index = 0; index <= query_.other_goals.size(); ++index) {
      const std::optional<End> goal = place(asked_goal(index));
      any_fits = any_fits || goal;
      if (!goal || !rooms.contains(goal->place)) continue;
      goals_.push_back(*goal);
      goal_indices_.push_back(index);
    }
    return any_fits;
  }

  /// To the reachable place that is nearest to any goal.
  Path go_near(const End& start, Reach& reach) {
    const End here{start.place, start.shown};
    goals_.assign(1, here);
    goal_indices_.assign(1, 0);
    double least = kInfinity;
    for (std::size_t index = 0; index <= query_.other_goals.size(); ++index) {
      const auto nearest = nearest_fit(scene_.ground, traveller_.body, asked_goal(index), least,
                                       [&](const Location& fit) { return reach.contains(fit); });
      if (!nearest) continue;
      least = distance(nearest->point, asked_goal(index));
      goals_[0] = {*nearest, nearest->point};
      goal_indices_[0] = index;
    }
    for (const Method method : {Method::kUsual, Method::kAmongBarriers}) {
      Path path = go({start, goals_, hops_}, PathStatus::kPartial, method);
      if (path.status != PathStatus::kUnreachable) return path;
    }
    return go({start, {&here, 1}}, PathStatus::kPartial, Method::kUsual);
  }

  /// The straight line to the nearest goal, if nothing can be cheaper.
  [[nodiscard]] std::optional<Route> beeline(const Errand& errand) const {
    const Vec2 from = errand.start.place.point;
    const auto goal = std::ranges::min_element(
        errand.goals, {}, [&](const End& end) { return distance(from, end.place.point); });
    const std::array line{from, goal->place.point};
    const double away = distance(from, line.back());
    const auto may_gain = [&](const Hop& hop) {
      return hop.outruns() && distance(from, hop.from.place.point) + hop.cost < away;
    };
    const double room = std::max(traveller_.body.least, traveller_.preferred_clearance);
    if (away >= scene_.corridors.axis().step() &&
        (!scene_.ground.clear(from, line.back(), room) ||
         std::ranges::any_of(errand.hops, may_gain) ||
         !costs_nothing_extra(scene_, traveller_, line))) {
      return std::nullopt;
    }
    return Route{
        {{.from = errand.start, .to = *goal, .points = {from, line.back()}, .settled = true}},
        goal - errand.goals.begin()};
  }

  /// `status` is that of a path that arrives.
  Path go(const Errand& errand, PathStatus status, Method method) {
    Path path = choose(errand, status, method);
    if (path.points.empty()) return path;
    if (revise_) path = revise_(errand, allowance_, path);
    path.goal_index = goal_indices_[path.goal_index];
    path.cut_short = allowance_.ran_out();
    return path;
  }

  Path choose(const Errand& errand, PathStatus status, Method method) {
    std::optional<Route> route =
        method == Method::kUsual
            ? beeline(errand)
            : search_among_barriers(scene_, traveller_.body, errand, cancelled_);
    if (!route)
      route = search(Network(scene_, traveller_), errand, query_.allow_partial, allowance_);
    Path path = path_along(*route, status);
    if (!query_.previous) return path;

    const Route resumed = resume(scene_.ground, traveller_.body, errand, *query_.previous);
    if (resumed.walks.empty()) return path;
    Path kept = path_along(resumed, status);
    kept.kept_previous = true;
    return route->goal && path.cost < kept.cost * (1 - query_.previous->margin) ? path : kept;
  }

  Path path_along(const Route& route, PathStatus status) {
    if (route.walks.empty()) {
      if (!allowance_.ran_out()) return {.status = PathStatus::kUnreachable};
      return {.status = PathStatus::kOutOfBudget, .cut_short = true};
    }
    Path path = path_of(scene_, traveller_, query_, route, allowance_);
    path.status = route.goal ? status : PathStatus::kOutOfBudget;
    return path;
  }

  const Scene& scene_;
  const PathQuery& query_;
  const Revise& revise_;
  const CancelCheck& cancelled_;
  Traveller traveller_;
  Allowance allowance_;
  std::vector<Hop> hops_;
  std::vector<End> goals_;
  std::vector<std::size_t> goal_indices_;  ///< For each of those, its place in the query.
};

}  // namespace

Path plan_path(const Scene& scene, const PathQuery& query, const CancelCheck& cancelled,
               const Revise& revise) {
  throw_if_cancelled(cancelled);
  return Planner(scene, query, cancelled, revise).plan();
}

}  // namespace skulk
