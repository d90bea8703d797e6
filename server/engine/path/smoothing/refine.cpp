#include "server/engine/path/smoothing/refine.hpp"

#include <algorithm>
#include <optional>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/search/lanes.hpp"
#include "server/engine/path/smoothing/path_optimizer.hpp"
#include "server/engine/path/smoothing/tighten.hpp"

namespace skulk {
namespace {

// In legs.
constexpr double kFirstShift = 0.45;
constexpr double kLastShift = 0.05;

constexpr double kFewestLegs = 12;
constexpr double kCoarse = 0.6;  ///< A graph is coarse for legs below this fraction of its spacing.
constexpr int kMostPasses = 4;
constexpr double kLeastGain = 0.002;  ///< The least gain of one pass, as a fraction of the cost.

std::optional<Polyline> taut_if_cheaper(const ExactCost& costs, std::span<const Vec2> stretch) {
  const CostField& field = costs.field();
  const NavQuery& nav = field.nav();
  std::optional<Polyline> taut = Polyline{stretch.front(), stretch.back()};
  if (field.wants_room() || !field.clear(stretch.front(), stretch.back())) {
    const auto start = nav.map().locate(stretch.front());
    const auto end = nav.map().locate(stretch.back());
    taut = start && end ? tighten(nav, field.params(), stretch, *start, *end) : std::nullopt;
    if (!taut) return taut;
  }
  for (std::size_t i = 1; i < taut->size(); ++i) {
    if (costs.extra((*taut)[i - 1], (*taut)[i]) > 0) return std::nullopt;
  }
  return taut;
}

/// Removes the point at `joint`, and its neighbours after `first`, for as long as the line that
/// replaces them fits and costs only its length.
void bridge(const ExactCost& costs, std::size_t first, std::size_t joint, Polyline& line) {
  const auto joins = [&](std::size_t a, std::size_t b) {
    return b < line.size() && costs.field().clear(line[a], line[b]) &&
           costs.extra(line[a], line[b]) == 0;
  };
  if (joint == first || !joins(joint - 1, joint + 1)) return;
  std::size_t before = joint - 1;
  std::size_t after = joint + 1;
  for (bool widened = true; widened;) {
    widened = before > first && joins(before - 1, after);
    if (widened) --before;
    if (joins(before, after + 1)) {
      ++after;
      widened = true;
    }
  }
  line.erase(line.begin() + before + 1, line.begin() + after);
}

/// Only walls shape the best line through unseen space. If pulling a stretch taut would move it
/// into view, its two halves are pulled separately and then bridged.
void append_taut(const ExactCost& costs, std::span<const Vec2> stretch, Polyline& line) {
  if (stretch.size() <= 2) return extend(line, stretch.back());
  if (const auto taut = taut_if_cheaper(costs, stretch)) {
    for (const Vec2 point : *taut) extend(line, point);
    return;
  }
  const std::size_t first = line.size() - 1;
  append_taut(costs, stretch.first(stretch.size() / 2 + 1), line);
  const std::size_t middle = line.size() - 1;
  append_taut(costs, stretch.subspan(stretch.size() / 2), line);
  bridge(costs, first, middle, line);
}

/// Drops the points that a straight line can skip at no more cost.
Polyline with_shortcuts(const ExactCost& costs, std::span<const Vec2> route) {
  Polyline line{route.front()};
  std::vector<double> so_far{0};  // The cost up to each point of `line`.
  for (const Vec2 point : route.subspan(1)) {
    double cost = so_far.back() + costs.cost(std::array{line.back(), point});
    while (line.size() > 1 && costs.field().clear(line.end()[-2], point)) {
      const double direct = so_far.end()[-2] + costs.cost(std::array{line.end()[-2], point});
      if (direct > cost) break;
      cost = direct;
      line.pop_back();
      so_far.pop_back();
    }
    line.push_back(point);
    so_far.push_back(cost);
  }
  return line;
}

/// Runs a PathOptimizer on a route, and pulls the unseen stretches taut.
Polyline relaxed(const QueryContext& context, const ExactCost& costs, const Polyline& route,
                 double leg, double unseen_leg, double shift, BudgetLeft& budget_left) {
  thread_local PathOptimizer optimizer;
  optimizer.lay_along(route, costs, leg, unseen_leg, PathOptimizer::kWholeShift * shift);
  for (; shift > kLastShift * leg && budget_left.has_time(); shift *= PathOptimizer::kShrink) {
    optimizer.relax(costs, shift);
    context.spend(optimizer.size());
  }

  Polyline line{route.front()};
  Polyline stretch = line;
  for (std::size_t i = 1; i < optimizer.size(); ++i) {
    extend(stretch, optimizer.point(i));
    if (i + 1 < optimizer.size() && optimizer.extra(i) == 0 && optimizer.extra(i + 1) == 0)
      continue;
    if (stretch.size() > 2) throw_if_cancelled(budget_left.cancelled());
    append_taut(costs, stretch, line);
    stretch.assign(1, line.back());
  }
  return line;
}

}  // namespace

Polyline refine(const QueryContext& context, const AgentParams& params, const Polyline& route,
                BudgetLeft& budget_left) {
  const double spacing = context.graph.spacing();
  const double wanted = std::min(params.preferred_clearance, length(route));
  const ExactCost costs(context, params, route, 2 * std::max(spacing, wanted),
                        safety_margin(context));
  const double leg =
      std::min(lane_pitch(context, costs.views().least_range()), length(route) / kFewestLegs);
  const double shift = kFirstShift * std::max(leg, wanted);
  if (leg > kCoarse * spacing && !costs.field().wants_room())
    return relaxed(context, costs, route, leg, spacing, shift, budget_left);

  // The route may be further from the best line than one optimizer pass can move it.
  Polyline line = route;
  double cost = kInfinity;
  for (int pass = 0; pass < kMostPasses && budget_left.has_time(); ++pass) {
    line = relaxed(context, costs, with_shortcuts(costs, line), leg, spacing, shift, budget_left);
    if (const double before = std::exchange(cost, costs.cost(line));
        cost > (1 - kLeastGain) * before)
      break;
  }
  // The optimizer can lose a lane that is barely wider than its safety margins.
  const ExactCost bare(context, params, route, 2 * std::max(spacing, wanted), 0);
  return bare.cost(line) <= bare.cost(route) ? line : route;
}

}  // namespace skulk
