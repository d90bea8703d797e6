#pragma once

#include <functional>
#include <set>
#include <string>

#include "client/sdk/environment.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::viewer {

/// Things by id.
struct Selection {
  std::set<std::string> obstacles, doors;
  std::set<std::string> actors;  ///< Guards, agents and bodies.

  [[nodiscard]] bool empty() const { return obstacles.empty() && doors.empty() && actors.empty(); }
};

template <class Thing>
using Tweak = std::function<void(Thing&)>;

/// One action of the user. It is made to the live environment and to the scenario alike, so that
/// the scenario keeps the form in which it was written, and takes on nothing of the simulation.
struct Edit {
  /// If not 0: it makes a directly preceding edit of the same number needless.
  int gesture = 0;
  bool lasting = true;  ///< Otherwise it is left out of the scenario.

  v1::Scenario added;  ///< Obstacles, observers, agents and bodies to set by id.

  Selection chosen;  ///< Those of a kind that has a tweak are tweaked.
  bool remove = false;
  Tweak<v1::Obstacle> obstacle;
  Tweak<v1::Door> door;
  Tweak<v1::Observer> guard;
  Tweak<v1::Agent> agent;
  Tweak<v1::Body> body;

  [[nodiscard]] bool replaces(const Edit& earlier) const {
    return gesture != 0 && gesture == earlier.gesture;
  }
};

void apply(const Edit& edit, v1::Scenario& scenario);

/// Reads what it tweaks just before it writes it. Throws sdk::Error.
void apply(const Edit& edit, const sdk::Environment& environment, const sdk::CallOptions& options);

/// Those of the observers that no agent of the crowd carries.
[[nodiscard]] std::vector<v1::Observer> guards_among(const v1::ListObserversResponse& observers,
                                                     const v1::CrowdChanges& crowd);

}  // namespace skulk::viewer
