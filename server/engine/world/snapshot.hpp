#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/once.hpp"
#include "server/engine/planning/path.hpp"
#include "server/engine/planning/probe.hpp"
#include "server/engine/planning/query.hpp"
#include "server/engine/world/shading.hpp"
#include "server/engine/world/usual_radius.hpp"

namespace skulk {

class Forecast;
class ForecastCache;
class ShadingCache;
struct Belief;
struct Prospect;
struct TacticalAnswer;
struct TacticalQuery;

struct Revision {
  std::uint64_t epoch = 0;          ///< One life of an environment.
  std::uint64_t change = 1;         ///< Counts changes to the level or the observers.
  std::uint64_t level_change = 1;   ///< Counts changes to obstacles, doors, links and zones.
  bool observers_in_doubt = false;  ///< Changes to them in an earlier epoch may be missing.
  double time = 0;                  ///< Seconds on the environment's clock.
  std::uint64_t clock_change = 0;   ///< How many of the changes the clock alone has made.
};

/// An observer as it was given, in the pose of its patrol if it has one, and where it really sees
/// from.
struct PlacedObserver {
  Observer observer;
  Vec2 eye;
  bool eye_moved = false;  ///< It was on or in a wall, or out of bounds.
};

/// One revision of an environment. What it answers never changes, and any thread may ask.
/// Places go in and come out in the world's frame.
class Snapshot {
 public:
  /// What the snapshots of one environment draw with.
  struct Studio {
    std::shared_ptr<Renderer> renderer;
    std::shared_ptr<ShadingCache> cache;
    std::shared_ptr<ForecastCache> forecasts;
    std::shared_ptr<UsualRadius> usual_radius = std::make_shared<UsualRadius>();
  };

  /// `shading` is that of a standing agent against everyone, at any radius. `known_crouched` holds
  /// views of a crouched agent that are right for its stage, or is null.
  Snapshot(Revision revision, ShadingPtr shading, Studio studio,
           std::shared_ptr<const Views> known_crouched);

  [[nodiscard]] const Revision& revision() const { return revision_; }
  [[nodiscard]] const Level& level() const { return *shared_level(); }
  [[nodiscard]] const std::shared_ptr<const Level>& shared_level() const { return stage().level(); }
  /// As they were given. Changed ones keep their place, and new ones come last.
  [[nodiscard]] const Features& features() const { return stage().features(); }
  /// In the level's local frame.
  [[nodiscard]] const Overlay& overlay() const { return stage().overlay(); }

  /// One snapshot and one query always give the same path, unless a time budget cuts in.
  /// Throws InvalidInput naming the query's field ("radius: ..."), and Cancelled.
  [[nodiscard]] Path plan(const PathQuery& query, const CancelCheck& cancelled = {}) const;
  /// The answer is of the type that the question calls for. Throws as `plan` does.
  [[nodiscard]] ProbeAnswer probe(const Probe& probe, const CancelCheck& cancelled = {}) const;
  /// Places to hide, flee to or watch from, or routes that differ. Throws as `plan` does.
  [[nodiscard]] TacticalAnswer advise(const TacticalQuery& query,
                                      const CancelCheck& cancelled = {}) const;

  [[nodiscard]] std::size_t observer_count() const;
  /// In order of id.
  [[nodiscard]] std::vector<PlacedObserver> observers() const;
  /// The stance is that of whom it looks at. With a valid `time`, a patrol has its pose of then.
  /// Throws NotFound.
  [[nodiscard]] PlacedObserver observer(std::string_view id, Stance stance = Stance::kStanding,
                                        std::optional<double> time = {}) const;
  /// What that observer sees, anticlockwise.
  [[nodiscard]] Ring visibility_polygon(std::string_view id, Stance stance = Stance::kStanding,
                                        std::optional<double> time = {}) const;

  /// Who sees a body with the outlook's sight radius, or a point without one, in order of id. V is
  /// their sum. Exact, with zones, and draws no map. Throws InvalidInput ("x: ...").
  [[nodiscard]] std::vector<Watcher> watchers(Vec2 center, const Outlook& outlook = {}) const;

  /// The same V at the centres of some cells, row by row, for an outlook that has a sight radius.
  /// Throws Cancelled.
  [[nodiscard]] std::vector<float> body_map(const Grid& cells, const Outlook& outlook,
                                            const CancelCheck& cancelled = {}) const;

  /// A warning for each name in a valid profile that matches nothing.
  [[nodiscard]] std::vector<std::string> warnings(const Profile& profile) const;

  /// How far sight carries from one valid point towards another. Exact.
  [[nodiscard]] RayAnswer sight_ray(Vec2 from, Vec2 to, Stance stance = Stance::kStanding) const {
    return stage().sight_ray(from, to, stance);
  }

  /// The light of an outlook: for planning if it has a sight radius, and otherwise the published
  /// map. That of a standing agent of the usual radius against everyone costs no lock. Another is
  /// drawn when it is first asked for, which can throw GpuError and Cancelled.
  [[nodiscard]] ShadingPtr shading(const Outlook& outlook, const CancelCheck& cancelled = {}) const;

  /// The light of an outlook from now on. Throws as `shading` does.
  [[nodiscard]] Prospect prospect(const Outlook& outlook, double time_margin,
                                  const CancelCheck& cancelled = {}) const;

  /// Its `moving` alone, which draws nothing.
  [[nodiscard]] std::shared_ptr<const Forecast> forecast(const Outlook& outlook,
                                                         double time_margin) const;
  /// The prospect of one who has some observers wrong. `still` has those who move too, as they
  /// stand now, unless it is `timed`. It draws only what differs from `before`, which may be null.
  [[nodiscard]] Prospect imagine(const Outlook& outlook, double time_margin, const Belief& belief,
                                 bool timed, const ShadingPtr& before) const;

  /// Everyone's views of a standing agent, in the level's local frame. Its map is for any radius.
  [[nodiscard]] const Lighting& lighting() const { return shading_->lighting(); }
  [[nodiscard]] const Stage& stage() const { return *shading_->stage(); }
  [[nodiscard]] const std::shared_ptr<const Stage>& shared_stage() const {
    return shading_->stage();
  }

 private:
  friend class Environment;

  /// For work that reads the views and not the map.
  [[nodiscard]] ShadingPtr shading_of_any_radius(const Outlook& outlook,
                                                 const CancelCheck& cancelled) const;
  /// The outlook as the cache knows it.
  [[nodiscard]] Outlook key_of(const Outlook& outlook) const;
  [[nodiscard]] ShadingPtr cached_shading(const Outlook& key, const CancelCheck& cancelled) const;
  /// Those that count in an outlook.
  [[nodiscard]] Views views_of(const Outlook& outlook, const CancelCheck& cancelled = {}) const;
  /// Everyone's.
  [[nodiscard]] const Views& views(Stance stance, const CancelCheck& cancelled = {}) const;
  [[nodiscard]] std::shared_ptr<const View> view_named(std::string_view id, Stance stance,
                                                       std::optional<double> time) const;
  /// Takes out the views of those who move, and returns their forecast. Null if none does.
  [[nodiscard]] std::shared_ptr<const Forecast> take_movers(Views& views, const Outlook& outlook,
                                                            double time_margin) const;
  /// What the next revision can start from, after a disturbance.
  [[nodiscard]] std::shared_ptr<const Views> crouched_views_past(
      const Disturbance& disturbance) const;

  Revision revision_;
  ShadingPtr shading_;
  Studio studio_;
  std::shared_ptr<const Views> known_crouched_;
  Once<std::shared_ptr<const Views>> crouched_;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace skulk
