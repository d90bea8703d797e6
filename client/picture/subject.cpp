#include "client/picture/subject.hpp"

#include <algorithm>

#include "client/sdk/requests.hpp"

namespace skulk::picture {
namespace {

v1::PathQuery common_agent(std::span<const Trip> trips) {
  v1::PathQuery agent;
  if (trips.empty()) return agent;
  const v1::PathQuery& first = trips.front().query;
  const auto agree = [&](const auto& part) {
    return std::ranges::all_of(trips,
                               [&](const Trip& trip) { return part(trip.query) == part(first); });
  };
  if (agree([](const v1::PathQuery& query) { return query.layer(); })) {
    agent.set_layer(first.layer());
  }
  if (agree([](const v1::PathQuery& query) { return query.stance(); })) {
    agent.set_stance(first.stance());
  }
  if (first.has_hide_from() &&
      agree([](const v1::PathQuery& query) { return query.hide_from().SerializeAsString(); })) {
    *agent.mutable_hide_from() = first.hide_from();
  }
  return agent;
}

}  // namespace

Subject::Subject(const sdk::Environment& environment, std::span<const Trip> answered,
                 const Options& options)
    : trips(answered),
      agent(options.agent ? *options.agent : common_agent(answered)),
      roster(environment.list_observers()),
      map(environment.get_visibility_map(sdk::sight_of<v1::GetVisibilityMapRequest>(agent))) {
  if (!map.cells().values().empty()) peak = std::ranges::max(map.cells().values());

  v1::GetEnvironmentRequest with_level;
  with_level.set_include_environment(true);
  level = environment.get(with_level).environment();

  v1::GetVisibilityPolygonsRequest of_stance;
  of_stance.set_stance(agent.stance());
  sight = environment.get_visibility_polygons(of_stance);

  const auto of_layer = [&](auto request) {
    request.set_layer(agent.layer());
    return request;
  };
  if (options.axis) corridors = environment.get_corridor_map(of_layer(v1::GetCorridorMapRequest()));
  if (options.graph) graph = environment.get_graph(of_layer(v1::GetGraphRequest()));
}

v1::ObstacleKind kind_of(const v1::Obstacle& obstacle) {
  return obstacle.kind() == v1::OBSTACLE_KIND_UNSPECIFIED ? v1::OBSTACLE_KIND_WALL
                                                          : obstacle.kind();
}

}  // namespace skulk::picture
