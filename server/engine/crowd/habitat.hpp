#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/engine/planning/scene.hpp"
#include "server/engine/planning/terrain.hpp"

namespace skulk {

class Forecast;

/// One revision of the world as the agents of one profile meet it, in the level's local frame.
class Habitat {
 public:
  using Sees = std::function<bool(Vec2 from, Vec2 to)>;

  /// `sees` holds on to all that the others refer to. For timed agents, the lighting is of those
  /// who stand still, and the forecast of the others.
  Habitat(const Terrain& terrain, const Overlay& overlay, const Lighting& lighting,
          const EdgeExposures& exposures, Profile profile, Sees sees,
          std::shared_ptr<const Forecast> forecast)
      : profile_(std::move(profile)),
        ground_(*terrain.corridors, overlay, profile_),
        scene_{*terrain.corridors, terrain.graph, terrain.landmarks, terrain.fits, lighting,
               exposures,          ground_},
        sees_(std::move(sees)),
        forecast_(std::move(forecast)) {}
  Habitat(const Habitat&) = delete;
  Habitat& operator=(const Habitat&) = delete;

  [[nodiscard]] const Scene& scene() const { return scene_; }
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
  Profile profile_;
  Ground ground_;
  Scene scene_;
  Sees sees_;
  std::shared_ptr<const Forecast> forecast_;
};

using HabitatPtr = std::shared_ptr<const Habitat>;

/// What decides an agent's habitat.
struct NicheKey {
  Profile profile;
  bool timed = false;
  std::optional<std::string> led_team;  ///< If a tree leads it: it goes by what its team knows.

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 takes the 0 in <=> for a pointer.
  friend auto operator<=>(const NicheKey&, const NicheKey&) = default;
};

/// What all who have one key share.
struct Niche {
  HabitatPtr now;     ///< Null if their layer has no free space.
  HabitatPtr before;  ///< During the step after a change to the level.
};

/// Tells one state of the world from another.
struct WorldStamp {
  std::uint64_t change = 0;
  std::uint64_t level_change = 0;
  std::uint64_t belief_change = 0;  ///< Counts changes to what teams think of unseen observers.

  friend bool operator==(const WorldStamp&, const WorldStamp&) = default;
};

/// The world that a crowd is stepped in.
struct Surroundings {
  WorldStamp stamp;
  std::function<HabitatPtr(const NicheKey&)> habitat;  ///< May throw.
};

}  // namespace skulk
