# Each folder is a target, so that the linker holds the order of dependencies.
find_package(Boost CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(TBB CONFIG REQUIRED)
pkg_check_modules(GEOS REQUIRED IMPORTED_TARGET geos)

# Under a sanitiser the rest is not optimised, but this would be too slow to test.
if(SKULK_SANITIZE)
  add_compile_options(-O1)
endif()

if(SKULK_SANITIZE STREQUAL thread)
  skulk_library(core SOURCES core/parallel_tsan.cpp PUBLIC fmt::fmt)
else()
  skulk_library(core SOURCES core/parallel.cpp PUBLIC fmt::fmt PRIVATE TBB::tbb)
endif()

skulk_library(geometry
  SOURCES geometry/cell_mesh.cpp geometry/geos.cpp geometry/margin.cpp geometry/outlines.cpp
          geometry/tangle.cpp geometry/wall_repair.cpp
  PUBLIC skulk::core
  PRIVATE PkgConfig::GEOS)

skulk_library(corridor
  SOURCES corridor/axis_walk.cpp corridor/connectivity.cpp corridor/corridor_map.cpp
          corridor/funnel.cpp corridor/medial_axis.cpp corridor/sight_cells.cpp
          corridor/axis_repair.cpp corridor/touched_axis.cpp corridor/voronoi.cpp
          corridor/wall_index.cpp
  PUBLIC skulk::geometry
  PRIVATE Boost::headers)

skulk_library(visibility
  SOURCES visibility/body_view.cpp visibility/cone.cpp visibility/cpu_renderer.cpp
          visibility/fading.cpp visibility/fan.cpp visibility/near_views.cpp
          visibility/resolution.cpp visibility/view_border.cpp
          visibility/gain_map.cpp visibility/lighting.cpp visibility/patrol.cpp visibility/routine.cpp
          visibility/view.cpp visibility/visibility_map.cpp visibility/wedge.cpp
  PUBLIC skulk::geometry)

skulk_library(planning
  SOURCES planning/backbone.cpp planning/graph.cpp planning/graph_layout.cpp
          planning/graph_rows.cpp planning/graph_wiring.cpp planning/landmarks.cpp

          planning/axis_tree.cpp planning/band.cpp planning/edge_exposures.cpp planning/ends.cpp
          planning/finish.cpp planning/fitted_graph.cpp planning/follow.cpp planning/ground.cpp
          planning/measure.cpp planning/network.cpp planning/overlay.cpp planning/planner.cpp
          planning/prober.cpp planning/reach.cpp planning/refine.cpp
          planning/resume.cpp planning/search.cpp planning/search_tree.cpp planning/skirt.cpp
          planning/sweep.cpp planning/tighten.cpp

          planning/enclosures.cpp planning/exact_cost.cpp planning/lane_graph.cpp planning/lanes.cpp
          planning/search_graph.cpp planning/tight_search.cpp
  PUBLIC skulk::corridor skulk::visibility
  PRIVATE Boost::headers)

skulk_library(timed
  SOURCES timed/forecast.cpp timed/mover.cpp timed/reel.cpp

          timed/schedule.cpp timed/straighten.cpp timed/timed_graph.cpp timed/timed_planner.cpp
          timed/timed_search.cpp timed/trip.cpp
  PUBLIC skulk::planning)

skulk_library(tactics
  SOURCES tactics/advice.cpp tactics/alternatives.cpp tactics/corners.cpp tactics/exits.cpp
          tactics/flight.cpp tactics/flood.cpp tactics/lookout.cpp tactics/pursuit.cpp
          tactics/shelter.cpp tactics/sortie.cpp tactics/spots.cpp
  PUBLIC skulk::timed)

skulk_library(crowd
  SOURCES crowd/crowd_changes.cpp crowd/crowd_step.cpp crowd/motion.cpp crowd/moved_body.cpp
          crowd/neighbours.cpp crowd/order.cpp crowd/roll.cpp crowd/standing_bodies.cpp

          crowd/agent_plan.cpp crowd/arrival.cpp crowd/itinerary.cpp crowd/journey.cpp
          crowd/path_review.cpp crowd/punctuality.cpp crowd/pursuit.cpp crowd/replanning.cpp

          crowd/attack_ring.cpp crowd/axis_nodes.cpp crowd/congestion.cpp crowd/eikonal.cpp
          crowd/field_mesh.cpp crowd/flow_field.cpp

          crowd/steer_aimed.cpp crowd/steer_roaming.cpp crowd/steer_social.cpp crowd/steering.cpp

          crowd/avoidance.cpp crowd/bottlenecks.cpp crowd/footing.cpp crowd/right_of_way.cpp
          crowd/shade.cpp crowd/traffic.cpp
  PUBLIC skulk::timed)

skulk_library(behaviour
  SOURCES behaviour/awareness.cpp behaviour/vigil.cpp

          behaviour/cloud.cpp behaviour/knowledge.cpp behaviour/tiling.cpp behaviour/search_plan.cpp

          behaviour/built_in_trees.cpp behaviour/conditions.cpp behaviour/guard_actions.cpp
          behaviour/minds.cpp behaviour/sneak_actions.cpp behaviour/tick.cpp behaviour/tree.cpp
          behaviour/turn.cpp
  PUBLIC skulk::crowd skulk::tactics)

skulk_library(world
  SOURCES world/answer.cpp world/encounter.cpp world/prospect.cpp world/timed_measure.cpp
          world/area_build.cpp world/areas.cpp world/level.cpp world/level_shelf.cpp
          world/level_spec.cpp

          world/advise.cpp world/body_map.cpp world/unmatched_names.cpp

          world/checks.cpp world/environment.cpp world/roster.cpp world/shading.cpp
          world/shading_cache.cpp world/sight.cpp world/snapshot.cpp world/stage.cpp
          world/stage_edit.cpp world/stage_occluders.cpp world/validate.cpp
          world/validate_query.cpp

          world/crowd_edit.cpp world/habitats.cpp world/population.cpp world/validate_behaviour.cpp
          world/validate_crowd.cpp
  PUBLIC skulk::behaviour)
