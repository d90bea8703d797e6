#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "server/engine/nav/features/nav_query.hpp"

namespace skulk {

/// In lattice steps: a move this small is rounding error, and is not reported.
inline constexpr double kNoMove = 32;

/// Whether a body is in effect a point, whose radius comes only from the lattice step.
inline bool is_point_sized(const Body& body) {
  return body.radius < kNoMove * (body.radius - body.least);
}

/// Where a walk begins or ends.
struct Endpoint {
  Location place;
  Vec2 shown;  ///< The position to report: the requested point, unless the end was snapped.
  bool snapped = false;
};

/// One direction of an off-mesh link that a body can take.
struct OffMeshArc {
  /// Whether the link costs less than its length.
  [[nodiscard]] bool outruns() const { return cost < distance(link->from, link->to); }

  const Link* link = nullptr;
  Endpoint from, to;
  double cost = 0;
};

/// Like CorridorMap::nearest_fit, but also keeps clear of barriers.
[[nodiscard]] std::optional<Location> nearest_fit(
    const NavQuery& nav, const Body& body, Vec2 point, double reach,
    const std::function<bool(const Location&)>& accept = {});

/// nearest_fit() for an `accept` that refuses every place behind one of `walls`, among which
/// `point` is free. The search ends where those walls enclose the point, and not at the level's
/// bounds.
[[nodiscard]] std::optional<Location> nearest_fit_in_sight(
    const NavQuery& nav, const Body& body, Vec2 point, double reach, const WallIndex& walls,
    const std::function<bool(const Location&)>& accept);

/// The nearest place within `reach` where the body fits. A point in the open is never moved through
/// a wall or a shut door.
[[nodiscard]] std::optional<Endpoint> snap_endpoint(const NavQuery& nav, const Body& body,
                                                    Vec2 point, double reach);

/// Appends the arcs by which an agent of this radius can take a link: none, one or two.
void append_link_arcs(const NavQuery& nav, const Link& link, double radius,
                      std::vector<OffMeshArc>& link_arcs);
/// The arcs of all off-mesh links that an agent of this radius can take. Throws Cancelled.
[[nodiscard]] std::vector<OffMeshArc> usable_link_arcs(const NavQuery& nav, double radius,
                                                       const CancelCheck& cancelled);

}  // namespace skulk
