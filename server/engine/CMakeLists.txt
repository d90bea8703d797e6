# The linker holds the order of dependencies between these targets.
find_package(Boost CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(GEOS REQUIRED IMPORTED_TARGET geos)

# Under a sanitiser the rest is not optimised, but this would be too slow to test. The checks keep
# Clang from vectorising, which it would report.
if(SKULK_SANITIZE)
  add_compile_options(-O1 -Wno-pass-failed)
endif()

skulk_library(core
  SOURCES core/archive.cpp core/growth.cpp core/low_priority_pool.cpp core/parallel.cpp
          core/sliced_job.cpp
  PUBLIC fmt::fmt Threads::Threads
  PRIVATE Boost::headers)

skulk_library(geometry
  SOURCES geometry/cell_mesh.cpp geometry/geos.cpp geometry/intersection_count.cpp
          geometry/lone_areas.cpp geometry/margin.cpp geometry/outlines.cpp
          geometry/snap_rounding.cpp geometry/wall_repair.cpp
  PUBLIC skulk::core
  PRIVATE PkgConfig::GEOS)

skulk_library(medial_axis
  SOURCES nav/medial_axis/axis_repair.cpp nav/medial_axis/axis_walk.cpp
          nav/medial_axis/connectivity.cpp nav/medial_axis/corridor_map.cpp
          nav/medial_axis/funnel.cpp nav/medial_axis/medial_axis.cpp nav/medial_axis/sight_cells.cpp
          nav/medial_axis/touched_axis.cpp nav/medial_axis/voronoi.cpp
          nav/medial_axis/wall_index.cpp
  PUBLIC skulk::geometry
  PRIVATE Boost::headers)

skulk_library(visibility
  SOURCES visibility/alignments.cpp visibility/body_view.cpp visibility/cone.cpp
          visibility/cpu_renderer.cpp visibility/fading.cpp visibility/fan.cpp
          visibility/gain_map.cpp visibility/near_views.cpp
          visibility/patrol.cpp visibility/resolution.cpp visibility/routine.cpp visibility/view.cpp
          visibility/view_border.cpp visibility/visibility_field.cpp visibility/visibility_map.cpp
          visibility/wedge.cpp
  PUBLIC skulk::geometry)

skulk_library(nav
  SOURCES nav/graph/backbone.cpp nav/graph/fitted_graph.cpp nav/graph/graph.cpp
          nav/graph/graph_layout.cpp nav/graph/graph_rows.cpp nav/graph/graph_wiring.cpp
          nav/graph/landmarks.cpp

          nav/features/enclosures.cpp nav/features/endpoints.cpp nav/features/nav_query.cpp
          nav/features/overlay.cpp nav/features/barrier_detour.cpp nav/features/sweep.cpp
  PUBLIC skulk::medial_axis skulk::visibility
  PRIVATE Boost::headers)

skulk_library(path
  SOURCES path/cost/edge_exposures.cpp path/cost/exact_cost.cpp path/cost/measure.cpp

          path/search/agent_graph.cpp path/search/axis_tree.cpp path/search/lane_graph.cpp
          path/search/high_prices.cpp path/search/lanes.cpp path/search/link_ends.cpp
          path/search/reachability.cpp path/search/search.cpp
          path/search/search_graph.cpp path/search/tight_search.cpp path/search/backtrace.cpp
          path/search/usable_links.cpp

          path/smoothing/finish.cpp path/smoothing/follow.cpp path/smoothing/path_optimizer.cpp
          path/smoothing/refine.cpp path/smoothing/resume.cpp path/smoothing/tighten.cpp

          path/planner.cpp path/prober.cpp
  PUBLIC skulk::nav
  PRIVATE Boost::headers)

skulk_library(timed
  SOURCES path/timed/forecast.cpp path/timed/forecast_chunk.cpp path/timed/mover.cpp
          path/timed/schedule.cpp path/timed/straighten.cpp path/timed/timed_context.cpp
          path/timed/timed_graph.cpp path/timed/timed_planner.cpp path/timed/timed_search.cpp
          path/timed/trace_table.cpp
  PUBLIC skulk::path)

skulk_library(tactics
  SOURCES tactics/run_tactic.cpp tactics/alternatives.cpp tactics/corners.cpp tactics/exits.cpp
          tactics/flee_search.cpp tactics/flood.cpp tactics/pursuit.cpp tactics/shelter.cpp
          tactics/sight_test.cpp tactics/spots.cpp tactics/tactical_context.cpp
  PUBLIC skulk::timed)

skulk_library(level
  SOURCES level/area_build.cpp level/areas.cpp level/checks.cpp level/exposure_data.cpp
          level/level.cpp level/level_cache.cpp level/level_edit.cpp level/level_history.cpp
          level/level_occluders.cpp level/level_spec.cpp level/level_state.cpp
          level/predicted_visibility.cpp level/serialize.cpp level/sight.cpp level/validate.cpp
          level/validate_query.cpp
  PUBLIC skulk::timed)

skulk_library(environment
  SOURCES environment/snapshot_tactics.cpp environment/answer.cpp environment/body_map.cpp
          environment/mover_visibility.cpp environment/environment.cpp
          environment/exposure_cache.cpp
          environment/observer_edit.cpp environment/snapshot.cpp environment/timed_measure.cpp
          environment/unmatched_names.cpp
  PUBLIC skulk::level skulk::tactics)

skulk_library(crowd
  SOURCES crowd/spec/serialize.cpp

          crowd/agent/agent_nav_context.cpp crowd/agent/agent_pool.cpp crowd/agent/depenetration.cpp
          crowd/agent/moved_body.cpp crowd/agent/neighbours.cpp crowd/agent/path_follower.cpp
          crowd/agent/standing_bodies.cpp

          crowd/flow_field/attack_ring.cpp crowd/flow_field/axis_nodes.cpp
          crowd/flow_field/congestion.cpp crowd/flow_field/fast_marching.cpp
          crowd/flow_field/field_mesh.cpp crowd/flow_field/flow_field.cpp

          crowd/avoidance/avoidance.cpp crowd/avoidance/bottlenecks.cpp
          crowd/avoidance/right_of_way.cpp crowd/avoidance/exposure_limits.cpp
          crowd/avoidance/traffic.cpp

          crowd/following/agent_plan.cpp crowd/following/arrival.cpp crowd/following/move_task.cpp
          crowd/following/path_review.cpp crowd/following/timed_following.cpp
          crowd/following/long_plans.cpp crowd/following/pursuit.cpp
          crowd/following/replanning.cpp

          crowd/steering/steer_aimed.cpp crowd/steering/steer_roaming.cpp
          crowd/steering/steer_social.cpp crowd/steering/steering.cpp

          crowd/crowd_changes.cpp crowd/crowd_step.cpp crowd/motion.cpp crowd/order.cpp
          crowd/serialize.cpp
  PUBLIC skulk::level)

skulk_library(ai
  SOURCES ai/perception/awareness.cpp ai/perception/occupancy_grid.cpp
          ai/perception/occupancy_map.cpp ai/perception/perception_system.cpp
          ai/perception/search_plan.cpp ai/perception/team_knowledge.cpp

          ai/behaviour_tree/built_in_trees.cpp ai/behaviour_tree/conditions.cpp
          ai/behaviour_tree/guard_actions.cpp ai/behaviour_tree/sneak_actions.cpp
          ai/behaviour_tree/tick.cpp ai/behaviour_tree/tick_context.cpp ai/behaviour_tree/tree.cpp

          ai/minds.cpp ai/serialize.cpp
  PUBLIC skulk::crowd skulk::tactics)
