#pragma once

#include <vector>

#include "server/engine/planning/route.hpp"
#include "server/engine/planning/scene.hpp"
#include "server/engine/timed/foresight.hpp"

namespace skulk {

/// What the parts of one timed query share. The scene has the light of those who stand still, and
/// the foresight that of the others.
struct Trip {
  const Scene& scene;
  Traveller traveller;
  Foresight& foresight;
  double detail = 0;  ///< The graph's spacing, or less where views are short beside that.
  double speed = 0;
  double depart_time = 0;
  double latest_arrival = 0;  ///< Finite.
  bool hurried = false;       ///< The query has set that.
};

/// A place on a way, and when the agent is there.
struct Visit {
  Vec2 point;
  double arrive = 0;
  double depart = 0;
};

/// A route whose walks have no points yet, but visits.
struct TimedRoute {
  Route route;
  std::vector<std::vector<Visit>> visits;  ///< For each walk.
};

}  // namespace skulk
