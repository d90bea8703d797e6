#pragma once

#include "server/gate/metrics.hpp"
#include "server/service/pacer.hpp"
#include "server/service/quota.hpp"
#include "server/service/resident.hpp"

namespace skulk::service {

/// Takes the steps of all crowds, the server's own among them, and counts them. Its callers hold
/// the crowd's lock.
class CrowdStepper {
 public:
  /// Both must outlive it.
  CrowdStepper(const Quota& quota, gate::Metrics& metrics);

  /// A client's step of a resident's clock and crowd. Its caller carries the eyes. Returns the
  /// snapshot after it. Throws as Population::step and Resident::advance do, and InvalidInput while
  /// the server steps it.
  SnapshotPtr step(Resident& resident, LiveCrowd& crowd, double seconds,
                   const CancelCheck& cancelled);

  /// Steps the resident's crowd at its `steps_per_second`, until those change or the resident is
  /// closed. It pauses while the lease has lapsed. Its steps are no use of the environment.
  void keep_stepping(const ResidentPtr& resident, LiveCrowd& crowd);

 private:
  SnapshotPtr step_and_count(Resident& resident, LiveCrowd& crowd, double seconds,
                             const CancelCheck& cancelled);

  const Quota& quota_;
  gate::Metrics& metrics_;
  Pacer pacer_;
};

}  // namespace skulk::service
