#pragma once

#include "server/api/limits.hpp"
#include "server/api/reply_size.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// Whether a frame changes or steps its environment.
[[nodiscard]] bool is_write(const v1::TickRequest& frame);

/// Throws LimitExceeded if one of a frame's lists is too long.
void check_counts(const v1::TickRequest& frame, const Limits& most);

/// Answers a frame's queries, probes, tactics and visibility points. The reply lists the bad items.
/// Throws as a Batch does.
void answer_queries(const v1::TickRequest& frame, const Snapshot& snapshot, ReserveMemory reserve,
                    const CancelCheck& cancelled, v1::TickResponse* reply);

}  // namespace skulk::service
