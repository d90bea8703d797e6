#pragma once

#include <optional>
#include <string>
#include <vector>

#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli::analysis {

/// The infiltrators' `risk_loving`. Unset: they take the shortest path, with no tree.
using RiskSetting = std::optional<double>;

/// A scenario's crowd, split into the infiltrators and everyone else.
class InfiltrationSetup {
 public:
  /// Without `ids`, the infiltrators are the agents whose tree is "infiltrator". Throws BadInput if
  /// there are none, or if one is unknown, has no goal or is no watcher's enemy.
  InfiltrationSetup(const v1::Scenario& scenario, const std::vector<std::string>& ids);

  /// The changes that replace any crowd with everyone but the infiltrators.
  [[nodiscard]] const v1::CrowdChanges& residents() const { return residents_; }
  /// The changes that add the infiltrators. If `risk` is set, an infiltrator without a tree
  /// gets "infiltrator".
  [[nodiscard]] v1::CrowdChanges infiltrators(RiskSetting risk) const;

  [[nodiscard]] const std::vector<v1::Agent>& agents() const { return infiltrators_; }
  [[nodiscard]] bool is_infiltrator(const std::string& id) const;
  /// Whether a team counts any infiltrator as an enemy.
  [[nodiscard]] bool is_hostile(const std::string& team) const;

 private:
  [[nodiscard]] bool watches_for(const std::string& team, const v1::Agent& agent) const;
  [[nodiscard]] bool is_watched(const v1::Agent& agent, const v1::Scenario& scenario) const;

  v1::CrowdChanges residents_;
  std::vector<v1::Agent> infiltrators_;
};

}  // namespace skulk::cli::analysis
