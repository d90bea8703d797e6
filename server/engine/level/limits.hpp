#pragma once

#include <cstddef>

#include "server/engine/geometry/intersection_count.hpp"

/// Input beyond these limits is refused before any work is done on it.
namespace skulk::limits {

inline constexpr double kCoordinate = 1e12;  ///< World units, either sign. Also limits lengths.
inline constexpr double kLeastSide = 1e-6;   ///< The shortest side of the bounds.
inline constexpr double kIntensity = 1e6;
inline constexpr double kStealthWeight = 1e6;
inline constexpr double kPrice = 1e6;  ///< A zone's cost factor, and both parts of a tag's price.
inline constexpr double kVisibilityFactor = 1e3;
inline constexpr std::size_t kObstaclePoints = 2'000'000;
/// Applies to the edges of all obstacles together, and separately to the edges of all zones.
inline constexpr IntersectionCounts kIntersections{.crossings = 500'000,
                                                   .touches = 20'000'000,
                                                   .close_pairs = 200'000'000,
                                                   .self_crossings = 10'000};
inline constexpr std::size_t kMapCells = std::size_t{4096} * 4096;
inline constexpr std::size_t kMapSide = 8192;  ///< Cells.
/// Estimated as the bounds' area / graph_spacing^2.
inline constexpr std::size_t kGraphNodes = 1'000'000;
inline constexpr std::size_t kObservers = 65'536;
inline constexpr std::size_t kKeyframes = 4096;  ///< In one patrol.
inline constexpr std::size_t kWaypoints = 1000;
inline constexpr double kTime = 1e9;  ///< Seconds on an environment's clock, either sign.
/// The lowest speed, and the lowest turn rate in degrees a second.
inline constexpr double kLeastRate = 1e-6;
inline constexpr double kRate = 1e6;
inline constexpr double kHorizonSeconds = 600;
inline constexpr double kTimeMargin = 60;  ///< Seconds.
inline constexpr std::size_t kDoors = 16'384;
inline constexpr std::size_t kLinks = 1024;
inline constexpr std::size_t kZones = 16'384;
inline constexpr std::size_t kZonePoints = 500'000;
inline constexpr std::size_t kAgents = 1'000'000;     ///< Agents and bodies together.
inline constexpr std::size_t kSteerings = 32;         ///< For one agent.
inline constexpr std::size_t kSteeringPoints = 4096;  ///< In a steering behaviour's path or area.
inline constexpr int kPriority = 1000;                ///< Either sign.
inline constexpr std::size_t kFields = 64;
inline constexpr std::size_t kFieldCells = std::size_t{1024} * 1024;
inline constexpr std::size_t kTrees = 256;
inline constexpr std::size_t kTreeNodes = 1024;  ///< Including the nodes of subtrees.
inline constexpr std::size_t kTreeDepth = 32;
inline constexpr std::size_t kChildren = 64;
inline constexpr double kBehaviourSeconds = 3600;
inline constexpr std::size_t kTeams = 64;
inline constexpr std::size_t kProbabilityCells = 65'536;
inline constexpr double kStepSeconds = 10;
inline constexpr std::size_t kOtherGoals = 1024;
inline constexpr std::size_t kPathPoints = 100'000;  ///< In a path that a client sends back.
inline constexpr std::size_t kNames = 1024;  ///< In one list of tags, keys, teams or prices.
/// For ids other than an environment's, and for tags, keys and teams.
inline constexpr std::size_t kIdBytes = 128;
inline constexpr std::size_t kEnvironmentIdBytes = 63;

}  // namespace skulk::limits
