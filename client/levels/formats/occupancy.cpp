#include "client/levels/formats/occupancy.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/levels/formats/image.hpp"
#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/shapes/rings.hpp"
#include "client/levels/text.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk::levels {
namespace {

struct RosMap {
  std::string image;
  double resolution = 0;  ///< Metres a pixel.
  Vec2 origin;            ///< The position of the picture's bottom left corner.
  double yaw = 0;         ///< Radians.
  bool negate = false;
  bool raw = false;  ///< A pixel's value is its occupancy in per cent.
  bool trinary = true;
  double occupied_thresh = 0;
  double free_thresh = 0;

  [[nodiscard]] bool blocks(Pixel pixel) const {
    // Map savers write unknown space in this grey, which ROS 2's `free_thresh` counts as free.
    constexpr double kUnknownGrey = 205;
    if (trinary && std::abs(pixel.brightness * 255 - kUnknownGrey) < 0.5) return true;
    const double shade = negate ? pixel.brightness : 1 - pixel.brightness;
    const double occupancy = raw ? std::round(pixel.brightness * 255) / 100 : shade;
    return pixel.opacity < 1 || occupancy > free_thresh || occupancy >= occupied_thresh;
  }
};

/// The keys of a YAML file's root, in lower case.
class RosKeys {
 public:
  explicit RosKeys(const YAML::Node& root) {
    if (!root.IsMap()) fail_at_line(1, "a ROS map has keys, as in \"image: map.pgm\"");
    for (const auto& entry : root) {
      const std::string key = lower_case(entry.first.Scalar());
      if (!values_.emplace(key, Value{entry.second, entry.first.Mark().line + 1}).second) {
        fail_at_line(entry.first.Mark().line + 1, excerpt(key) + " is given twice");
      }
    }
  }

  [[nodiscard]] bool has(const std::string& key) const { return values_.contains(key); }

  /// `rule` describes the condition `holds`, for the error message.
  template <class Type, class Holds>
  [[nodiscard]] Type get(const std::string& key, std::string_view rule, const Holds& holds) const {
    if (!has(key)) throw BadInput(key + ": is required");
    const auto& [node, line] = values_.at(key);
    try {
      if (Type value = node.template as<Type>(); !node.IsNull() && holds(value)) return value;
    } catch (const YAML::BadConversion&) {
      // Reported below, like a value that is out of range.
    }
    fail_at_line(line, fmt::format("{} must be {}, is {}", key, rule, excerpt(YAML::Dump(node))));
  }

  /// Returns the choice in lower case. `choices` is separated by spaces.
  [[nodiscard]] std::string one_of(const std::string& key, std::string_view choices) const {
    return lower_case(get<std::string>(key, fmt::format("one of {}", choices), [&](auto& word) {
      return std::ranges::count(words_of(choices), lower_case(word)) > 0;
    }));
  }

 private:
  struct Value {
    YAML::Node node;
    int line = 0;
  };
  std::map<std::string, Value> values_;
};

YAML::Node load_yaml(std::string text) {
  // The library ends a line at LF or CR LF, and not at CR alone.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  try {
    return YAML::Load(text);
  } catch (const YAML::Exception& error) {
    fail_at_line(error.mark.line + 1, "not valid YAML: " + error.msg);
  }
}

RosMap read_ros_map(const RosKeys& keys) {
  const auto in_range = [](double value) { return std::abs(value) <= limits::kCoordinate; };
  const auto is_share = [](double value) { return value >= 0 && value <= 1; };
  RosMap map;
  map.image =
      keys.get<std::string>("image", "a file's name", [](auto& name) { return !name.empty(); });
  map.resolution = keys.get<double>("resolution", "a number above 0",
                                    [&](double value) { return value > 0 && in_range(value); });
  const auto pose = keys.get<std::vector<double>>("origin", "[x, y, yaw]", [&](auto& list) {
    return list.size() == 3 && std::ranges::all_of(list, in_range);
  });
  map.origin = {pose[0], pose[1]};
  map.yaw = pose[2];
  const std::string negate = keys.one_of("negate", "0 1 false true");
  map.negate = negate == "1" || negate == "true";
  const std::string mode = keys.has("mode") ? keys.one_of("mode", "trinary scale raw") : "trinary";
  map.raw = mode == "raw";
  map.trinary = mode == "trinary";
  map.occupied_thresh = keys.get<double>("occupied_thresh", "from 0 to 1", is_share);
  map.free_thresh = keys.get<double>("free_thresh", "from 0 to 1", is_share);
  return map;
}

/// Flips a mask vertically, and adds a border of `rim` blocked cells.
CellMask upside_down(const CellMask& mask, int rim) {
  CellMask turned{.width = mask.width + 2 * rim, .height = mask.height + 2 * rim};
  turned.blocked.assign(static_cast<std::size_t>(turned.width) * turned.height, true);
  for (int y = 0; y < mask.height; ++y) {
    for (int x = 0; x < mask.width; ++x) {
      turned.blocked[(y + rim) * turned.width + x + rim] =
          mask.blocked[(mask.height - 1 - y) * mask.width + x];
    }
  }
  return turned;
}

/// A rotated picture does not fill its bounds. So it gets a border of wall, and then a frame that
/// overlaps the border, so that rounding leaves no crack between the two.
v1::Environment place_cells(const CellMask& mask, const RosMap& map) {
  const int rim = map.yaw == 0 ? 0 : 1;
  const Vec2 turn = direction(map.yaw);
  const auto in_world = [&](Ring ring, double shift) {
    for (Vec2& point : ring) {
      point = map.origin + rotated((point - Vec2{shift, shift}) * map.resolution, turn);
    }
    return ring;
  };
  const auto place = [&](Points& points) { points = to_message(in_world(to_ring(points), rim)); };

  v1::Environment level = trace_walls(upside_down(mask, rim));
  for (v1::Obstacle& wall : *level.mutable_obstacles()) {
    place(*wall.mutable_outline());
    for (v1::Ring& hole : *wall.mutable_holes()) place(*hole.mutable_points());
  }
  const Box picture{{0, 0}, {1.0 * mask.width, 1.0 * mask.height}};
  const Box bounds = Box::around(in_world(ring_round(picture.grown(rim)), 0));
  *level.mutable_bounds() = to_message(bounds);
  if (rim > 0) {
    *add_obstacle(level, ring_round(bounds)).add_holes()->mutable_points() =
        to_message(in_world(ring_round(picture.grown(0.5)), 0));
  }
  return level;
}

}  // namespace

v1::Environment parse_mask(std::string_view bytes) {
  return trace_walls(
      decode_mask(bytes, [](Pixel pixel) { return (1 - pixel.brightness) * pixel.opacity > 0.5; }));
}

v1::Environment parse_ros_map(const std::string& text, const std::filesystem::path& folder) {
  const RosMap map = read_ros_map(RosKeys(load_yaml(text)));
  const std::filesystem::path image = folder / map.image;
  return in_file(image, [&] {
    // Reading a pipe or a terminal could wait for ever.
    if (std::error_code unknown; std::filesystem::is_other(image, unknown)) {
      throw BadInput("is not a plain file");
    }
    return place_cells(decode_mask(read_file(image), [&](Pixel at) { return map.blocks(at); }),
                       map);
  });
}

}  // namespace skulk::levels
