#pragma once

#include <chrono>

#include "server/api/convert/geometry.hpp"
#include "server/api/fields.hpp"
#include "server/api/reply_size.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/path.pb.h"
#include "skulk/v1/probe.pb.h"
#include "skulk/v1/tactics.pb.h"

namespace skulk::service {

/// Answers one query of a list, within `share` as well as its own budget. A bad query gets
/// PATH_STATUS_INVALID_QUERY and an error that names `place`. Throws Cancelled. A share
/// of 0 seconds only checks the query.
void plan_item(const Snapshot& snapshot, const v1::PathQuery& message, Place place,
               const Budget& share, const CancelCheck& cancelled, v1::Path* out);

/// Answers the lists of one request, each in parallel. All of them share the budget's seconds,
/// which run from construction. A bad item gets its own error. The methods throw Cancelled, and
/// LimitExceeded if the reply grows too large.
class Batch {
 public:
  Batch(const Snapshot& snapshot, Budget budget, ReserveMemory reserve,
        const CancelCheck& cancelled)
      : snapshot_(snapshot), budget_(budget), cancelled_(cancelled), size_(std::move(reserve)) {}

  /// Adds the paths, in the order of `queries`, to the field of `reply` that is numbered
  /// `paths_field`. The queries split the budget's expansions.
  ///
  /// The workers also encode the paths, which would otherwise be a batch's largest serial cost. So
  /// `reply` holds the paths as bytes: they are sent like any field, but accessors do not show
  /// them.
  void plan(const Repeated<v1::PathQuery>& queries, google::protobuf::Message* reply,
            int paths_field);
  /// Fills the empty `out`. A probe that has not ended within the budget's seconds gets an error.
  void probe(const Repeated<v1::Probe>& probes, Repeated<v1::ProbeResult>* out);
  /// Fills the empty `out`.
  void run_tactics(const Repeated<v1::TacticalQuery>& queries, Repeated<v1::TacticalResult>* out);

  [[nodiscard]] ReplySize& size() { return size_; }

 private:
  /// Never below an instant, so that an item that begins late is still checked.
  [[nodiscard]] double seconds_left() const;
  /// Until the budget and its grace have passed. Negative after that.
  [[nodiscard]] double seconds_to_give_up() const;
  [[nodiscard]] double seconds_spent() const;

  const Snapshot& snapshot_;
  Budget budget_;
  const CancelCheck& cancelled_;
  ReplySize size_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace skulk::service
