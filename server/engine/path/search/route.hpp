#pragma once

#include <span>
#include <vector>

#include "server/engine/path/search/usable_links.hpp"

namespace skulk {

/// An agent's start, its goals, and the off-mesh links that it can take.
struct SearchRequest {
  Endpoint start;
  std::span<const Endpoint> goals;
  UsableLinks links;
  bool cost_landmarks = false;  ///< As in PathQuery.
};

/// An unsmoothed line that the body fits along, with no off-mesh link in it.
struct Walk {
  Endpoint from, to;
  Polyline points;
  bool dark = false;           ///< As far as the search could tell, the walk costs only its length.
  const Link* then = nullptr;  ///< The off-mesh link that leads to the next walk.
  bool settled = false;        ///< The line is final, and is not smoothed.
};

struct Route {
  std::vector<Walk> walks;
  /// Index into SearchRequest::goals. Unset: the route stops short, or has no walks at all.
  std::optional<std::size_t> goal;
};

}  // namespace skulk
