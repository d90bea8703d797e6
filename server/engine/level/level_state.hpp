#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/level/level.hpp"
#include "server/engine/level/level_occluders.hpp"
#include "server/engine/nav/features/overlay.hpp"
#include "server/engine/path/query/probe.hpp"
#include "server/engine/path/search/usable_links.hpp"
#include "server/engine/visibility/visibility_field.hpp"

namespace skulk {

/// A level with its doors, links and zones: all of an environment but the observers. Immutable.
class LevelState {
 public:
  /// The features must be valid.
  LevelState(std::shared_ptr<const Level> level, Features features);

  /// `level` is the level of `before`, or has the same bounds and cells. If `features` is unset,
  /// the old ones stay. `gains_changed` says that a zone with a visibility factor has changed.
  LevelState(const LevelState& before, std::shared_ptr<const Level> level,
             std::optional<Features> features, bool gains_changed);

  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
  /// In the world's frame.
  [[nodiscard]] const Features& features() const { return feature_data_->features; }
  [[nodiscard]] const Overlay& overlay() const { return feature_data_->overlay; }
  [[nodiscard]] const LinkCache& link_cache() const { return link_cache_; }

  /// `stance`, or standing if no low obstacle makes the two stances differ.
  [[nodiscard]] Stance effective(Stance stance) const;
  /// The render target for some views, for bodies with a radius from map_radius_for(). Without a
  /// radius, gives the published map, which is for points and uses the grid of the level's summary.
  [[nodiscard]] RenderTarget render_target(const Views& views, std::optional<double> radius) const;

  /// The sight disc of a body that may stand anywhere.
  [[nodiscard]] SightDisc disc_anywhere(Stance stance, double sight_radius) const {
    return {sight_radius, &occluders(stance, LevelOccluders::Walled::kPassable)};
  }
  /// The sight disc of an agent that stays `radius` away from the walls of its layer.
  [[nodiscard]] SightDisc disc_of(const Profile& profile, double radius, double sight_radius) const;

  /// The occluder of a door while it is not open. The door is in the world's frame.
  [[nodiscard]] DoorOccluder door_occluder_of(const Door& door) const;

  /// An observer's view of an agent in this stance. The observer is in the world's frame, and the
  /// view is in the local frame.
  [[nodiscard]] std::shared_ptr<const View> view_of(Observer observer, Stance stance) const;

  /// In the world's frame.
  [[nodiscard]] RayAnswer sight_ray(Vec2 from, Vec2 to, Stance stance) const;

 private:
  /// The features, and the data that is derived from them alone.
  struct FeatureData {
    Features features;
    Overlay overlay;
    std::vector<DoorOccluder> door_occluders;
    std::vector<std::size_t> shut_doors;  ///< For each door occluder, the index of its door.
  };

  void fit(Features features, bool gains_changed);
  void make_occluders();
  [[nodiscard]] const Occluders& occluders(Stance stance, LevelOccluders::Walled walled) const {
    return occluders_[3 * static_cast<int>(effective(stance)) + static_cast<int>(walled)];
  }

  std::shared_ptr<const Level> level_;
  std::shared_ptr<const FeatureData> feature_data_;
  std::shared_ptr<const GainMap> gains_;  ///< Null if no zone scales V.
  std::vector<LevelOccluders> occluders_;
  LinkCache link_cache_;
};

using LevelStatePtr = std::shared_ptr<const LevelState>;

/// Where a change to the level state may have changed what observers see.
struct DirtyRegion {
  std::vector<Box> boxes;  ///< Of doors, in the local frame.
  bool of_walls = false;

  [[nodiscard]] bool empty() const { return !of_walls && boxes.empty(); }
  /// Whether the view must be cast again. A change to the walls reaches every view, because a
  /// view's rounding depends on cells beyond its range, and a loaded world must cast the very same
  /// view.
  [[nodiscard]] bool reaches(const View& view) const;
};

}  // namespace skulk
