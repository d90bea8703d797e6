#include "server/engine/path/planner.hpp"

#include <array>

#include "server/engine/path/search/reachability.hpp"
#include "server/engine/path/search/search.hpp"
#include "server/engine/path/search/tight_search.hpp"
#include "server/engine/path/smoothing/finish.hpp"
#include "server/engine/path/smoothing/resume.hpp"

namespace skulk {
namespace {

class Planner {
 public:
  Planner(const QueryContext& context, const PathQuery& query, const CancelCheck& cancelled,
          const Revise& revise)
      : context_(context),
        query_(query),
        revise_(revise),
        cancelled_(cancelled),
        params_{context.corridors.body(query.radius),
                context.visibility_field.views().empty() ? 0 : query.stealth_weight,
                query.preferred_clearance},
        budget_left_(query.budget, cancelled) {}

  Path plan() {
    const std::optional<Endpoint> start = place(query_.start);
    if (!start) return {.status = PathStatus::kStartBlocked, .blockers = zones_at(query_.start)};

    links_ = usable_links(context_, query_.radius, cancelled_);
    const bool any_fits = place_goals(start->place);
    const SearchRequest request{*start, goals_, links_,
                                query_.cost_landmarks && query_.budget.max_seconds == kInfinity};
    if (!goals_.empty()) {
      Path path = go(request, PathStatus::kFound, Method::kUsual);
      if (path.status != PathStatus::kUnreachable) return path;
    }

    Path path{.status = any_fits ? PathStatus::kUnreachable : PathStatus::kGoalBlocked};
    if (!any_fits) path.blockers = zones_at(query_.goal);
    if (goals_.empty() && !query_.allow_partial) return path;
    Reachability reach(context_.nav, params_.body, start->place, links_,
                       Reachability::Bounds::kAll);
    if (holds_a_goal(reach)) {
      if (!context_.nav.has_barriers())
        throw Error("the search missed a way that the corridor map has");
      Path found = go(request, PathStatus::kFound, Method::kAmongBarriers);
      if (found.status != PathStatus::kUnreachable) return found;
    } else if (any_fits && query_.name_blockers) {
      path.blockers = reach.blockers(goals_);
    }
    if (!query_.allow_partial) return path;
    Path partial = go_near(*start, reach);
    partial.blockers = std::move(path.blockers);
    return partial;
  }

  bool can_reach() {
    const std::optional<Endpoint> start = place(query_.start);
    if (!start) return false;
    links_ = usable_links(context_, query_.radius, cancelled_);
    place_goals(start->place);
    if (goals_.empty()) return false;
    Reachability reach(context_.nav, params_.body, start->place, links_,
                       Reachability::Bounds::kAll);
    return holds_a_goal(reach);
  }

 private:
  enum class Method { kUsual, kAmongBarriers };

  [[nodiscard]] bool holds_a_goal(Reachability& reach) const {
    return std::ranges::any_of(goals_,
                               [&](const Endpoint& goal) { return reach.contains(goal.place); });
  }

  /// The excluded zones that hold a point.
  [[nodiscard]] Blockers zones_at(Vec2 point) const {
    Blockers found;
    for (const std::uint32_t zone : context_.nav.excluded_zones_at(point)) {
      found.zone_ids.push_back(context_.nav.overlay().zones()[zone].id);
    }
    std::ranges::sort(found.zone_ids);
    return found;
  }

  [[nodiscard]] std::optional<Endpoint> place(Vec2 point) const {
    return snap_endpoint(context_.nav, params_.body, point,
                         query_.snap_distance.value_or(2 * query_.radius));
  }

  [[nodiscard]] Vec2 asked_goal(std::size_t index) const {
    return index == 0 ? query_.goal : query_.other_goals[index - 1];
  }

  /// Keeps the goals that no wall cuts off. Returns whether the body fits at any goal.
  bool place_goals(const Location& start) {
    Reachability rooms(context_.nav, params_.body, start, links_, Reachability::Bounds::kWalls);
    bool any_fits = false;
    for (std::size_t index = 0; index <= query_.other_goals.size(); ++index) {
      const std::optional<Endpoint> goal = place(asked_goal(index));
      any_fits = any_fits || goal;
      if (!goal || !rooms.contains(goal->place)) continue;
      goals_.push_back(*goal);
      goal_indices_.push_back(index);
    }
    return any_fits;
  }

