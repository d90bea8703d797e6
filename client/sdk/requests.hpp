#pragma once

#include <algorithm>

#include "skulk/v1/path.pb.h"
#include "skulk/v1/probe.pb.h"

/// Builds requests from a query, with the same settings as the query's agent.
namespace skulk::sdk {

/// The radius of the disc by which a query's agent, an Agent or a Field's follower is seen.
template <class Query>
[[nodiscard]] double sight_radius_of(const Query& query) {
  return query.has_sight_radius() ? query.sight_radius() : query.radius();
}

/// The radius by which an agent is detected: its sight radius, but at most its body's radius.
template <class Agent>
[[nodiscard]] double detection_radius_of(const Agent& agent) {
  return std::min(sight_radius_of(agent), agent.radius());
}

/// A GetVisibilityRequest or a GetVisibilityMapRequest with the stance, observers and sight radius
/// of `query`, which may also be an Agent or a Field.
template <class Request, class Query>
[[nodiscard]] Request sight_of(const Query& query) {
  Request request;
  request.set_stance(query.stance());
  if (query.has_hide_from()) *request.mutable_hide_from() = query.hide_from();
  request.set_sight_radius(sight_radius_of(query));
  return request;
}

/// The probe that checks whether `path`, the answer to `query`, is still valid.
[[nodiscard]] v1::Probe check_of(const v1::PathQuery& query, const v1::Path& path);

/// Converts a path to the `previous` of the next query, with the default margin.
[[nodiscard]] v1::PreviousPath as_previous(const v1::Path& path);

}  // namespace skulk::sdk
