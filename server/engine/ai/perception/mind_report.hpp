#pragma once

#include <string>
#include <vector>

#include "server/engine/crowd/spec/member_spec.hpp"
#include "server/engine/crowd/spec/team_spec.hpp"
#include "server/engine/geometry/grid.hpp"

namespace skulk {

struct ContactReport {
  std::string enemy_id;
  Alertness alertness = Alertness::kCalm;
  double awareness = 0;
  Vec2 last_seen;
  double unseen_seconds = 0;
};

/// The AI state of an agent, a body or an observer.
struct MindReport {
  std::string id;
  Handle handle = 0;  ///< 0 for an observer.
  Alertness alertness = Alertness::kCalm;
  std::vector<ContactReport> contacts;  ///< The most important contact comes first.
  bool detected = false;
  std::vector<std::string> branch;  ///< The running nodes, from the root down.
};

/// Where a team thinks its enemies are. Each enemy's probabilities add up to 1.
struct ProbabilityMap {
  Grid grid;
  std::vector<float> probabilities;
};

}  // namespace skulk
