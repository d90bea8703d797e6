#include "client/cli/analyze/infiltration_setup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/levels/bad_input.hpp"
#include "client/session/scenario_crowd.hpp"

namespace skulk::cli::analysis {
namespace {

constexpr const char* kInfiltratorTree = "infiltrator";

}  // namespace

InfiltrationSetup::InfiltrationSetup(const v1::Scenario& scenario,
                                     const std::vector<std::string>& ids)
    : residents_(crowd_of(scenario)) {
  for (const std::string& id : ids) {
    if (std::ranges::count(scenario.agents(), id, &v1::Agent::id) > 0) continue;
    throw BadInput(fmt::format("--agent: there is no agent {:?}", id));
  }
  residents_.clear_set_agents();
  for (int i = 0; i < scenario.agents_size(); ++i) {
    const v1::Agent& agent = scenario.agents(i);
    if (ids.empty() ? agent.tree() != kInfiltratorTree : std::ranges::count(ids, agent.id()) == 0) {
      *residents_.add_set_agents() = agent;
      continue;
    }
    if (!agent.has_goal()) {
      throw BadInput(fmt::format("agents[{}].goal: the infiltrator {:?} needs one", i, agent.id()));
    }
    if (!is_watched(agent, scenario)) {
      throw BadInput(fmt::format(
          "agents[{}].team: no watcher counts {:?} as an enemy; give eyes to an agent of another "
          "team, or list the observers' team in teams",
          i, agent.id()));
    }
    infiltrators_.push_back(agent);
  }
  if (infiltrators_.empty()) {
    throw BadInput("agents: none has the tree \"infiltrator\"; name one with --agent ID");
  }
}

v1::CrowdChanges InfiltrationSetup::infiltrators(RiskSetting risk) const {
  v1::CrowdChanges changes;
  for (const v1::Agent& given : infiltrators_) {
    v1::Agent& agent = *changes.add_set_agents() = given;
    agent.clear_handle();  // Another member may have been given this handle.
    agent.clear_arrived();
    if (risk) {
      agent.set_risk_loving(*risk);
      if (agent.tree().empty()) agent.set_tree(kInfiltratorTree);
    } else {
      agent.clear_tree();
      agent.clear_timed();
      agent.set_stealth_weight(0);
    }
  }
  return changes;
}

bool InfiltrationSetup::is_infiltrator(const std::string& id) const {
  return std::ranges::count(infiltrators_, id, &v1::Agent::id) > 0;
}

bool InfiltrationSetup::is_hostile(const std::string& team) const {
  return std::ranges::any_of(infiltrators_,
                             [&](const v1::Agent& agent) { return watches_for(team, agent); });
}

bool InfiltrationSetup::watches_for(const std::string& team, const v1::Agent& agent) const {
  const auto set = std::ranges::find(residents_.set_teams(), team, &v1::Team::id);
  if (set == residents_.set_teams().end() || set->enemies().empty()) return team != agent.team();
  return std::ranges::count(set->enemies(), agent.team()) > 0;
}

bool InfiltrationSetup::is_watched(const v1::Agent& agent, const v1::Scenario& scenario) const {
  const auto is_guard = [&](const v1::Agent& other) {
    return other.has_eyes() && other.id() != agent.id() && watches_for(other.team(), agent);
  };
  const auto is_lookout = [&](const v1::Observer& observer) {
    return std::ranges::count(scenario.teams(), observer.team(), &v1::Team::id) > 0 &&
           watches_for(observer.team(), agent);
  };
  return std::ranges::any_of(scenario.agents(), is_guard) ||
         std::ranges::any_of(scenario.observers(), is_lookout);
}

}  // namespace skulk::cli::analysis
