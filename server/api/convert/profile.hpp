#pragma once

#include "server/api/convert/geometry.hpp"
#include "server/engine/level/checks.hpp"
#include "server/engine/level/validate.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "skulk/v1/profile.pb.h"

/// Each function that reads a message throws InvalidInput.
namespace skulk::service {

[[nodiscard]] Layer from_proto(v1::Layer layer);
[[nodiscard]] Stance from_proto(v1::Stance stance);
[[nodiscard]] ObserverSet from_proto(const v1::ObserverSet& message);
[[nodiscard]] Filter from_proto(const v1::Filter& message);

[[nodiscard]] v1::Layer to_proto(Layer layer);
[[nodiscard]] v1::Stance to_proto(Stance stance);
void write(const ObserverSet& set, v1::ObserverSet* out);
void write(const Filter& filter, v1::Filter* out);

/// Reads the profile of a PathQuery, a Probe, an Agent or a Field.
template <typename Agent>
[[nodiscard]] Profile profile_of(const Agent& agent) {
  Profile profile{.layer = from_proto(agent.layer())};
  profile.observer_filter.stance = from_proto(agent.stance());
  if (agent.has_hide_from()) profile.observer_filter.hide_from = from_proto(agent.hide_from());
  if (agent.has_sight_radius()) profile.observer_filter.sight_radius = agent.sight_radius();
  profile.keys = from_proto(agent.keys());
  if (agent.has_filter()) profile.filter = from_proto(agent.filter());
  return profile;
}

template <typename Agent>
void write_profile(const Profile& profile, Agent* out) {
  out->set_layer(to_proto(profile.layer));
  out->set_stance(to_proto(profile.observer_filter.stance));
  if (profile.observer_filter.hide_from)
    write(*profile.observer_filter.hide_from, out->mutable_hide_from());
  if (profile.observer_filter.sight_radius)
    out->set_sight_radius(*profile.observer_filter.sight_radius);
  write(profile.keys, out->mutable_keys());
  if (profile.filter != Filter()) write(profile.filter, out->mutable_filter());
}

/// Reads the observer filter of a visibility request.
template <typename Request>
[[nodiscard]] ObserverFilter observer_filter_of(const Request& request) {
  ObserverFilter observer_filter{.stance = from_proto(request.stance())};
  if (request.has_hide_from()) {
    observer_filter.hide_from = from_proto(request.hide_from());
    validate(*observer_filter.hide_from, "hide_from.teams", "hide_from.observer_ids");
  }
  must::be_length(request.sight_radius(), "sight_radius");
  if (request.sight_radius() > 0) observer_filter.sight_radius = request.sight_radius();
  return observer_filter;
}

}  // namespace skulk::service
