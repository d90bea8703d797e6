#pragma once

#include <optional>

#include "server/api/parts.hpp"
#include "server/registry/crowd_stepper.hpp"
#include "server/registry/quota.hpp"
#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/mind.pb.h"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

class CrowdUpdate;

/// Answers requests about the crowds of one server. A request holds its crowd's lock only while the
/// engine works, and each request id is applied once. Agents' eyes move after the receipt is kept,
/// so a request that fails to move them can be retried. Thread-safe.
class Crowds {
 public:
  /// `quota` and `metrics` must outlive this object.
  Crowds(Quota& quota, gate::Metrics& metrics) : quota_(quota), stepper_(quota, metrics) {}

  /// Starts to step the crowd of a new environment, if its settings say so.
  void adopt(const LoadedPtr& loaded) { stepper_.keep_stepping(loaded); }

  void update(const v1::UpdateCrowdRequest& request, const LoadedPtr& loaded,
              const CancelCheck& cancelled, v1::UpdateCrowdResponse* reply);
  void step(const v1::StepCrowdRequest& request, LoadedEnvironment& loaded,
            const CancelCheck& cancelled, v1::StepCrowdResponse* reply);
  void get(LoadedEnvironment& loaded, const CancelCheck& cancelled,
           v1::GetCrowdResponse* reply) const;
  void get_field(const v1::GetFieldRequest& request, LoadedEnvironment& loaded,
                 const CancelCheck& cancelled, const Send<v1::GetFieldResponse>& send) const;
  void get_minds(const v1::GetMindsRequest& request, LoadedEnvironment& loaded,
                 const CancelCheck& cancelled, v1::GetMindsResponse* reply) const;
  void get_probability_map(const v1::GetProbabilityMapRequest& request, LoadedEnvironment& loaded,
                           const CancelCheck& cancelled,
                           v1::GetProbabilityMapResponse* reply) const;

  /// Plays the changes and the step of a frame that has passed `check_counts`, as World::play does.
  /// The reply lists the refused items. `seen_event` is the `last_event` of the stream's previous
  /// crowd state. Returns the snapshot that answers the frame's queries.
  [[nodiscard]] SnapshotPtr play(const v1::TickRequest& frame, const LoadedPtr& loaded,
                                 std::optional<std::uint64_t> seen_event,
                                 const CancelCheck& cancelled, v1::TickResponse* reply);

 private:
  class Visit;

  store::Receipt apply(CrowdUpdate& changes, const std::string& request_id, const LoadedPtr& loaded,
                       Visit& visit);

  Quota& quota_;
  CrowdStepper stepper_;
};

}  // namespace skulk::service
