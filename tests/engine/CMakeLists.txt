if(SKULK_SANITIZE)
  add_compile_options(-O1)  # For the oracles.
endif()
if(SKULK_SANITIZE STREQUAL "address,undefined")
  add_compile_options(-fno-sanitize=address)  # They take longer than what they judge.
endif()

skulk_library(test_support
  SOURCES ../support/levels.cpp ../support/oracle.cpp ../support/sight_oracle.cpp
  PUBLIC skulk::runtime)

skulk_test(features LABEL engine
  SOURCES ../support/feature_levels.cpp cost_landmarks_test.cpp feature_path_test.cpp
          feature_property_test.cpp
          enclosure_test.cpp high_price_test.cpp lane_test.cpp link_search_test.cpp probe_test.cpp
          zone_seam_test.cpp
  LIBRARIES skulk::test_support)

skulk_test(engine
  SOURCES corridor_test.cpp endpoints_test.cpp environment_test.cpp input_test.cpp map_test.cpp
          outline_test.cpp parallel_test.cpp path_property_test.cpp path_test.cpp sight_test.cpp
          voronoi_test.cpp
  LIBRARIES skulk::test_support)

skulk_library(observed_level SOURCES ../support/observed_level.cpp PUBLIC skulk::test_support)

skulk_test(changes LABEL engine
  SOURCES body_sight_test.cpp changing_sight_test.cpp level_changes_test.cpp observer_filter_test.cpp
          validate_test.cpp
  LIBRARIES skulk::observed_level)

skulk_test(timed LABEL engine
  SOURCES ../support/timed_oracle.cpp timed_path_test.cpp timed_property_test.cpp
  LIBRARIES skulk::observed_level)

skulk_test(tactics LABEL engine
  SOURCES alternatives_test.cpp flee_search_test.cpp shelter_test.cpp tactical_query_test.cpp
  LIBRARIES skulk::observed_level)

skulk_test(repair LABEL engine
  SOURCES ../support/edits.cpp layers_test.cpp repair_test.cpp
  LIBRARIES skulk::test_support)

skulk_test(intersection_count LABEL engine
  SOURCES intersection_count_test.cpp LIBRARIES skulk::test_support)

skulk_library(crowd_harness SOURCES ../support/crowd_harness.cpp PUBLIC skulk::test_support GTest::gtest)

skulk_test(crowd LABEL engine
  SOURCES clock_test.cpp crowd_changes_test.cpp crowd_field_test.cpp crowd_jam_test.cpp
          crowd_property_test.cpp crowd_route_test.cpp crowd_steering_test.cpp crowd_timed_test.cpp
  LIBRARIES skulk::crowd_harness)

skulk_test(crowd_motion LABEL engine
  SOURCES crowd_body_test.cpp crowd_passing_test.cpp crowd_pursuit_test.cpp crowd_stress_test.cpp
  LIBRARIES skulk::crowd_harness)

skulk_test(behaviour LABEL engine
  SOURCES detection_test.cpp forecast_test.cpp guard_test.cpp knowledge_test.cpp
          step_budget_test.cpp tree_test.cpp unnoticed_test.cpp
  LIBRARIES skulk::crowd_harness skulk::observed_level)
