#pragma once

#include "server/gate/metrics.hpp"
#include "server/service/pacer.hpp"
#include "server/service/resident.hpp"

namespace skulk::service {

/// Takes the steps of all crowds, the server's own among them, and counts them. Its callers hold
/// the crowd's lock.
class CrowdStepper {
 public:
  /// `metrics` must outlive it.
  explicit CrowdStepper(gate::Metrics& metrics);

  /// A client's step. Throws as Population::step does, and InvalidInput while the server steps it.
  void step(LiveCrowd& crowd, const SnapshotPtr& snapshot, double seconds);

  /// Steps the resident's crowd at its `steps_per_second`, until those change or the resident is
  /// closed. It pauses while the lease has lapsed. Its steps are no use of the environment.
  void keep_stepping(const ResidentPtr& resident, LiveCrowd& crowd);

 private:
  void step_and_count(LiveCrowd& crowd, const SnapshotPtr& snapshot, double seconds);

  gate::Metrics& metrics_;
  Pacer pacer_;
};

}  // namespace skulk::service
