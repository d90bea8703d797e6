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
# At -O3, g++ 12 sees an overlap that is not there in GoogleTest's printer of messages.
target_compile_options(import_test PRIVATE -Wno-restrict)

skulk_test(sdk
  SOURCES sdk_test.cpp tick_stream_test.cpp
  LIBRARIES skulk::sdk skulk::levels skulk::service
  LABEL client)
target_compile_options(sdk_test PRIVATE -O0)

skulk_test(tiled
  SOURCES tiled_feature_test.cpp tiled_file_test.cpp tiled_shape_test.cpp
  LIBRARIES skulk::levels
  LABEL client)
target_compile_definitions(tiled_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/")
