#pragma once

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include "client/levels/json.hpp"
#include "client/levels/tiled/tiled.hpp"
#include "tests/client/scratch.hpp"

namespace skulk::test {

using Rows = std::vector<std::string>;
using Points = google::protobuf::RepeatedPtrField<v1::Point>;

/// A map of 6 x 4 cells of 10 pixels. Tile 1 is plain, 2 collides in its top left 6 x 2, 3 is of
/// class low, and 4 does not collide.
inline std::string tmx(const std::string& layers) {
  return R"(<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="6" height="4" tilewidth="10" tileheight="10" infinite="0">
 <tileset firstgid="1" tilewidth="10" tileheight="10">
  <tile id="1"><objectgroup><object x="0" y="0" width="6" height="2"/></objectgroup></tile>
  <tile id="2" type="low"/>
  <tile id="3"><properties><property name="collides" value="false"/></properties></tile>
 </tileset>
)" + layers +
         "\n</map>\n";
}

inline std::string tile_layer(int width, int height, const std::string& csv,
                              const std::string& attributes = R"(name="walls")") {
  return "<layer " + attributes + " width='" + std::to_string(width) + "' height='" +
         std::to_string(height) + "'><data encoding='csv'>" + csv + "</data></layer>";
}

inline std::string wall_objects(const std::string& objects) {
  return "<objectgroup name='walls'>" + objects + "</objectgroup>";
}

inline std::string properties(const std::vector<std::pair<std::string, std::string>>& values) {
  std::string xml = "<properties>";
  for (const auto& [name, value] : values) {
    xml.append("<property name='").append(name).append("' value='").append(value).append("'/>");
  }
  return xml + "</properties>";
}

/// By the angle that the ring sweeps round the point.
inline bool winds_round(const Points& ring, double x, double y) {
  double swept = 0;
  for (int i = 0; i < ring.size(); ++i) {
    const v1::Point& from = ring[i];
    const v1::Point& to = ring[(i + 1) % ring.size()];
    const double turn = std::atan2(to.y() - y, to.x() - x) - std::atan2(from.y() - y, from.x() - x);
    swept += std::remainder(turn, 2 * std::numbers::pi);
  }
  return std::abs(swept) > std::numbers::pi;
}

/// '#' for a wall, 'l' for low cover, 'o', 'g' or 's' for the other kinds, and '.' for nothing.
inline char mark_at(const v1::Scenario& scenario, double x, double y) {
  for (const v1::Obstacle& obstacle : scenario.environment().obstacles()) {
    bool inside = winds_round(obstacle.outline(), x, y);
    for (const v1::Ring& hole : obstacle.holes()) inside &= !winds_round(hole.points(), x, y);
    if (inside) return "?#logs"[obstacle.kind()];
  }
  return '.';
}

/// The marks at the centres of squares of 10 pixels.
inline Rows sketch(const v1::Scenario& scenario) {
  const v1::Box& bounds = scenario.environment().bounds();
  Rows rows;
  for (int y = static_cast<int>(bounds.min().y()) + 5; y < bounds.max().y(); y += 10) {
    rows.emplace_back();
    for (int x = static_cast<int>(bounds.min().x()) + 5; x < bounds.max().x(); x += 10) {
      rows.back() += mark_at(scenario, x, y);
    }
  }
  return rows;
}

class WithTiled : public testing::Test {
 protected:
  [[nodiscard]] v1::Scenario read(const std::string& text, const Rows& layers = {}) const {
    return import_tiled(scratch.write("level.tmx", text),
                        {.layers = layers, .warn = [this](const std::string& warning) {
                           warnings.push_back(warning);
                         }});
  }

  /// The message, without the name of the map's file, which must come first.
  [[nodiscard]] std::string refusal(const std::string& text, const Rows& layers = {}) const {
    try {
      static_cast<void>(read(text, layers));
      return "no refusal";
    } catch (const BadInput& error) {
      const std::string prefix = scratch.path("level.tmx: ");
      EXPECT_THAT(error.what(), testing::StartsWith(prefix));
      return std::string(error.what()).substr(prefix.size());
    }
  }

  Scratch scratch;
  mutable Rows warnings;
};

}  // namespace skulk::test
