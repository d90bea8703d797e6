#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/levels/file.hpp"
#include "client/levels/json.hpp"
#include "client/levels/scenario_file.hpp"
#include "client/picture/picture.hpp"
#include "client/session/scenario_crowd.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

std::size_t count_points(const v1::Environment& level) {
  std::size_t points = 0;
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    points += obstacle.outline_size();
    for (const v1::Ring& hole : obstacle.holes()) points += hole.points_size();
  }
  return points;
}

void print_summary(const v1::Scenario& scenario, double free_area, bool json) {
  const v1::Environment& level = scenario.environment();
  const std::size_t points = count_points(level);
  if (json) {
    return print_line(fmt::format(
        R"({{"id":"{}","bounds":{},"obstacle_count":{},"point_count":{},"free_area":{}}})",
        level.id(), to_json(level.bounds()), level.obstacles_size(), points, free_area));
  }
  print_line(fmt::format("{}: from {} to {}, {} with {}, free area {:.7g}", level.id(),
                         to_text(level.bounds().min()), to_text(level.bounds().max()),
                         counted(level.obstacles_size(), "obstacle"), counted(points, "point"),
                         free_area));
}

}  // namespace

void import_file(const Options& options) {
  if (options.out.empty() && options.image.empty()) {
    throw BadInput("give --out SCENARIO, --image FILE.png or both (see --help)");
  }
  // Load the level into a service first, so that nothing is written that a server would refuse.
  const Session session(options);
  if (has_crowd(session.scenario()))
    send_crowd(session.environment(), crowd_of(session.scenario()));
  const double free_area = session.environment().get().summary().free_area();
  if (!options.out.empty()) write_scenario(options.out, session.scenario());
  if (!options.image.empty()) {
    write_file(options.image, picture::draw_png(session.environment(), {}, options.picture));
  }
  print_summary(session.scenario(), free_area, options.json);
}

}  // namespace skulk::cli
