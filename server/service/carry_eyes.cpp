#include "server/service/carry_eyes.hpp"

namespace skulk::service {

SnapshotPtr carry_eyes(Resident& resident, LiveCrowd& crowd, const Quota& quota,
                       const CancelCheck& cancelled) {
  const SnapshotPtr seen = resident.snapshot();
  std::optional<ObserverChanges> changes = crowd.eyes_to_carry(*seen);
  if (!changes) return nullptr;

  const Resident::Lock lock = resident.lock(cancelled);
  SnapshotPtr present = resident.snapshot();
  if (present != seen) changes = crowd.eyes_to_carry(*present);
  if (!changes) return present;
  const auto approve = [&](const Snapshot& after) {
    quota.check_carried(after.observer_count(), "eyes");
    return store::Receipt();
  };
  return resident.update({}, *changes, cancelled, nullptr, approve).snapshot;
}

}  // namespace skulk::service
