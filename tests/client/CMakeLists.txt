find_package(PNG REQUIRED)

skulk_test(levels
  SOURCES scenario_file_test.cpp
  LIBRARIES skulk::levels
  LABEL client)

skulk_test(import
  SOURCES geojson_test.cpp import_test.cpp nav_mesh_test.cpp occupancy_test.cpp reshape_test.cpp
          text_formats_test.cpp
  LIBRARIES skulk::import PNG::PNG
  LABEL client)

skulk_test(sdk
  SOURCES sdk_test.cpp tick_stream_test.cpp
  LIBRARIES skulk::sdk skulk::levels skulk::service
  LABEL client)

skulk_test(recovery
  SOURCES crash_test.cpp restore_test.cpp
  LIBRARIES skulk::test_process skulk::sdk skulk::levels skulk::service
  LABEL client)

skulk_test(tiled
  SOURCES tiled_feature_test.cpp tiled_file_test.cpp tiled_shape_test.cpp tiled_type_test.cpp
  LIBRARIES skulk::import
  LABEL client)
target_compile_definitions(tiled_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/")

skulk_test(greedy_files SOURCES greedy_files_test.cpp LIBRARIES skulk::import fmt::fmt LABEL client)
