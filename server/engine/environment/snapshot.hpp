#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/once.hpp"
#include "server/engine/environment/usual_radius.hpp"
#include "server/engine/level/exposure_data.hpp"
#include "server/engine/path/query/path.hpp"
#include "server/engine/path/query/probe.hpp"
#include "server/engine/path/query/query.hpp"

namespace skulk {

class Forecast;
class ForecastCache;
class ExposureCache;
struct Belief;
struct PredictedVisibility;
struct TacticalAnswer;
struct TacticalQuery;

struct Revision {
  std::uint64_t epoch = 0;         ///< One life of an environment.
  std::uint64_t change = 1;        ///< Counts changes to the level or the observers.
  std::uint64_t level_change = 1;  ///< Counts changes to obstacles, doors, links and zones.
  /// Changes to the observers from an earlier epoch may be missing.
  bool observers_in_doubt = false;
  double time = 0;                 ///< Seconds on the environment's clock.
  std::uint64_t clock_change = 0;  ///< How many of the changes came from the clock alone.
  /// No acknowledged change from this epoch on is missing. 0: the same as `epoch`.
  std::uint64_t intact_since_epoch = 0;
  /// The changes from before a clone or a load.
  std::uint64_t earlier_changes = 0, earlier_level_changes = 0;

  /// These two totals keep counting through clones and loads. Crowds use them to detect changes.
  [[nodiscard]] std::uint64_t total_changes() const { return earlier_changes + change; }
  [[nodiscard]] std::uint64_t total_level_changes() const {
    return earlier_level_changes + level_change;
  }

  /// This revision, adjusted to be the first of a copy of a world that was at `last`.
  [[nodiscard]] Revision continuing(const Revision& last) const {
    Revision first = *this;
    first.observers_in_doubt = observers_in_doubt || last.observers_in_doubt;
    first.time = last.time;
    first.earlier_changes = last.total_changes() - change;
    first.earlier_level_changes = last.total_level_changes() - level_change;
    return first;
  }
};

/// An observer as it was given, in its patrol's current pose, and the point that it really sees
/// from.
struct PlacedObserver {
  Observer observer;
  Vec2 eye;
  bool eye_moved = false;  ///< The position was on or in a wall, or out of bounds.
};

/// One revision of an environment. Immutable, and safe to query from any thread. Points go in and
/// come out in the world's frame.
class Snapshot {
 public:
  /// The renderer and the caches that all snapshots of one environment share.
  struct RenderContext {
    std::shared_ptr<Renderer> renderer;
    std::shared_ptr<ExposureCache> cache;
    std::shared_ptr<ForecastCache> forecasts;
    std::shared_ptr<UsualRadius> usual_radius = std::make_shared<UsualRadius>();
  };

  /// `exposure_data` is for a standing agent that hides from all observers, at any sight radius.
  /// `known_crouched` is null, or holds crouched views that are valid for the same level state.
  Snapshot(Revision revision, ExposureDataPtr exposure_data, RenderContext render_context,
           std::shared_ptr<const Views> known_crouched);

  [[nodiscard]] const Revision& revision() const { return revision_; }
  [[nodiscard]] const Level& level() const { return *shared_level(); }
  [[nodiscard]] const std::shared_ptr<const Level>& shared_level() const {
    return level_state().level();
  }
  /// In the order given. A changed feature keeps its index, and new features come last.
  [[nodiscard]] const Features& features() const { return level_state().features(); }
  /// In the level's local frame.
  [[nodiscard]] const Overlay& overlay() const { return level_state().overlay(); }

  /// One snapshot and one query always give the same path, unless a time budget cuts in.
  /// Throws InvalidInput naming the query's field ("radius: ..."), and Cancelled.
  [[nodiscard]] Path plan(const PathQuery& query, const CancelCheck& cancelled = {}) const;
  /// The answer's type depends on the question's type. Throws as `plan` does.
  [[nodiscard]] ProbeAnswer probe(const Probe& probe, const CancelCheck& cancelled = {}) const;
  /// Finds places to hide, flee to or watch from, or alternative routes. Throws as `plan` does.
  [[nodiscard]] TacticalAnswer run_tactic(const TacticalQuery& query,
                                          const CancelCheck& cancelled = {}) const;

  [[nodiscard]] std::size_t observer_count() const;
  /// In order of id.
  [[nodiscard]] std::vector<PlacedObserver> observers() const;
  /// `stance` is that of the agent being looked at. If `time` is set, it must be valid, and a
  /// patrolling observer has its pose at that time. Throws NotFound.
  [[nodiscard]] PlacedObserver observer(std::string_view id, Stance stance = Stance::kStanding,
                                        std::optional<double> time = {}) const;
  /// The polygon that an observer sees, anticlockwise. The arguments are as for observer().
  [[nodiscard]] Ring visibility_polygon(std::string_view id, Stance stance = Stance::kStanding,
                                        std::optional<double> time = {}) const;

