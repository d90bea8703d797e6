#include "client/levels/import.hpp"

#include <fmt/core.h>

#include <cmath>
#include <locale>
#include <string>

#include "client/levels/file.hpp"
#include "client/levels/format.hpp"
#include "client/levels/formats/scen.hpp"
#include "client/levels/scale.hpp"
#include "client/levels/simplify.hpp"
#include "client/levels/text.hpp"
#include "server/engine/core/error.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk {
namespace {

/// "Paris_1 (old)" gives "paris-1-old".
std::string id_from(const std::string& name) {
  std::string id;
  for (const char letter : name) {
    if (std::isalnum(letter, std::locale::classic())) {
      id += letter;
    } else if (!id.empty() && !id.ends_with('-')) {
      id += '-';
    }
  }
  id = lower_case(id.substr(0, limits::kEnvironmentIdBytes));
  if (id.ends_with('-')) id.pop_back();
  return id.empty() ? "level" : id;
}

void check_ranges(const ImportOptions& options) {
  const auto require = [](bool holds, const char* rule, double value) {
    if (!holds || !std::isfinite(value)) throw BadInput(fmt::format("{}, is {}", rule, value));
  };
  require(options.scale > 0, "--scale: must be a number above 0", options.scale);
  require(options.simplify >= 0, "--simplify: must be a number of at least 0", options.simplify);
  const double step = options.storey.step.value_or(0);
  require(step >= 0, "--step: must be a number of at least 0", step);
  if (const auto& height = options.storey.height) {
    require(height->max >= height->min, "--height: MAX must be at least MIN", height->max);
  }
}

void check_options_suit(const levels::Format& format, const ImportOptions& options) {
  if (format.name != "tiled" && (!options.layers.empty() || !options.project.empty())) {
    throw BadInput(fmt::format("{} is for Tiled maps, and the format is {}",
                               options.layers.empty() ? "--project" : "--layer", format.name));
  }
  const StoreyOptions& storey = options.storey;
  if (format.name != "obj" && (storey.up || storey.height || storey.step)) {
    throw BadInput(
        fmt::format("--up, --height and --step are for obj, and the format is {}", format.name));
  }
}

std::string text_of(const std::filesystem::path& file) {
  std::string text = in_file(file, [&] { return as_utf8(read_file(file)); });
  if (trimmed(text).empty()) throw BadInput(file, "is empty");
  return text;
}

void replace_queries(v1::Scenario& scenario, const levels::Format& format,
                     const ImportOptions& options, const std::filesystem::path& level_file) {
  levels::ScenTarget target{.name = level_file.stem().string()};
  if (format.is_grid) {
    target.grid_size = scenario.environment().bounds().max();
    target.offset = options.scen_corners ? 0 : 0.5;
  }
  const std::string text = text_of(options.scen);
  *scenario.mutable_queries() =
      in_file(options.scen, [&] { return levels::parse_scen(text, target); });
}

/// Runs `work`, and reports the engine's geometry errors as BadInput too.
template <class Work>
auto on_shapes_of(const std::filesystem::path& file, const Work& work) {
  try {
    return in_file(file, work);
  } catch (const Error& error) {
    throw BadInput(file, error.what());
  }
}

}  // namespace

v1::Scenario import_level(const std::filesystem::path& file, const ImportOptions& options) {
  check_ranges(options);
  ImportOptions reading = options;
  reading.warn = [&](const std::string& warning) { options.warn(file.string() + ": " + warning); };
  const levels::Source source{file, text_of(file), reading};
  const levels::Format format = in_file(file, [&] { return levels::format_of(source); });
  v1::Scenario scenario = on_shapes_of(file, [&] {
    check_options_suit(format, options);
    return format.read(source);
  });

  if (format.name != "scenario") scenario.mutable_environment()->set_id(id_from(file.stem()));
  if (!options.scen.empty()) replace_queries(scenario, format, options, file);
  if (options.scale != 1) in_file(file, [&] { levels::scale_scenario(scenario, options.scale); });
  if (options.simplify > 0) {
    on_shapes_of(file, [&] { levels::simplify_obstacles(scenario, options.simplify); });
  }
  return scenario;
}

}  // namespace skulk
