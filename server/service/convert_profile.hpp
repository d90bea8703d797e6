#pragma once

#include "server/engine/planning/profile.hpp"
#include "server/engine/world/validate.hpp"
#include "server/service/convert_geometry.hpp"
#include "skulk/v1/profile.pb.h"

/// Each throws InvalidInput.
namespace skulk::service {

[[nodiscard]] Layer from_proto(v1::Layer layer);
[[nodiscard]] Stance from_proto(v1::Stance stance);
[[nodiscard]] ObserverSet from_proto(const v1::ObserverSet& message);
[[nodiscard]] Filter from_proto(const v1::Filter& message);

/// Of a PathQuery or a Probe.
template <typename Agent>
[[nodiscard]] Profile profile_of(const Agent& agent) {
  Profile profile{.layer = from_proto(agent.layer())};
  profile.outlook.stance = from_proto(agent.stance());
  if (agent.has_hide_from()) profile.outlook.hide_from = from_proto(agent.hide_from());
  profile.keys = from_proto(agent.keys());
  if (agent.has_filter()) profile.filter = from_proto(agent.filter());
  return profile;
}

/// Of a request for visibility.
template <typename Request>
[[nodiscard]] Outlook outlook_of(const Request& request) {
  Outlook outlook{.stance = from_proto(request.stance())};
  if (request.has_observers()) {
    outlook.hide_from = from_proto(request.observers());
    validate(*outlook.hide_from, "observers.teams", "observers.observer_ids");
  }
  return outlook;
}

}  // namespace skulk::service
