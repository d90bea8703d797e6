#pragma once

#include <functional>

#include "server/engine/path/cost/query_context.hpp"
#include "server/engine/path/query/path.hpp"
#include "server/engine/path/search/route.hpp"

namespace skulk {

/// Returns a replacement for a planned path that has points. Goal indices refer to the
/// SearchRequest's goals.
using Revise = std::function<Path(const SearchRequest&, BudgetLeft&, const Path&)>;

/// Answers a valid query, in the query context's frame: places the ends, searches, refines, smooths
/// and measures. The path keeps the radius from every wall, less one lattice step. Throws
/// Cancelled.
[[nodiscard]] Path plan_path(const QueryContext& context, const PathQuery& query,
                             const CancelCheck& cancelled, const Revise& revise = {});

/// Whether a query has a path to one of its goals. Exact, and needs no search. Throws Cancelled.
[[nodiscard]] bool can_reach(const QueryContext& context, const PathQuery& query,
                             const CancelCheck& cancelled);

}  // namespace skulk
