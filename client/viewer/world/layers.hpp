#pragma once

#include <array>
#include <bitset>

#include "skulk/v1/environment.pb.h"

namespace skulk::viewer {

/// From the bottom up.
enum ViewLayer {
  kVisibility,
  kZones,
  kProbability,
  kField,
  kCorridor,
  kGraph,
  kNearest,
  kAxis,
  kOverhead,
  kScreens,
  kLow,
  kGlass,
  kWalls,
  kDoors,
  kCones,
  kPatrols,
  kHiding,
  kShortest,
  kPath,
  kGuards,
  kAgents,
  kLayerCount
};

struct LayerName {
  const char* flag;  ///< For --show and --hide.
  const char* title;
  bool shown;  ///< At first.
};

inline constexpr std::array<LayerName, kLayerCount> kLayerNames{{
    {"visibility", "Visibility map", true},
    {"zones", "Zones", true},
    {"probability", "Probability map", false},
    {"field", "Field", false},
    {"corridor", "Corridor", false},
    {"graph", "CM-Plus graph", false},
    {"nearest", "Nearest points", false},
    {"axis", "Medial axis", false},
    {"overhead", "Overhead", true},
    {"screens", "Screens", true},
    {"low", "Low obstacles", true},
    {"glass", "Glass", true},
    {"walls", "Walls", true},
    {"doors", "Doors and links", true},
    {"cones", "Cones", true},
    {"patrols", "Patrol routes", true},
    {"hiding", "Hiding spots", false},
    {"shortest", "Shortest path", true},
    {"path", "Path", true},
    {"guards", "Guards", true},
    {"agents", "Agents", true},
}};

using LayerSet = std::bitset<kLayerCount>;

[[nodiscard]] constexpr ViewLayer layer_of(v1::ObstacleKind kind) {
  switch (kind) {
    case v1::OBSTACLE_KIND_LOW:
      return kLow;
    case v1::OBSTACLE_KIND_OVERHEAD:
      return kOverhead;
    case v1::OBSTACLE_KIND_GLASS:
      return kGlass;
    case v1::OBSTACLE_KIND_SCREEN:
      return kScreens;
    default:
      return kWalls;
  }
}

}  // namespace skulk::viewer
