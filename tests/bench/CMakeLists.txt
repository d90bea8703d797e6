find_package(nlohmann_json CONFIG REQUIRED)
find_package(spdlog CONFIG REQUIRED)

skulk_library(bench_common
  SOURCES report.cpp ticks.cpp workload.cpp
  PUBLIC skulk::runtime skulk::gpu
  PRIVATE nlohmann_json::nlohmann_json)

# Needs neither gRPC nor a peer, so that it can be carried to a machine with a GPU.
add_executable(skulk-bench-visibility visibility_main.cpp)
target_link_libraries(skulk-bench-visibility PRIVATE skulk_options skulk::bench_common)

find_path(RECAST_INCLUDE Recast.h PATH_SUFFIXES recastnavigation)
find_library(RECAST Recast)
find_library(DETOUR Detour)
find_library(DETOUR_CROWD DetourCrowd)
find_path(CGAL_INCLUDE CGAL/Triangular_expansion_visibility_2.h)
if(NOT (SKULK_SERVICE AND RECAST_INCLUDE AND RECAST AND DETOUR AND DETOUR_CROWD AND CGAL_INCLUDE))
  message(STATUS "Leaving out skulk-bench: it needs the service, Recast/Detour and CGAL")
  return()
endif()

add_executable(skulk-bench
  cancels.cpp cgal_sight.cpp crowds.cpp detour.cpp edits.cpp grid_astar.cpp keeping.cpp main.cpp
  paths.cpp polygons.cpp scaling.cpp serving.cpp tactics.cpp timed.cpp)
target_include_directories(skulk-bench SYSTEM PRIVATE ${RECAST_INCLUDE} ${CGAL_INCLUDE})
target_link_libraries(skulk-bench PRIVATE
  skulk_options skulk::bench_common skulk::levels skulk::registry skulk::sdk skulk::service
  spdlog::spdlog ${RECAST} ${DETOUR_CROWD} ${DETOUR} gmp mpfr)
# CGAL needs these.
set_source_files_properties(cgal_sight.cpp PROPERTIES
  COMPILE_OPTIONS "-frounding-math;-ftrapping-math")

add_test(NAME Bench.RunsEveryPartAndItsChecksHold
  COMMAND skulk-bench ${PROJECT_SOURCE_DIR}/scenarios/paper.json --quick --json)
set_tests_properties(Bench.RunsEveryPartAndItsChecksHold PROPERTIES LABELS bench TIMEOUT 300)
