#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <string>

#include "client/levels/format.hpp"
#include "client/session/flags.hpp"
#include "client/session/options.hpp"
#include "client/session/warnings.hpp"

namespace skulk {

/// Either limit may be left out.
inline HeightRange parse_heights(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto read = [](std::string_view part, double& limit) {
    return trimmed(part).empty() || parse_number(trimmed(part), limit);
  };
  HeightRange range;
  if (colon == std::string_view::npos || !read(text.substr(0, colon), range.min) ||
      !read(text.substr(colon + 1), range.max)) {
    throw CLI::ValidationError("--height", fmt::format("needs MIN:MAX, has {:?}", text));
  }
  return range;
}

/// Adds the argument that names a scenario or a level, and the flags that say how to read it.
inline CLI::Option* add_level_file(CLI::App& app, SessionOptions& options,
                                   const char* name = "SCENARIO") {
  CLI::Option* file = app.add_option(name, options.input, "A scenario, or a level to import");
  ImportOptions& level = options.level;
  level.warn = [](const std::string& warning) { warn_of(warning); };
  const auto heights = [&level](const std::string& text) {
    level.storey.height = parse_heights(text);
  };
  const auto up = [&level](UpAxis axis) { level.storey.up = axis; };
  CLI::Option* scen =
      app.add_option("--scen", level.scen, "Take the queries from a Moving AI .scen file");
  for (CLI::Option* flag : {
           scen->type_name("FILE"),
           app.add_flag("--scen-corners", level.scen_corners,
                        "Read --scen points as corners, not cell centres")
               ->needs(scen),
           app.add_option("--format", level.format,
                          fmt::format("File format: {}", fmt::join(levels::format_names(), ", ")))
               ->type_name("NAME"),
           app.add_option("--scale", level.scale, "Multiply every length (default 1)"),
           app.add_option("--simplify", level.simplify,
                          "Simplify obstacles; outlines move at most this far")
               ->type_name("TOLERANCE"),
           app.add_option("--layer", level.layers, "Tiled: a solid layer; may be repeated")
               ->type_name("NAME")
               ->allow_extra_args(false),
           app.add_option("--project", level.project,
                          "Tiled: the project file with the custom types")
               ->type_name("FILE"),
           one_of<UpAxis>(app.add_option_function<UpAxis>("--up", up, "OBJ: up axis (default y)"),
                          {{"y", UpAxis::kY}, {"z", UpAxis::kZ}}),
           app.add_option_function<std::string>("--height", heights,
                                                "OBJ: height range of the storey to keep")
               ->type_name("MIN:MAX"),
           app.add_option("--step", level.storey.step,
                          "OBJ: maximum step height; a higher ledge is a wall (default 0.5)"),
       }) {
    flag->group("Reading the file")->needs(file);
  }
  return file;
}

inline CLI::Option* add_environment_flag(CLI::App& app, SessionOptions& options) {
  return app.add_option("--env", options.environment_id, "An environment on the server")
      ->type_name("ID");
}

/// The flags of a command that looks at a scenario or an environment. Returns --env.
inline CLI::Option* add_world_flags(CLI::App& app, SessionOptions& options) {
  auto* environment = add_environment_flag(app, options)->excludes(add_level_file(app, options));
  app.add_option("--time", options.time,
                 "Set the scenario's clock, which moves its patrols (default 0)")
      ->type_name("T")
      ->check(between(-1e9, 1e9))
      ->excludes(environment);
  return environment;
}

}  // namespace skulk
