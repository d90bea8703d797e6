#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"
#include "client/sdk/tick_stream.hpp"
#include "client/sdk/visibility_map.hpp"
#include "skulk/v1/corridor.pb.h"
#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/environment.pb.h"
#include "skulk/v1/field.pb.h"
#include "skulk/v1/level_change.pb.h"
#include "skulk/v1/mind.pb.h"
#include "skulk/v1/observer.pb.h"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/probe.pb.h"
#include "skulk/v1/save.pb.h"
#include "skulk/v1/tactics.pb.h"
#include "skulk/v1/visibility.pb.h"

namespace skulk::sdk {

class LiveState;

/// Receives each message of a watch. Returns false to end the watch.
using CrowdWatcher = std::function<bool(const v1::WatchCrowdResponse&)>;

/// A handle to an environment. Cheap to copy, safe to use from many threads at once, and may
/// outlive its Client.
///
/// Each method is the RPC of the same name, with the request's `environment_id`, `epoch` and
/// `request_id` filled in. A handle, with its copies and streams, remembers the acknowledged
/// changes that a server can lose. After the epoch changes, the handle sends those changes again
/// before any call continues. Calls throw an Error with FAILED_PRECONDITION if the handle cannot
/// restore the observers, or if the id now names another environment.
class Environment {
 public:
  [[nodiscard]] const std::string& id() const;
  [[nodiscard]] std::uint64_t epoch() const;

  /// How many times the handle has moved on to a new epoch.
  [[nodiscard]] std::uint64_t restores() const;

  [[nodiscard]] v1::GetEnvironmentResponse get(v1::GetEnvironmentRequest request = {},
                                               const CallOptions& options = {}) const;

  /// DeleteEnvironment. From then on the handle restores nothing, even if this call fails. The
  /// reply has no revision if the environment was lost, or an earlier attempt had deleted it.
  v1::DeleteEnvironmentResponse destroy(v1::DeleteEnvironmentRequest request = {},
                                        const CallOptions& options = {}) const;

  /// SaveEnvironment, with the parts joined. `data()` is for Client::load_environment.
  [[nodiscard]] v1::SaveEnvironmentResponse save(v1::SaveEnvironmentRequest request = {},
                                                 const CallOptions& options = {}) const;

  v1::UpdateLevelResponse update_level(v1::UpdateLevelRequest request,
                                       const CallOptions& options = {}) const;
  v1::UpdateLevelResponse update_level(v1::LevelChanges changes,
                                       const CallOptions& options = {}) const;

  v1::UpdateObserversResponse update_observers(v1::UpdateObserversRequest request,
                                               const CallOptions& options = {}) const;
  v1::UpdateObserversResponse update_observers(v1::ObserverChanges changes,
                                               const CallOptions& options = {}) const;

  [[nodiscard]] v1::ListObserversResponse list_observers(v1::ListObserversRequest request = {},
                                                         const CallOptions& options = {}) const;

  /// Throws for an invalid query.
  [[nodiscard]] v1::PlanPathResponse plan_path(v1::PlanPathRequest request,
                                               const CallOptions& options = {}) const;
  [[nodiscard]] v1::PlanPathResponse plan_path(v1::PathQuery query,
                                               const CallOptions& options = {}) const;

  /// An invalid query gets PATH_STATUS_INVALID_QUERY. The other queries are still answered.
  [[nodiscard]] v1::PlanPathsResponse plan_paths(v1::PlanPathsRequest request,
                                                 const CallOptions& options = {}) const;

  /// An invalid probe gets an `error`. The other probes are still answered.
  [[nodiscard]] v1::RunProbesResponse run_probes(v1::RunProbesRequest request,
                                                 const CallOptions& options = {}) const;

  /// RunProbes for one probe. Throws for an invalid probe.
  [[nodiscard]] v1::ProbeResult run_probe(v1::Probe probe, const CallOptions& options = {}) const;

  /// An invalid query gets TACTICAL_STATUS_INVALID_QUERY. The other queries are still answered.
  [[nodiscard]] v1::RunTacticsResponse run_tactics(v1::RunTacticsRequest request,
                                                   const CallOptions& options = {}) const;

  /// RunTactics for one query. Throws for an invalid query.
  [[nodiscard]] v1::TacticalResult run_tactic(v1::TacticalQuery query,
                                              const CallOptions& options = {}) const;

  /// Opens a Tick stream. The timeout limits each wait on the stream, not the stream's lifetime.
  [[nodiscard]] TickStream open_ticks(const CallOptions& options = {}) const;

  v1::UpdateCrowdResponse update_crowd(v1::UpdateCrowdRequest request,
                                       const CallOptions& options = {}) const;
  v1::UpdateCrowdResponse update_crowd(v1::CrowdChanges changes,
                                       const CallOptions& options = {}) const;

  /// If the epoch changes during the call, `after_event` is lowered to the last restored event.
  v1::StepCrowdResponse step_crowd(v1::StepCrowdRequest request,
                                   const CallOptions& options = {}) const;
  v1::StepCrowdResponse step_crowd(double seconds, const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetCrowdResponse get_crowd(v1::GetCrowdRequest request = {},
                                               const CallOptions& options = {}) const;

  /// Calls `watcher` on this thread until it returns false. A broken stream is reopened, and no
  /// event is lost or repeated. The timeout limits the whole watch. Unset, there is no limit.
  void watch_crowd(const CrowdWatcher& watcher, v1::WatchCrowdRequest request = {},
                   const CallOptions& options = {}) const;

  /// The stream's parts, merged into one.
  [[nodiscard]] v1::GetFieldResponse get_field(v1::GetFieldRequest request,
                                               const CallOptions& options = {}) const;
  [[nodiscard]] v1::GetFieldResponse get_field(const std::string& field_id,
                                               const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetMindsResponse get_minds(v1::GetMindsRequest request = {},
                                               const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetProbabilityMapResponse get_probability_map(
      v1::GetProbabilityMapRequest request, const CallOptions& options = {}) const;
  /// The map of all the team's enemies together.
  [[nodiscard]] v1::GetProbabilityMapResponse get_probability_map(
      const std::string& team, const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetVisibilityResponse get_visibility(v1::GetVisibilityRequest request,
                                                         const CallOptions& options = {}) const;

  [[nodiscard]] v1::GetVisibilityPolygonsResponse get_visibility_polygons(
      v1::GetVisibilityPolygonsRequest request = {}, const CallOptions& options = {}) const;

  /// The stream's tiles, put together.
  [[nodiscard]] VisibilityMap get_visibility_map(v1::GetVisibilityMapRequest request = {},
                                                 const CallOptions& options = {}) const;

  /// The stream's parts, merged into one.
  [[nodiscard]] v1::GetCorridorMapResponse get_corridor_map(v1::GetCorridorMapRequest request = {},
                                                            const CallOptions& options = {}) const;

  /// The stream's parts, merged into one.
  [[nodiscard]] v1::GetGraphResponse get_graph(v1::GetGraphRequest request = {},
                                               const CallOptions& options = {}) const;

 private:
  friend class Client;

  explicit Environment(std::shared_ptr<LiveState> state);

  std::shared_ptr<LiveState> state_;
};

}  // namespace skulk::sdk
