#include "client/levels/formats/geojson.hpp"

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/json_tree.hpp"
#include "client/levels/shapes/footprints.hpp"
#include "client/levels/text.hpp"

namespace skulk::levels {
namespace {

constexpr int kMaxNesting = 16;

/// A JSON value that knows its path, for messages.
class Member {
 public:
  explicit Member(const nlohmann::json& value, std::string path = "")
      : value_(value), path_(std::move(path)) {}

  [[nodiscard]] const nlohmann::json& value() const { return value_; }

  [[nodiscard]] Member operator[](const std::string& key) const {
    if (!value_.is_object()) fail("needs an object {...}");
    if (!value_.contains(key)) fail(fmt::format("needs the member \"{}\"", key));
    return Member(value_[key], path_.empty() ? key : path_ + "." + key);
  }

  [[nodiscard]] std::vector<Member> items() const {
    if (!value_.is_array()) fail("needs a list [...]");
    std::vector<Member> all;
    for (const nlohmann::json& item : value_) {
      all.emplace_back(item, fmt::format("{}[{}]", path_, all.size()));
    }
    return all;
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw BadInput(path_.empty() ? cause : path_ + ": " + cause);
  }

 private:
  const nlohmann::json& value_;
  std::string path_;
};

Vec2 read_position(const Member& position) {
  const nlohmann::json& list = position.value();
  if (!list.is_array() || list.size() < 2 || !list[0].is_number() || !list[1].is_number()) {
    position.fail("needs [longitude, latitude]");
  }
  const Vec2 degrees{list[0].get<double>(), list[1].get<double>()};
  if (std::abs(degrees.x) > 360 || std::abs(degrees.y) > 90) {
    position.fail(fmt::format("needs [longitude, latitude] in WGS 84 degrees, has [{}, {}]",
                              degrees.x, degrees.y));
  }
  return degrees;
}

Footprint read_polygon(const Member& polygon, v1::ObstacleKind kind) {
  Footprint footprint{.kind = kind};
  for (const Member& positions : polygon.items()) {
    Ring& ring = footprint.rings.emplace_back();
    for (const Member& position : positions.items()) ring.push_back(read_position(position));
    if (ring.size() > 1 && ring.front() == ring.back()) ring.pop_back();
    if (ring.size() < 3) positions.fail(fmt::format("needs 3 corners, has {}", ring.size()));
  }
  return footprint;
}

v1::ObstacleKind kind_of_feature(const nlohmann::json& feature) {
  const nlohmann::json::json_pointer tag("/properties/building");
  const bool roof = feature.contains(tag) && feature[tag].is_string() &&
                    lower_case(feature[tag].get<std::string>()) == "roof";
  return roof ? v1::OBSTACLE_KIND_OVERHEAD : v1::OBSTACLE_KIND_WALL;
}

void collect(const Member& object, v1::ObstacleKind kind, int depth,
             std::vector<Footprint>& found) {
  if (depth > kMaxNesting) object.fail(fmt::format("is nested more than {} deep", kMaxNesting));
  const Member name = object["type"];
  if (!name.value().is_string()) name.fail("needs text in quotes");
  const std::string type = lower_case(name.value().get<std::string>());

  if (type == "featurecollection" || type == "geometrycollection") {
    const Member list = object[type == "featurecollection" ? "features" : "geometries"];
    for (const Member& item : list.items()) collect(item, kind, depth + 1, found);
  } else if (type == "feature") {
    const Member geometry = object["geometry"];
    if (geometry.value().is_null()) return;
    collect(geometry, kind_of_feature(object.value()), depth + 1, found);
  } else if (type == "polygon") {
    found.push_back(read_polygon(object["coordinates"], kind));
  } else if (type == "multipolygon") {
    for (const Member& polygon : object["coordinates"].items()) {
      found.push_back(read_polygon(polygon, kind));
    }
  } else if (type != "point" && type != "multipoint" && type != "linestring" &&
             type != "multilinestring") {
    name.fail(excerpt(name.value().get<std::string>()) + " is no type of GeoJSON");
  }
}

}  // namespace

v1::Environment parse_geojson(std::string_view text) {
  const nlohmann::json root = parse_json_tree(text);
  std::vector<Footprint> footprints;
  collect(Member(root), v1::OBSTACLE_KIND_WALL, 0, footprints);
  std::erase_if(footprints, [](const Footprint& footprint) { return footprint.rings.empty(); });
  if (footprints.empty()) throw BadInput("has no Polygon or MultiPolygon");
  return level_with_footprints(footprints);
}

}  // namespace skulk::levels
