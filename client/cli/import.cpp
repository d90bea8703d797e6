#include "client/levels/import.hpp"

#include <fmt/core.h>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/levels/json.hpp"
#include "client/levels/scenario_file.hpp"

namespace skulk::cli {

void import_file(const Options& options) {
  const v1::Scenario scenario = import_level(options.input);
  std::error_code no_such_file;
  if (std::filesystem::equivalent(options.input, options.out, no_such_file)) {
    throw BadInput(options.out, "--out would overwrite the level itself");
  }
  write_scenario(options.out, scenario);

  const v1::Environment& level = scenario.environment();
  std::size_t points = 0;
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    points += obstacle.outline_size();
    for (const v1::Ring& hole : obstacle.holes()) points += hole.points_size();
  }
  if (options.json) {
    print_line(fmt::format(R"({{"id":"{}","bounds":{},"obstacle_count":{},"point_count":{}}})",
                           level.id(), to_json(level.bounds()), level.obstacles_size(), points));
  } else {
    print_line(fmt::format("{}: from {} to {}, {} with {}", level.id(),
                           to_text(level.bounds().min()), to_text(level.bounds().max()),
                           counted(level.obstacles_size(), "obstacle"), counted(points, "point")));
  }
}

}  // namespace skulk::cli
