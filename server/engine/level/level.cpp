#include "server/engine/level/level.hpp"

#include <algorithm>

#include "server/engine/core/parallel.hpp"
#include "server/engine/level/area_build.hpp"
#include "server/engine/level/sight.hpp"
#include "server/engine/level/validate.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/nav/medial_axis/axis_walk.hpp"

namespace skulk {
namespace {

/// Open levels need few nodes. Intricate ones, whose shadows are as intricate, get more.
double default_spacing(const Box& bounds, const Walls& walls) {
  const double nodes = std::clamp(5.0 * walls.size(), 4800.0, 25000.0);
  return std::max(std::sqrt(enclosed_area(walls) / nodes), bounds.longer_side() / 270);
}

/// Fills `parts`, which are those of the first areas. `make` runs in parallel.
template <typename Parts, typename Make>
void keep_make_or_share(Parts& parts, const AreaPlan& plan, const Make& make) {
  std::vector<int> due;
  for (int area = 0; area < std::ssize(parts); ++area) {
    if (!plan.stays(area) && plan.owner(area) == area) due.push_back(area);
  }
  parallel_for(due.size(), [&](std::size_t i) { parts[due[i]] = make(due[i]); });
  for (int area = 0; area < std::ssize(parts); ++area) parts[area] = parts[plan.owner(area)];
}

}  // namespace

Level::Level(LevelSpec spec, const CancelCheck& cancelled) : spec_(std::move(spec)) {
  build(nullptr, cancelled);
}

Level::Level(const Level& before, LevelSpec after, const CancelCheck& cancelled)
    : spec_(std::move(after)),
      maps_(before.maps_),
      nav_data_(before.nav_data_),
      sights_(before.sights_) {
  build(&before, cancelled);
}

std::shared_ptr<const Level> Level::edited(const std::shared_ptr<const Level>& before,
                                           const std::vector<Obstacle>& obstacles,
                                           const CancelCheck& cancelled) {
  const std::shared_ptr<const Level> compact = before->compacted(cancelled);
  return repaired(compact ? compact : before,
                  std::make_shared<const ObstacleDiff>(
                      ObstacleDiff::between(before->spec_.obstacles, obstacles)),
                  0, cancelled);
}

std::shared_ptr<const Level> Level::compacted(const CancelCheck& cancelled) const {
  if (!history_.is_full_at(0)) return nullptr;
  return compacted_.get([&] {
    std::shared_ptr<const Level> from = history_.base;
    std::uint8_t tier = 1;
    for (; from->history_.is_full_at(tier); ++tier) from = from->history_.base;
    auto diff = std::make_shared<const ObstacleDiff>(
        ObstacleDiff::between(from->spec_.obstacles, spec_.obstacles));
    return repaired(from, std::move(diff), tier, cancelled);
  });
}

std::shared_ptr<Level> Level::repaired(const std::shared_ptr<const Level>& before,
                                       std::shared_ptr<const ObstacleDiff> diff, std::uint8_t tier,
                                       const CancelCheck& cancelled) {
  const LevelSpec& spec = before->spec_;
  auto level = std::make_shared<Level>(
      *before,
      LevelSpec{spec.bounds, diff->applied_to(spec.obstacles), spec.cell_size, spec.graph_spacing},
      cancelled);
  level->history_ =
      before->history_.tier == tier ? before->history_ : LevelHistory{before, {}, tier};
  level->history_.repairs.push_back(std::move(diff));
  return level;
}

void Level::build(const Level* before, const CancelCheck& cancelled) {
  validate(spec_);
  const Box& bounds = spec_.bounds;
  origin_ = Lattice(bounds).origin;

  const AreaPlan plan(before == nullptr ? nullptr : &before->spec_, spec_);
  intersections_ =
      plan.checked_intersections(before == nullptr ? nullptr : &before->intersections_, cancelled);
  const BuiltAreas built = build_maps(plan, cancelled);
  if (!maps_[0]) throw InvalidInput("obstacles", "they leave no free space within the bounds");

  const double cell_size = spec_.cell_size.value_or(bounds.longer_side() / kDefaultMapSide);
  const double spacing =
      before != nullptr
          ? before->summary().graph_spacing
          : spec_.graph_spacing.value_or(default_spacing(bounds, maps_[0]->axis().walls()));
  summaries_.fill({Grid::covering(bounds, cell_size), spacing});
  throw_if_cancelled(cancelled);
  parallel_for(2, [&](std::size_t job) {
    throw_if_cancelled(cancelled);
    job == 0 ? build_nav_data(plan, built, cancelled)
             : build_sights(before, plan, built, cancelled);
  });
}

Level::BuiltAreas Level::build_maps(const AreaPlan& plan, const CancelCheck& cancelled) {
  std::array<std::vector<WallWindow>, kAreaCount> windows;
  for (int area = 0; area < kAreaCount; ++area) {
    int first = 0;  // Areas that shared a map mostly meet the same changes too.
    while (first < area &&
           (maps_[first] != maps_[area] || plan.changed_boxes(first) != plan.changed_boxes(area)))
      ++first;
    windows[area] = first < area ? windows[first] : changed_windows(plan, area, maps_[area].get());
  }
  BuiltAreas built;
  keep_make_or_share(maps_, plan, [&](int area) {
    built[area] = build_area(plan, area, maps_[area], windows[area], cancelled);
    return built[area].map;
  });
  rebuilt_ = std::ranges::any_of(built, &BuiltArea::rebuilt);
  return built;
}

void Level::build_nav_data(const AreaPlan& plan, const BuiltAreas& built,
                           const CancelCheck& cancelled) {
  keep_make_or_share(nav_data_, plan, [&](int layer) -> std::shared_ptr<const NavData> {
    const BuiltArea& area = built[layer];
    const std::shared_ptr<const NavData>& old = nav_data_[layer];
    if (!area.map) return nullptr;
    if (old && old->corridors == area.map) return old;
    if (area.edit) return std::make_shared<const NavData>(*old, area.map, *area.edit, cancelled);
    return std::make_shared<const NavData>(area.map, summary().graph_spacing, cancelled);
  });
  for (int layer = 0; layer < kLayerCount; ++layer) {
    if (!nav_data_[layer]) continue;
    const MedialAxis& axis = maps_[layer]->axis();
    LevelSummary& counts = summaries_[layer];
    counts.free_area = enclosed_area(axis.walls());
    counts.wall_count = axis.walls().size();
    counts.axis_edge_count = axis.edges().size() / 2;
    counts.graph_node_count = nav_data_[layer]->graph.node_count();
    counts.graph_edge_count = nav_data_[layer]->graph.edge_count();
  }
}

void Level::build_sights(const Level* before, const AreaPlan& plan, const BuiltAreas& built,
                         const CancelCheck& cancelled) {
  for (int stance = 0; stance < kStanceCount; ++stance) {
    const std::array areas{open_air_area(stance), screen_area(stance)};
    const auto stays = [&](int area) { return maps_[area] == before->maps_[area]; };
    if (stance > 0 && plan.alike(areas[0], open_air_area(0))) {
      sights_[stance] = sights_[0];
    } else if (before == nullptr || !std::ranges::all_of(areas, stays)) {
      auto sight = std::make_shared<Sight>();
      for (const int area : areas) {
        if (!maps_[area]) continue;
        const int owner = plan.owner(area);
        auto cells = before != nullptr ? before->cells_after(owner, *maps_[area], built[owner].edit)
                                       : nullptr;
        if (!cells) cells = std::make_shared<const SightCells>(maps_[area]->axis(), cancelled);
        sight->add_area(maps_[area], std::move(cells));
      }
      sights_[stance] = std::move(sight);
    }
  }
}

std::shared_ptr<const SightCells> Level::cells_after(int area, const CorridorMap& map,
                                                     const std::optional<AxisEdit>& edit) const {
  for (const auto& sight : sights_) {
    if (auto same = sight->cells_of(&map)) return same;
    const auto old = sight->cells_of(maps_[area].get());
    if (old && edit) return std::make_shared<const SightCells>(*old, map.axis(), *edit);
  }
  return nullptr;
}

std::vector<AxisPoint> Level::axis_edge_shape(std::size_t index, Layer layer) const {
  std::vector<AxisPoint> points;
  append_axis_points(nav_data(layer)->corridors->axis(), 2 * index, 0, 1, points);
  for (AxisPoint& point : points) point = point.moved_by(origin_);
  return points;
}

GraphEdgeShape Level::graph_edge_shape(std::size_t index, Layer layer) const {
  const Graph& graph = nav_data(layer)->graph;
  const auto [from, arc] = graph.edge(index);
  GraphEdgeShape shape{{graph.point(from)}, graph.arcs()[arc].clearance};
  std::ranges::copy(graph.via(from, arc), std::back_inserter(shape.points));
  shape.points.push_back(graph.point(graph.arcs()[arc].to));
  for (Vec2& point : shape.points) point = point + origin_;
  return shape;
}

View Level::view_of(const Observer& observer, Stance stance) const {
  return sight(stance).view_from(observer.position - origin_, observer);
}

}  // namespace skulk
