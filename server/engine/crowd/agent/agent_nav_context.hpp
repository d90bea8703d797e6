#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/path/cost/query_context.hpp"
#include "server/engine/visibility/resolution.hpp"

namespace skulk {

/// One revision of the world for the agents of one profile, in the level's local frame.
class AgentNavContext {
 public:
  /// The profile's layer must have free space. For timed agents, `exposure` has the stationary
  /// observers and `forecast` the moving ones. `barriers` replaces the level's overlay.
  AgentNavContext(ExposureDataPtr exposure, std::shared_ptr<const Forecast> forecast,
                  Profile profile, std::uint64_t level_change,
                  std::shared_ptr<const Overlay> barriers = nullptr)
      : exposure_(std::move(exposure)),
        forecast_(std::move(forecast)),
        barriers_(std::move(barriers)),
        profile_(std::move(profile)),
        level_change_(level_change),
        nav_(*level_state()->level()->nav_data(profile_.layer)->corridors,
             barriers_ ? *barriers_ : level_state()->overlay(), profile_),
        context_(context_for(0, *profile_.observer_filter.sight_radius)) {}
  /// A copy of `other` with another overlay.
  AgentNavContext(const AgentNavContext& other, std::shared_ptr<const Overlay> barriers)
      : AgentNavContext(other.exposure_, other.forecast_, other.profile_, other.level_change_,
                        std::move(barriers)) {}
  AgentNavContext(const AgentNavContext&) = delete;
  AgentNavContext& operator=(const AgentNavContext&) = delete;

  /// For work on the visibility map, which all agents of the profile share.
  [[nodiscard]] const QueryContext& context() const { return context_; }
  /// For work on the exact views, which depends on an agent's size.
  [[nodiscard]] QueryContext context_for(double radius, double sight_radius) const {
    QueryContext made = exposure_->context(profile_.layer, nav_,
                                           level_state()->disc_of(profile_, radius, sight_radius));
    if (barriers_) std::tie(made.lanes, made.link_cache) = std::pair(&lanes_, &link_cache_);
    return made;
  }
  [[nodiscard]] const NavQuery& nav() const { return nav_; }
  [[nodiscard]] const LevelStatePtr& level_state() const { return exposure_->level_state(); }
  /// Counts the changes that led to `level_state()`.
  [[nodiscard]] std::uint64_t level_change() const { return level_change_; }
  [[nodiscard]] const VisibilityMap& visibility() const { return context_.visibility_field.map(); }
  /// Null if no observer moves, or if the agents have neither timed paths nor trees.
  [[nodiscard]] const std::shared_ptr<const Forecast>& forecast() const { return forecast_; }
  [[nodiscard]] PredictedVisibility prediction() const { return {exposure_, forecast_}; }
  /// Hashes of the forecast and of the views, or 0 if there is none. Comparing addresses would make
  /// the result depend on what is cached.
  [[nodiscard]] std::uint64_t forecast_fingerprint() const;
  [[nodiscard]] std::uint64_t views_fingerprint() const;
  /// Whether nothing blocks sight between two points.
  [[nodiscard]] bool sees(Vec2 from, Vec2 to) const {
    const Vec2 origin = level_state()->level()->origin();
    return !level_state()->sight_ray(from + origin, to + origin, Stance::kStanding).hit;
  }

  /// An agent may squeeze through a gap a little narrower than its body, as a pushed agent must.
  [[nodiscard]] AgentParams params(double radius, double stealth_weight) const {
    return {{radius, 0.97 * radius},
            context_.visibility_field.views().empty() ? 0 : stealth_weight};
  }

 private:
  ExposureDataPtr exposure_;
  std::shared_ptr<const Forecast> forecast_;
  std::shared_ptr<const Overlay> barriers_;
  Profile profile_;
  std::uint64_t level_change_;
  NavQuery nav_;
  // Lanes and links follow the overlay, so `barriers_` has its own.
  LaneGraphs lanes_;
  LinkCache link_cache_;
  QueryContext context_;
};

using NavContextPtr = std::shared_ptr<const AgentNavContext>;

/// `profile`, with its sight radius rounded to that of the visibility map that steers the agent.
[[nodiscard]] inline Profile with_map_radius(Profile profile, double radius) {
  profile.observer_filter.sight_radius =
      map_radius_for(profile.observer_filter.sight_radius.value_or(radius));
  return profile;
}

/// Agents with equal keys share a nav context.
struct NavGroupKey {
  Profile profile;  ///< From with_map_radius().
  bool timed = false;
  bool has_tree = false;  ///< The agent has a behaviour tree, and plans with what `own_team` knows.
  double time_margin = kDefaultTimeMargin;
  std::optional<std::string> own_team;  ///< If set, the agent does not hide from this team's eyes.

  friend auto operator<=>(const NavGroupKey&, const NavGroupKey&) = default;
};

/// What the agents and fields with one key share.
struct NavGroup {
  NavContextPtr now;          ///< Null if the profile's layer has no free space.
  NavContextPtr with_bodies;  ///< With the standing bodies as barriers. Null if none stands.
};

/// Change counters that identify one state of the world.
struct WorldStamp {
  std::uint64_t change = 0;
  std::uint64_t level_change = 0;
  std::uint64_t belief_change = 0;  ///< Counts changes to what teams think of unseen observers.
  std::uint64_t body_change = 0;    ///< Counts changes to the bodies that stand still.

  friend bool operator==(const WorldStamp&, const WorldStamp&) = default;
};

/// The world that a crowd is stepped in.
struct StepInputs {
  WorldStamp stamp;
  std::function<NavContextPtr(const NavGroupKey&)> nav_context;  ///< May throw.
};

}  // namespace skulk
