#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "server/engine/crowd/spec/field_spec.hpp"
#include "server/engine/crowd/spec/member_spec.hpp"
#include "server/engine/crowd/spec/tree_spec.hpp"

namespace skulk {

struct CrowdSettings {
  std::uint64_t seed = 0;
  double steps_per_second = 0;  ///< The rate at which the crowd is stepped. 0: clients step it.
  std::uint32_t plans_per_step = 0;  ///< 0: 16, or a 64th of the agents if that is more.
  std::uint32_t work_per_plan = 0;   ///< In WorkUnits. 0: 20,000.
};

struct GoalChange {
  std::string id;
  std::optional<Vec2> goal;
};

/// Where the game has put an agent or a body. Unset fields keep their values, except a body's
/// velocity, which is then derived from the distance moved.
struct Placement {
  Handle handle = 0;
  Vec2 position;
  std::optional<Vec2> velocity;
  std::optional<double> heading_degrees;
};

/// Applied in field order. An id may appear only once among the set and remove lists.
struct CrowdChanges {
  bool clear = false;
  std::optional<CrowdSettings> settings;
  std::vector<FieldSpec> set_fields;
  std::vector<TreeSpec> set_trees;
  std::vector<TeamSpec> set_teams;
  std::vector<std::string> remove;
  std::vector<AgentSpec> set_agents;
  std::vector<BodySpec> set_bodies;
  std::vector<GoalChange> set_goals;
  std::vector<Placement> place;
  std::vector<std::string> remove_fields;
  std::vector<std::string> remove_trees;
  std::vector<std::string> remove_teams;
};

}  // namespace skulk
