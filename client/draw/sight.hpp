#pragma once

#include "client/draw/display_list.hpp"
#include "client/sdk/visibility_map.hpp"
#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/observer.pb.h"
#include "skulk/v1/team.pb.h"

/// Draws observers, their patrols, what they see and what they suspect.
namespace skulk::draw {

/// The map's greatest visibility.
[[nodiscard]] float peak_of(const sdk::VisibilityMap& map);

/// A visibility of `peak` gets the full colour. `remark` ends the name in the legend.
void draw_visibility(DisplayList& list, const sdk::VisibilityMap& map, float peak,
                     std::string_view remark = {});

void draw_cone_edges(DisplayList& list, const v1::GetVisibilityPolygonsResponse& cones);
/// Fills the cones of a later time, for which there is no visibility map.
void draw_future_cones(DisplayList& list, const v1::GetVisibilityPolygonsResponse& cones);

void draw_observer(DisplayList& list, const std::string& id, Vec2 eye);
void draw_patrol(DisplayList& list, const v1::Patrol& patrol);
void draw_routes(DisplayList& list, const v1::CrowdChanges& crowd);
void draw_territories(DisplayList& list, const v1::CrowdChanges& crowd);

/// `enemy` is the id of the one whom the map is of, or empty for all.
void draw_probability(DisplayList& list, const v1::GetProbabilityMapResponse& map,
                      const std::string& enemy = {});

}  // namespace skulk::draw