  /// The observers that see a body of the filter's sight radius, or a point if that is unset,
  /// sorted by id. V is the sum of their visibilities. Exact, includes zones, and draws no map.
  /// Throws InvalidInput ("x: ...").
  [[nodiscard]] std::vector<Watcher> watchers(Vec2 center,
                                              const ObserverFilter& observer_filter = {}) const;

  /// V as from watchers(), at the centre of each cell, row by row. The filter must have a sight
  /// radius. Throws Cancelled.
  [[nodiscard]] std::vector<float> body_map(const Grid& cells,
                                            const ObserverFilter& observer_filter,
                                            const CancelCheck& cancelled = {}) const;

  /// A warning for each name in a valid profile that matches nothing.
  [[nodiscard]] std::vector<std::string> warnings(const Profile& profile) const;

  /// Casts an exact line-of-sight ray between two valid points.
  [[nodiscard]] RayAnswer sight_ray(Vec2 from, Vec2 to, Stance stance = Stance::kStanding) const {
    return level_state().sight_ray(from, to, stance);
  }

  /// The exposure data of an observer filter: for planning if the filter has a sight radius, and
  /// otherwise the published map. The default filter at the usual radius takes no lock. Other data
  /// is drawn on first use, which can throw GpuError and Cancelled.
  [[nodiscard]] ExposureDataPtr exposure_data(const ObserverFilter& observer_filter,
                                              const CancelCheck& cancelled = {}) const;

  /// The visibility of an observer filter from now on. Throws as `exposure_data` does.
  [[nodiscard]] PredictedVisibility prediction(const ObserverFilter& observer_filter,
                                               double time_margin,
                                               const CancelCheck& cancelled = {}) const;

  /// The `moving` part of prediction() alone. Draws nothing.
  [[nodiscard]] std::shared_ptr<const Forecast> forecast(const ObserverFilter& observer_filter,
                                                         double time_margin) const;
  /// Predicted visibility for an agent that only guesses where some observers are. Unless `timed`,
  /// `still` includes the moving observers at their current poses. Draws only what differs from
  /// `before`, which may be null.
  [[nodiscard]] PredictedVisibility predict_from_belief(const ObserverFilter& observer_filter,
                                                        double time_margin, const Belief& belief,
                                                        bool timed, const ExposureDataPtr& before,
                                                        const CancelCheck& cancelled) const;

  /// All observers' views of a standing agent, in the local frame. The map may be for any radius.
  [[nodiscard]] const VisibilityField& visibility_field() const {
    return exposure_data_->visibility_field();
  }
  [[nodiscard]] const LevelState& level_state() const { return *exposure_data_->level_state(); }
  [[nodiscard]] const std::shared_ptr<const LevelState>& shared_level_state() const {
    return exposure_data_->level_state();
  }

 private:
  friend class Environment;

  /// For work that reads the views and not the map.
  [[nodiscard]] ExposureDataPtr exposure_data_of_any_radius(const ObserverFilter& observer_filter,
                                                            const CancelCheck& cancelled) const;
  /// The observer filter in canonical form, as a cache key.
  [[nodiscard]] ObserverFilter key_of(const ObserverFilter& observer_filter) const;
  [[nodiscard]] ExposureDataPtr cached_exposure_data(const ObserverFilter& key,
                                                     const CancelCheck& cancelled) const;
  /// The views of the observers that the filter selects.
  [[nodiscard]] Views views_of(const ObserverFilter& observer_filter,
                               const CancelCheck& cancelled = {}) const;
  /// The views of all observers.
  [[nodiscard]] const Views& views(Stance stance, const CancelCheck& cancelled = {}) const;
  [[nodiscard]] std::shared_ptr<const View> view_named(std::string_view id, Stance stance,
                                                       std::optional<double> time) const;
  /// Removes the moving observers from `views`, and returns their forecast. Null if none moves.
  [[nodiscard]] std::shared_ptr<const Forecast> take_movers(Views& views,
                                                            const ObserverFilter& observer_filter,
                                                            double time_margin) const;
  /// The bodies that a path keeps clear of, sorted by x, whether or not the agent hides from their
  /// observers. A timed path leaves out those that walk, which are in its forecast.
  [[nodiscard]] std::span<const ObserverBody> observer_bodies(bool timed) const;
  /// The crouched views that the dirty region leaves valid, for the next revision to reuse.
  [[nodiscard]] std::shared_ptr<const Views> crouched_views_past(
      const DirtyRegion& dirty_region) const;

  Revision revision_;
  ExposureDataPtr exposure_data_;
  RenderContext render_context_;
  std::shared_ptr<const Views> known_crouched_;
  Once<std::shared_ptr<const Views>> crouched_;
  Once<std::vector<ObserverBody>> standing_bodies_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace skulk
