#pragma once

#include "client/sdk/visibility_map.hpp"
#include "client/viewer/sketch/sketch.hpp"
#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/observer.pb.h"
#include "skulk/v1/team.pb.h"

/// How guards look, with what they see and what they suspect.
namespace skulk::viewer {

void draw_visibility(Sketch& sketch, const sdk::VisibilityMap& map);

/// `foreseen` ones are filled, since they stand in for the visibility map.
void draw_cones(Sketch& sketch, const v1::GetVisibilityPolygonsResponse& cones, bool foreseen);

void draw_guards(Sketch& sketch, std::span<const v1::Observer> guards);
void draw_patrols(Sketch& sketch, std::span<const v1::Observer> guards,
                  const v1::CrowdChanges& crowd);

void draw_probability(Sketch& sketch, const v1::GetProbabilityMapResponse& map);

}  // namespace skulk::viewer
