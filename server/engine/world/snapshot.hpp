#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/planning/edge_exposures.hpp"
#include "server/engine/planning/path.hpp"
#include "server/engine/planning/query.hpp"
#include "server/engine/visibility/lighting.hpp"
#include "server/engine/world/level.hpp"
#include "server/engine/world/probe.hpp"

namespace skulk {

struct Revision {
  std::uint64_t epoch = 0;         ///< One life of an environment.
  std::uint64_t change = 1;        ///< Counts all changes.
  std::uint64_t level_change = 1;  ///< Counts changes to the level alone.
};

/// An observer as it was given, and where it really sees from.
struct PlacedObserver {
  Observer observer;
  Vec2 eye;
  bool eye_moved = false;  ///< It was on or in a wall, or out of bounds.
};

/// One revision of an environment. It never changes once published, so any thread may read it
/// without a lock. Places go in and come out in the world's frame.
class Snapshot {
 public:
  Snapshot(Revision revision, std::shared_ptr<const Level> level, Lighting lighting,
           EdgeExposures edge_exposures);

  [[nodiscard]] const Revision& revision() const { return revision_; }
  [[nodiscard]] const Level& level() const { return *level_; }
  [[nodiscard]] const std::shared_ptr<const Level>& shared_level() const { return level_; }

  /// One snapshot and one query always give the same path, unless a time budget cuts in.
  /// Throws InvalidInput naming the query's field ("radius: ..."), and Cancelled.
  [[nodiscard]] Path plan(const PathQuery& query, const CancelCheck& cancelled = {}) const;

  [[nodiscard]] std::size_t observer_count() const;
  /// In order of id.
  [[nodiscard]] std::vector<PlacedObserver> observers() const;
  /// Throws NotFound.
  [[nodiscard]] PlacedObserver observer(std::string_view id) const;
  /// What an observer sees, anticlockwise. Throws NotFound.
  [[nodiscard]] Ring visibility_polygon(std::string_view id) const;

  /// Who sees a point, in order of id; V is their sum. Exact. Throws InvalidInput ("x: ...").
  [[nodiscard]] std::vector<Watcher> watchers(Vec2 point) const;

  /// In the level's local frame.
  [[nodiscard]] const Lighting& lighting() const { return lighting_; }
  /// The rendered map. Its cells are those of `level().summary().map_grid`.
  [[nodiscard]] const VisibilityMap& map() const { return lighting_.map(); }

 private:
  friend class Environment;

  Revision revision_;
  std::shared_ptr<const Level> level_;
  Lighting lighting_;
  EdgeExposures edge_exposures_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace skulk
