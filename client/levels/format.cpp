#include "client/levels/format.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "client/levels/formats/geojson.hpp"
#include "client/levels/formats/lines.hpp"
#include "client/levels/formats/mesh.hpp"
#include "client/levels/formats/moving_ai.hpp"
#include "client/levels/formats/obj.hpp"
#include "client/levels/formats/occupancy.hpp"
#include "client/levels/formats/polygon_list.hpp"
#include "client/levels/formats/text_map.hpp"
#include "client/levels/scenario_file.hpp"
#include "client/levels/text.hpp"
#include "client/levels/tiled/tiled.hpp"

namespace skulk::levels {
namespace {

v1::Scenario alone(v1::Environment level) {
  v1::Scenario scenario;
  *scenario.mutable_environment() = std::move(level);
  return scenario;
}

constexpr auto kFormats = std::to_array<Format>({
    {"scenario", ".jsonc", [](const Source& in) { return parse_scenario(in.bytes); }},
    {"tiled", ".tmx .tmj", [](const Source& in) { return import_tiled(in.file, in.options); }},
    {"obj", ".obj",
     [](const Source& in) {
       return alone(parse_obj(in.bytes, in.options.storey, in.options.warn));
     }},
    {"mesh", ".mesh", [](const Source& in) { return alone(parse_mesh(in.bytes)); }},
    {"geojson", ".geojson", [](const Source& in) { return alone(parse_geojson(in.bytes)); }},
    {"ros", ".yaml .yml",
     [](const Source& in) { return alone(parse_ros_map(in.bytes, in.file.parent_path())); }},
    {"mask", ".png .pgm .pbm .ppm", [](const Source& in) { return alone(parse_mask(in.bytes)); },
     true},
    {"movingai", ".map",
     [](const Source& in) { return alone(trace_walls(parse_moving_ai(in.bytes))); }, true},
    {"text", "", [](const Source& in) { return parse_text_map(in.bytes); }, true},
    {"polygons", "", [](const Source& in) { return alone(parse_polygon_list(in.bytes)); }},
});

/// The top-level keys that identify a JSON file's format.
constexpr auto kTellingKeys = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"scenario", "environment observers queries probes tactics"},
    {"tiled", "compressionlevel infinite layers orientation tiledversion tilesets tilewidth"},
    {"geojson", "coordinates features geometries geometry"},
});

bool is_among(std::string_view word, std::string_view words) {
  return std::ranges::count(words_of(words), word) > 0;
}

/// Reads only up to the first identifying key, so a truncated file is recognised too.
std::string_view json_format(const std::string& text) {
  using Event = nlohmann::json::parse_event_t;
  std::string_view found = "scenario";
  std::istringstream stream(text);
  const auto look = [&](int depth, Event event, const nlohmann::json& key) {
    if (depth != 1 || event != Event::key) return depth == 0;
    for (const auto& [format, keys] : kTellingKeys) {
      if (!is_among(key.get<std::string>(), keys)) continue;
      found = format;
      stream.seekg(0, std::ios::end);
    }
    return false;
  };
  std::ignore = nlohmann::json::parse(stream, look, /*allow_exceptions=*/false,
                                      /*ignore_comments=*/true);
  return found;
}

std::string_view guess_format(const Source& source) {
  const std::string extension = lower_case(source.file.extension().string());
  for (const Format& format : kFormats) {
    if (is_among(extension, format.extensions)) return format.name;
  }
  const std::string_view text = trimmed(source.bytes);
  if (extension == ".json" || text.starts_with('{') || text.starts_with('/')) {
    return json_format(source.bytes);
  }
  if (extension == ".txt") return text.starts_with('[') ? "polygons" : "text";
  if (extension == ".scen") throw BadInput("holds only queries: give its map, and it as --scen");
  throw BadInput(fmt::format("the extension names no format: give --format, one of {}",
                             fmt::join(format_names(), ", ")));
}

}  // namespace

std::vector<std::string> format_names() {
  std::vector<std::string> names(kFormats.size());
  std::ranges::transform(kFormats, names.begin(), &Format::name);
  return names;
}

Format format_of(const Source& source) {
  const std::string name =
      lower_case(source.options.format.empty() ? guess_format(source) : source.options.format);
  for (const Format& format : kFormats) {
    if (format.name == name) return format;
  }
  throw BadInput(
      fmt::format("--format: {:?} is not one of {}", name, fmt::join(format_names(), ", ")));
}

}  // namespace skulk::levels
