#include "server/engine/planning/refine.hpp"

#include <algorithm>
#include <optional>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/band.hpp"
#include "server/engine/planning/tighten.hpp"

namespace skulk {
namespace {

constexpr double kFirstShift = 0.6;  // Of the graph's spacing.
// In cells of the map.
constexpr double kLastShift = 0.25;
constexpr double kFinestSamples = 2.5;
constexpr double kCoarsestSamples = 4;

std::optional<Polyline> taut_if_cheaper(const CostField& field, std::span<const Vec2> stretch) {
  const Ground& ground = field.ground();
  std::optional<Polyline> taut = Polyline{stretch.front(), stretch.back()};
  if (field.wants_room() || !field.clear(stretch.front(), stretch.back())) {
    const auto start = ground.map().locate(stretch.front());
    const auto end = ground.map().locate(stretch.back());
    taut = start && end ? tighten(ground, field.traveller(), stretch, *start, *end) : std::nullopt;
    if (!taut) return taut;
  }
  const auto in_dark = [&](Vec2 a, Vec2 b) { return distance(a, b) + ground.door_toll(a, b); };
  const auto cost = [&](Vec2 a, Vec2 b) { return field.cost(a, b, kFinestSamples * field.cell()); };
  if (sum_over_legs(*taut, cost) > sum_over_legs(stretch, in_dark) + 1e-3 * field.cell())
    return std::nullopt;
  return taut;
}

/// Takes out the point at `joint`, and those beside it but after `first`, for as long as the line
/// that replaces them fits and costs only its length.
void bridge(const CostField& field, std::size_t first, std::size_t joint, Polyline& line) {
  const auto joins = [&](std::size_t a, std::size_t b) {
    return b < line.size() && field.clear(line[a], line[b]) &&
           field.extra(line[a], line[b], kFinestSamples * field.cell()) == 0;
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

/// Only walls shape the best line through the dark. A stretch that this would pull into the light
/// is pulled in two halves, which are then bridged.
void append_taut(const CostField& field, std::span<const Vec2> stretch, Polyline& line) {
  if (stretch.size() <= 2) return extend(line, stretch.back());
  if (const auto taut = taut_if_cheaper(field, stretch)) {
    for (const Vec2 point : *taut) extend(line, point);
    return;
  }
  const std::size_t first = line.size() - 1;
  append_taut(field, stretch.first(stretch.size() / 2 + 1), line);
  const std::size_t middle = line.size() - 1;
  append_taut(field, stretch.subspan(stretch.size() / 2), line);
  bridge(field, first, middle, line);
}

}  // namespace

Polyline refine(const Scene& scene, const Traveller& traveller, const Polyline& route,
                Allowance& allowance) {
  const CostField field(scene, traveller);
  const double spacing = scene.graph.spacing();
  const double cell = field.cell();
  thread_local Band band;
  band.lay_along(route, field, spacing);
  double shift =
      kFirstShift * std::max(spacing, std::min(traveller.preferred_clearance, length(route)));
  for (; shift > kLastShift * cell && allowance.has_time(); shift /= 2) {
    band.relax(field, shift, std::clamp(shift, kFinestSamples * cell, kCoarsestSamples * cell));
  }

  Polyline line{route.front()};
  Polyline stretch = line;
  for (std::size_t i = 1; i < band.size(); ++i) {
    extend(stretch, band.point(i));
    if (i + 1 < band.size() && band.dark(i) && band.dark(i + 1)) continue;
    append_taut(field, stretch, line);
    stretch.assign(1, line.back());
  }
  return line;
}

}  // namespace skulk
