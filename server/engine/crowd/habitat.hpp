#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/engine/planning/scene.hpp"
#include "server/engine/planning/terrain.hpp"
#include "server/engine/visibility/resolution.hpp"

namespace skulk {

class Forecast;

/// One revision of the world as the agents of one profile meet it, in the level's local frame.
class Habitat {
 public:
  using Sees = std::function<bool(Vec2 from, Vec2 to)>;

  using SceneOf = std::function<Scene(const Ground&, double radius, double sight_radius)>;

  /// `sees` holds on to all that the others refer to. For timed agents, the scene has the light of
  /// those who stand still, and the forecast that of the others.
  Habitat(const CorridorMap& corridors, const Overlay& overlay, Profile profile, SceneOf scene_of,
          Sees sees, std::shared_ptr<const Forecast> forecast)
      : profile_(std::move(profile)),
        ground_(corridors, overlay, profile_),
        scene_of_(std::move(scene_of)),
        scene_(scene_of_(ground_, 0, *profile_.outlook.sight_radius)),
        sees_(std::move(sees)),
        forecast_(std::move(forecast)) {}
  /// The same world with another overlay.
  Habitat(const Habitat& other, std::shared_ptr<const Overlay> overlay)
      : Habitat(other.ground_.map(), *overlay, other.profile_, other.scene_of_, other.sees_,
                other.forecast_) {
    own_overlay_ = std::move(overlay);
  }
  Habitat(const Habitat&) = delete;
  Habitat& operator=(const Habitat&) = delete;

  /// For work on the map, which is the same for all its agents.
  [[nodiscard]] const Scene& scene() const { return scene_; }
  /// For work on the exact views.
  [[nodiscard]] Scene scene_for(double radius, double sight_radius) const {
    return scene_of_(ground_, radius, sight_radius);
  }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const VisibilityMap& light() const { return scene_.lighting.map(); }
  /// Null if no one moves, or its agents are neither timed nor led.
  [[nodiscard]] const std::shared_ptr<const Forecast>& forecast() const { return forecast_; }
  /// Whether nothing blocks sight between two points.
  [[nodiscard]] bool sees(Vec2 from, Vec2 to) const { return sees_(from, to); }

  /// One who squeezes through what is a little narrower than its radius, as a pushed agent must.
  [[nodiscard]] Traveller traveller(double radius, double stealth_weight) const {
    return {{radius, 0.97 * radius}, scene_.lighting.views().empty() ? 0 : stealth_weight};
  }

 private:
  std::shared_ptr<const Overlay> own_overlay_;
  Profile profile_;
  Ground ground_;
  SceneOf scene_of_;
  Scene scene_;
  Sees sees_;
  std::shared_ptr<const Forecast> forecast_;
};

using HabitatPtr = std::shared_ptr<const Habitat>;

/// A body's profile with the sight radius of the map that steers it.
[[nodiscard]] inline Profile with_map_radius(Profile profile, double radius) {
  profile.outlook.sight_radius = map_radius_for(profile.outlook.sight_radius.value_or(radius));
  return profile;
}

/// What decides an agent's habitat.
struct NicheKey {
  Profile profile;  ///< From with_map_radius().
  bool timed = false;
  bool led = false;  ///< A tree leads the agent, which goes by what `own_team` knows.
  double time_margin = kDefaultTimeMargin;
  std::optional<std::string> own_team;  ///< If set, it does not hide from this team's eyes.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 in <=> for a pointer.
  friend auto operator<=>(const NicheKey&, const NicheKey&) = default;
};

/// What all who have one key share.
struct Niche {
  HabitatPtr now;          ///< Null if their layer has no free space.
  HabitatPtr before;       ///< During the step after a change to the level.
  HabitatPtr with_bodies;  ///< With the standing bodies as barriers. Null if none stands.
};

/// Tells one state of the world from another.
struct WorldStamp {
  std::uint64_t change = 0;
  std::uint64_t level_change = 0;
  std::uint64_t belief_change = 0;  ///< Counts changes to what teams think of unseen observers.
  std::uint64_t body_change = 0;    ///< Counts changes to the bodies that stand still.

  friend bool operator==(const WorldStamp&, const WorldStamp&) = default;
};

/// The world that a crowd is stepped in.
struct Surroundings {
  WorldStamp stamp;
  std::function<HabitatPtr(const NicheKey&)> habitat;  ///< May throw.
};

}  // namespace skulk
