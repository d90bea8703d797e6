#include "client/picture/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "client/picture/layers.hpp"
#include "client/picture/legend.hpp"
#include "client/picture/marks.hpp"

namespace skulk::picture {
namespace {

/// The least room for the legend under a narrow level, in page units.
constexpr double kLeastWidth = 400;

/// From the top layer down.
constexpr std::array<std::pair<v1::ObstacleKind, const char*>, 5> kKinds{{
    {v1::OBSTACLE_KIND_WALL, "wall"},
    {v1::OBSTACLE_KIND_GLASS, "glass"},
    {v1::OBSTACLE_KIND_LOW, "low"},
    {v1::OBSTACLE_KIND_SCREEN, "screen"},
    {v1::OBSTACLE_KIND_OVERHEAD, "overhead"},
}};

template <class Mark>
Legend::Sample point_sample(Mark mark) {
  return [mark](Canvas& canvas, Spot low, Spot high) {
    mark(canvas, {high.x - 8, (low.y + high.y) / 2});
  };
}

template <class Mark>
Legend::Sample line_sample(Mark mark) {
  return [mark](Canvas& canvas, Spot low, Spot high) {
    const double middle = (low.y + high.y) / 2;
    mark(canvas, Line{{low.x + 1, middle}, {high.x - 1.5, middle}});
  };
}

Legend::Sample pen_sample(const Pen& pen) {
  return line_sample([pen](Canvas& canvas, const Line& line) { canvas.stroke({&line, 1}, pen); });
}

void add_obstacles(Legend& legend, const v1::Environment& level) {
  for (const auto& [kind, name] : kKinds) {
    if (std::ranges::count(level.obstacles(), kind, kind_of) == 0) continue;
    legend.add(name, [kind = kind](Canvas& canvas, Spot low, Spot high) {
      const Line box = rectangle(low, high);
      mark_obstacle(canvas, {&box, 1}, kind);
    });
  }
}

void add_sight(Legend& legend, double peak) {
  legend.add("observer", point_sample(mark_observer), 16);
  const auto ramp = [](Canvas& canvas, Spot low, Spot high) {
    std::array<std::uint32_t, 32> pixels{};
    for (std::size_t i = 0; i < pixels.size(); ++i) {
      pixels[i] = sight_pixel((i + 1.0) / pixels.size());
    }
    canvas.image(pixels, pixels.size(), low, high);
  };
  if (peak > 0) legend.add(fmt::format("visibility to {:.2g}", peak), ramp, 40);
}

void add_trips(Legend& legend, std::span<const Trip> trips) {
  const auto found = [](const Trip& trip) { return trip.path.status() == v1::PATH_STATUS_FOUND; };
  legend.add("start", point_sample(mark_start), 16);
  legend.add("goal", point_sample(mark_goal), 16);
  if (!std::ranges::all_of(trips, found)) {
    legend.add("goal not reached", point_sample(mark_unreached), 16);
  }
  legend.add("unseen", line_sample(mark_path));
  legend.add("seen", line_sample(mark_seen_stretch));
}

}  // namespace

std::string draw_png(const sdk::Environment& environment, std::span<const Trip> trips,
                     const Options& options) {
  v1::GetEnvironmentRequest with_level;
  with_level.set_include_environment(true);
  const v1::GetEnvironmentResponse described = environment.get(with_level);
  const v1::Environment& level = described.environment();
  const v1::GetVisibilityPolygonsResponse sight = environment.get_visibility_polygons();
  const sdk::VisibilityMap map = environment.get_visibility_map();
  const double peak = map.cells().values().empty() ? 0 : std::ranges::max(map.cells().values());

  const Frame frame(level.bounds(), options.y_down);
  const double width = std::max(frame.end().x - kMargin, kLeastWidth);
  Legend legend(width);
  add_obstacles(legend, level);
  if (!sight.polygons().empty()) add_sight(legend, peak);
  if (!trips.empty()) add_trips(legend, trips);
  if (options.axis) legend.add("medial axis", pen_sample(kAxisPen));
  if (options.graph) legend.add("graph", pen_sample(kGraphPen));
  legend.add_scale_bar(frame.scale());

  Canvas canvas({width + 2 * kMargin, frame.end().y + legend.height() + kMargin},
                options.size / kLevelSide);
  Layers layers(canvas, frame);
  const Line border = frame.border();
  canvas.fill({&border, 1}, kFloor);
  canvas.clip(border);
  layers.visibility(map, peak);
  layers.cones(sight);
  if (options.graph) layers.graph(environment.get_graph());
  if (options.axis) layers.axis(environment.get_corridor_map());
  std::for_each(kKinds.rbegin(), kKinds.rend(),
                [&](const auto& kind) { layers.obstacles(level, kind.first); });
  canvas.unclip();
  canvas.outline({&border, 1}, {kInk, 1.5});
  layers.paths(trips);
  layers.observers(sight);
  layers.names(sight, trips);
  legend.draw(canvas, {kMargin, frame.end().y + kMargin / 2});
  return canvas.png();
}

}  // namespace skulk::picture
