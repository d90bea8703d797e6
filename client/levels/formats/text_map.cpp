#include "client/levels/formats/text_map.hpp"

#include <fmt/core.h>

#include <array>
#include <string>
#include <utility>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/cell_mask.hpp"
#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/text.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

constexpr std::string_view kSigns = "#x=~. sgo>v<^";
constexpr std::string_view kArrows = ">v<^";  ///< Each a quarter turn on from the one before.
constexpr double kArrowFovDegrees = 90;
constexpr std::size_t kMaxEnds = 1000;  ///< The limit on starts, and on goals.

constexpr auto kObstacleSigns = std::to_array<std::pair<char, v1::ObstacleKind>>({
    {'#', v1::OBSTACLE_KIND_WALL},
    {'x', v1::OBSTACLE_KIND_LOW},
    {'=', v1::OBSTACLE_KIND_GLASS},
    {'~', v1::OBSTACLE_KIND_SCREEN},
});

struct Drawing {
  int width = 0;
  int height = 0;
  std::string cells;  ///< Row by row, in lower case.

  [[nodiscard]] v1::Point centre(std::size_t cell) const {
    const std::size_t row = cell / width;
    return to_message(Vec2{cell % width + 0.5, row + 0.5});
  }

  /// The cells that hold any of `signs`. Throws BadInput for more than `most`.
  [[nodiscard]] std::vector<std::size_t> find(std::string_view signs, std::string_view name,
                                              std::size_t most) const {
    std::vector<std::size_t> found;
    for (auto at = cells.find_first_of(signs); at != std::string::npos;
         at = cells.find_first_of(signs, at + 1)) {
      if (found.size() == most) {
        throw BadInput(fmt::format("has more {} than the limit of {}", name, most));
      }
      found.push_back(at);
    }
    return found;
  }
};

Drawing read_drawing(std::string_view text) {
  Lines lines(text);
  std::string_view row = lines.next();
  if (row.empty()) lines.fail("the file ends before its first row");
  const std::size_t width = row.size();
  const std::size_t indent = lines.indent();
  Drawing drawing{.width = static_cast<int>(width)};
  for (; !row.empty(); row = lines.next()) {
    if (row.size() > kMaxGridSide || ++drawing.height > kMaxGridSide) {
      lines.fail(fmt::format("a map has at most {} cells a side", kMaxGridSide));
    }
    const std::string cells = lower_case(row);
    if (const std::size_t x = cells.find_first_not_of(kSigns); x != std::string::npos) {
      lines.fail(fmt::format("cell {} is {}, which is none of # X = ~ . S G O > v < ^", x + 1,
                             excerpt(row.substr(x, 1))));
    }
    if (row.size() != width || lines.indent() != indent) {
      lines.fail(
          fmt::format("the row fills columns {} to {}, and the first fills {} to {}; draw floor at "
                      "the edge as .",
                      lines.indent() + 1, lines.indent() + row.size(), indent + 1, indent + width));
    }
    drawing.cells += cells;
  }
  return drawing;
}

void add_drawn_obstacles(const Drawing& drawing, v1::Environment& level) {
  for (const auto& [sign, kind] : kObstacleSigns) {
    CellMask mask{.width = drawing.width, .height = drawing.height};
    for (const char cell : drawing.cells) mask.blocked.push_back(cell == sign);
    v1::Environment traced = trace_walls(mask);
    for (v1::Obstacle& obstacle : *traced.mutable_obstacles()) obstacle.set_kind(kind);
    level.MergeFrom(traced);
  }
}

void add_drawn_guards(const Drawing& drawing, v1::Scenario& scenario) {
  for (const std::size_t cell : drawing.find("o>v<^", "guards", limits::kObservers)) {
    v1::Observer& guard = *scenario.add_observers();
    guard.set_id(fmt::format("guard-{}", scenario.observers_size()));
    *guard.mutable_position() = drawing.centre(cell);
    const std::size_t quarters = kArrows.find(drawing.cells[cell]);
    if (quarters == std::string_view::npos) continue;
    guard.set_heading_degrees(90.0 * quarters);
    guard.set_fov_degrees(kArrowFovDegrees);
  }
}

void add_drawn_queries(const Drawing& drawing, v1::Scenario& scenario) {
  const std::vector<std::size_t> starts = drawing.find("s", "starts", kMaxEnds);
  const std::vector<std::size_t> goals = drawing.find("g", "goals", kMaxEnds);
  if (starts.empty() != goals.empty()) {
    throw BadInput(goals.empty() ? "has a start S and no goal G"
                                 : "has a goal G and no start S; a guard is O, >, v, < or ^");
  }
  for (const std::size_t start : starts) {
    v1::PathQuery& query = *scenario.add_queries();
    *query.mutable_start() = drawing.centre(start);
    for (const std::size_t goal : goals) {
      *(query.has_goal() ? query.add_other_goals() : query.mutable_goal()) = drawing.centre(goal);
    }
  }
}

}  // namespace

v1::Scenario parse_text_map(std::string_view text) {
  const Drawing drawing = read_drawing(text);
  v1::Scenario scenario;
  add_drawn_obstacles(drawing, *scenario.mutable_environment());
  add_drawn_guards(drawing, scenario);
  add_drawn_queries(drawing, scenario);
  return scenario;
}

}  // namespace skulk::levels