  /// Plans to the reachable place that is nearest to any goal.
  Path go_near(const Endpoint& start, Reachability& reach) {
    const Endpoint here{start.place, start.shown};
    goals_.assign(1, here);
    goal_indices_.assign(1, 0);
    double least = kInfinity;
    for (std::size_t index = 0; index <= query_.other_goals.size(); ++index) {
      const auto nearest = nearest_fit(context_.nav, params_.body, asked_goal(index), least,
                                       [&](const Location& fit) { return reach.contains(fit); });
      if (!nearest) continue;
      least = distance(nearest->point, asked_goal(index));
      goals_[0] = {*nearest, nearest->point};
      goal_indices_[0] = index;
    }
    for (const Method method : {Method::kUsual, Method::kAmongBarriers}) {
      Path path = go({start, goals_, links_}, PathStatus::kPartial, method);
      if (path.status != PathStatus::kUnreachable) return path;
    }
    return go({start, {&here, 1}}, PathStatus::kPartial, Method::kUsual);
  }

  /// The straight line to the nearest goal, if nothing can be cheaper.
  [[nodiscard]] std::optional<Route> beeline(const SearchRequest& request) const {
    const Vec2 from = request.start.place.point;
    const auto goal = std::ranges::min_element(
        request.goals, {}, [&](const Endpoint& end) { return distance(from, end.place.point); });
    const std::array line{from, goal->place.point};
    const double away = distance(from, line.back());
    const auto may_gain = [&](const OffMeshArc& link_arc) {
      return link_arc.outruns() && distance(from, link_arc.from.place.point) + link_arc.cost < away;
    };
    const double room = std::max(params_.body.least, params_.preferred_clearance);
    if (away >= context_.corridors.axis().step() &&
        (!context_.nav.clear(from, line.back(), room) ||
         (request.links.outruns() && std::ranges::any_of(request.links.arcs(), may_gain)) ||
         !costs_nothing_extra(context_, params_, line))) {
      return std::nullopt;
    }
    return Route{
        {{.from = request.start, .to = *goal, .points = {from, line.back()}, .settled = true}},
        goal - request.goals.begin()};
  }

  /// `status` is the status to report if the path arrives.
  Path go(const SearchRequest& request, PathStatus status, Method method) {
    Path path = choose(request, status, method);
    if (path.points.empty()) return path;
    if (revise_) path = revise_(request, budget_left_, path);
    path.goal_index = goal_indices_[path.goal_index];
    path.cut_short = budget_left_.ran_out();
    return path;
  }

  Path choose(const SearchRequest& request, PathStatus status, Method method) {
    std::optional<Route> route =
        method == Method::kUsual
            ? beeline(request)
            : search_among_barriers(context_, params_.body, request, cancelled_);
    if (!route)
      route = search(AgentGraph(context_, params_), request, query_.allow_partial, budget_left_);
    Path path = path_along(*route, status);
    if (!query_.previous) return path;

    const Route resumed = resume(context_.nav, params_.body, request, *query_.previous);
    if (resumed.walks.empty()) return path;
    Path kept = path_along(resumed, status);
    kept.kept_previous = true;
    return route->goal && path.cost < kept.cost * (1 - query_.previous->margin) ? path : kept;
  }

  Path path_along(const Route& route, PathStatus status) {
    if (route.walks.empty()) {
      if (!budget_left_.ran_out()) return {.status = PathStatus::kUnreachable};
      return {.status = PathStatus::kOutOfBudget, .cut_short = true};
    }
    Path path = path_of(context_, params_, query_, route, budget_left_);
    path.status = route.goal ? status : PathStatus::kOutOfBudget;
    return path;
  }

  const QueryContext& context_;
  const PathQuery& query_;
  const Revise& revise_;
  const CancelCheck& cancelled_;
  AgentParams params_;
  BudgetLeft budget_left_;
  UsableLinks links_;
  std::vector<Endpoint> goals_;
  std::vector<std::size_t> goal_indices_;  ///< For each of `goals_`, its index in the query.
};

}  // namespace

Path plan_path(const QueryContext& context, const PathQuery& query, const CancelCheck& cancelled,
               const Revise& revise) {
  throw_if_cancelled(cancelled);
  return Planner(context, query, cancelled, revise).plan();
}

bool can_reach(const QueryContext& context, const PathQuery& query, const CancelCheck& cancelled) {
  return Planner(context, query, cancelled, {}).can_reach();
}

}  // namespace skulk
