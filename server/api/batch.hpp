#pragma once

#include "server/api/convert/geometry.hpp"
#include "server/api/fields.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/probe.pb.h"
#include "skulk/v1/tactics.pb.h"

namespace skulk::service {

/// Answers one query of a list, within `share` as well as its own budget. A bad query gets
/// PATH_STATUS_INVALID_QUERY and an error that names `place`. Throws Cancelled.
void plan_item(const Snapshot& snapshot, const v1::PathQuery& message, Place place,
               const Budget& share, const CancelCheck& cancelled, v1::Path* out);

/// Answers `queries` in parallel, and adds the paths in their order to the field of `reply` that
/// is numbered `paths_field`. The queries share the budget's time and split its expansions.
///
/// The workers also encode the paths, which would otherwise be a batch's largest serial cost. So
/// `reply` holds the paths as unknown fields: they are sent, but its accessors do not show them.
void plan_batch(const Snapshot& snapshot, const Repeated<v1::PathQuery>& queries,
                const Budget& budget, const CancelCheck& cancelled,
                google::protobuf::Message* reply, int paths_field);

/// Answers `probes` in parallel, into the empty `out`. A bad probe gets an error. Throws Cancelled.
void probe_batch(const Snapshot& snapshot, const Repeated<v1::Probe>& probes,
                 const CancelCheck& cancelled, Repeated<v1::ProbeResult>* out);

/// Like `probe_batch`, for tactical queries.
void tactics_batch(const Snapshot& snapshot, const Repeated<v1::TacticalQuery>& queries,
                   const CancelCheck& cancelled, Repeated<v1::TacticalResult>* out);

}  // namespace skulk::service
