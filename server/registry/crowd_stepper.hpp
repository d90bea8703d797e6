#pragma once

#include "server/gate/metrics.hpp"
#include "server/registry/loaded_environment.hpp"
#include "server/registry/pacer.hpp"
#include "server/registry/quota.hpp"

namespace skulk::service {

/// Runs every crowd step, for a client or on the server's timer, and records its metrics. Callers
/// hold the crowd's lock.
class CrowdStepper {
 public:
  /// Both must outlive it.
  CrowdStepper(Quota& quota, gate::Metrics& metrics);

  /// Runs a client's step and returns the new snapshot. Throws as World::step does, and
  /// InvalidInput while the server steps the crowd.
  SnapshotPtr step(LoadedEnvironment& loaded, double seconds, const CancelCheck& cancelled,
                   const std::function<void()>& begun);

  /// Steps a crowd at its `steps_per_second`, until that rate changes or the environment is closed.
  /// The steps pause while the lease has lapsed, and do not count as use of the environment.
  void keep_stepping(const LoadedPtr& loaded);

 private:
  SnapshotPtr step_and_count(LoadedEnvironment& loaded, double seconds,
                             const CancelCheck& cancelled, const std::function<void()>& begun);

  Quota& quota_;
  gate::Metrics& metrics_;
  Pacer pacer_;
};

}  // namespace skulk::service
