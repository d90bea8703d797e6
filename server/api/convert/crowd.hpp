#pragma once

#include <vector>

#include "server/api/convert/list.hpp"
#include "server/engine/crowd/spec/changes.hpp"
#include "server/engine/crowd/spec/report.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::service {

/// Throws LimitExceeded for a list that is too long to be valid in a crowd of `most_members`.
void check_counts(const v1::CrowdChanges& message, std::size_t most_members);

/// Handles a bad item as `list_from_proto` does. Placement arrays of mismatched lengths count as
/// one bad item, "place", which is left out.
[[nodiscard]] CrowdChanges changes_of(const v1::CrowdChanges& message, const OnFault& on_fault);

void write(const CrowdChanges& changes, v1::CrowdChanges* out);
void write(const CrowdState& state, v1::CrowdState* out);
void write(const std::vector<CrowdEvent>& events, Repeated<v1::Event>* out);

}  // namespace skulk::service
