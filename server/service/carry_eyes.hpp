#pragma once

#include "server/service/quota.hpp"
#include "server/service/resident.hpp"

namespace skulk::service {

/// Makes a resident's observers agree with the eyes of its locked crowd, as one change like any
/// other. Returns the snapshot that shows it, or null if they agreed: then it waits for no writer.
/// Throws as Resident::lock and Resident::update do, and LimitExceeded for too many observers.
SnapshotPtr carry_eyes(Resident& resident, LiveCrowd& crowd, const Quota& quota,
                       const CancelCheck& cancelled);

}  // namespace skulk::service
