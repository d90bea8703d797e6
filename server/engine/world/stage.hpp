#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/planning/overlay.hpp"
#include "server/engine/planning/probe.hpp"
#include "server/engine/visibility/lighting.hpp"
#include "server/engine/world/level.hpp"

namespace skulk {

/// A level with its doors, links and zones: all of an environment but its observers. Immutable.
class Stage {
 public:
  /// The features are valid.
  Stage(std::shared_ptr<const Level> level, Features features);

  /// `level` is that of `before`, or has its bounds and cells. Unset features stay.
  /// `changed_zones` lie round the zones that differ, in the world's frame.
  Stage(const Stage& before, std::shared_ptr<const Level> level, std::optional<Features> features,
        std::span<const Box> changed_zones);

  [[nodiscard]] const std::shared_ptr<const Level>& level() const { return level_; }
  /// In the world's frame.
  [[nodiscard]] const Features& features() const { return fittings_->features; }
  [[nodiscard]] const Overlay& overlay() const { return fittings_->overlay; }

  /// Standing, if no low obstacle makes the stances differ.
  [[nodiscard]] Stance effective(Stance stance) const;
  [[nodiscard]] Backdrop backdrop(Stance stance) const {
    return {&level_->dark_map(stance), gains_.get()};
  }

  /// How a door of the world's frame stops sight while it is not open.
  [[nodiscard]] Shutter shutter_of(const Door& door) const;

  /// What an observer of the world's frame sees of an agent in this stance, in the local frame.
  [[nodiscard]] std::shared_ptr<const View> view_of(Observer observer, Stance stance) const;

  /// In the world's frame.
  [[nodiscard]] RayAnswer sight_ray(Vec2 from, Vec2 to, Stance stance) const;

 private:
  /// What follows from the features alone.
  struct Fittings {
    Features features;
    Overlay overlay;
    std::vector<Shutter> shutters;
    std::vector<std::size_t> shut_doors;  ///< For each shutter.
  };

  void fit(Features features, std::span<const Box> changed_zones);

  std::shared_ptr<const Level> level_;
  std::shared_ptr<const Fittings> fittings_;
  std::shared_ptr<const GainMap> gains_;  ///< Null if no zone scales V.
};

/// Where a change of stage may have altered sight.
struct Disturbance {
  std::vector<Box> boxes;  ///< In the local frame.
  bool of_walls = false;

  /// The nearest open place to an eye in a wall can change from afar.
  [[nodiscard]] bool reaches(const View& view) const;
};

}  // namespace skulk
