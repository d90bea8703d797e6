#include "client/picture/picture_data.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "client/sdk/requests.hpp"

namespace skulk::picture {
namespace {

/// `profile_of` gives each thing's query, agent or field.
template <class Things, class Profile = std::identity>
v1::PathQuery common_agent(const Things& things, Profile profile_of = {}) {
  v1::PathQuery agent;
  if (things.empty()) return agent;
  const auto& first = std::invoke(profile_of, *things.begin());
  const auto agree = [&](const auto& part) {
    return std::ranges::all_of(
        things, [&](const auto& other) { return part(other) == part(first); }, profile_of);
  };
  if (agree([](const auto& one) { return one.layer(); })) agent.set_layer(first.layer());
  if (agree([](const auto& one) { return one.stance(); })) agent.set_stance(first.stance());
  if (agree([](const auto& one) { return sdk::sight_radius_of(one); })) {
    agent.set_sight_radius(sdk::sight_radius_of(first));
  }
  if (first.has_hide_from() &&
      agree([](const auto& one) { return one.hide_from().SerializeAsString(); })) {
    *agent.mutable_hide_from() = first.hide_from();
  }
  return agent;
}

v1::PathQuery agent_to_draw(std::span<const Trip> trips, const v1::CrowdChanges& crowd,
                            const Options& options) {
  if (options.agent) return *options.agent;
  for (const v1::Field& field : crowd.set_fields()) {
    if (field.id() == options.field) return common_agent(std::span(&field, 1));
  }
  return trips.empty() ? common_agent(crowd.set_agents()) : common_agent(trips, &Trip::query);
}

}  // namespace

PictureData::PictureData(const sdk::Environment& environment, std::span<const Trip> answered,
                         v1::GetCrowdResponse members, const Options& options)
    : trips(answered),
      crowd(std::move(members)),
      agent(agent_to_draw(answered, crowd.crowd(), options)),
      observers(environment.list_observers()),
      map(environment.get_visibility_map(sdk::sight_of<v1::GetVisibilityMapRequest>(agent))) {
  v1::GetEnvironmentRequest with_level;
  with_level.set_include_environment(true);
  level = environment.get(with_level).environment();

  v1::GetVisibilityPolygonsRequest of_stance;
  of_stance.set_stance(agent.stance());
  cones = environment.get_visibility_polygons(of_stance);

  const auto of_layer = [&](auto request) {
    request.set_layer(agent.layer());
    return request;
  };
  if (!options.field.empty()) field = environment.get_field(options.field);
  if (options.team) probability = environment.get_probability_map(probability_request(options));
  if (options.axis) corridors = environment.get_corridor_map(of_layer(v1::GetCorridorMapRequest()));
  if (options.graph) graph = environment.get_graph(of_layer(v1::GetGraphRequest()));
}

}  // namespace skulk::picture
