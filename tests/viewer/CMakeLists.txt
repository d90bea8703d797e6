skulk_test(viewer
  SOURCES screen.cpp crowd_test.cpp editing_test.cpp live_test.cpp
          looking_test.cpp renderers_test.cpp
  LIBRARIES skulk::test_process skulk::gl_renderer skulk::picture fmt::fmt PkgConfig::cairo)
target_compile_definitions(viewer_test PRIVATE
  SKULK_VIEW="$<TARGET_FILE:skulk-view>"
  ONE_OF_EVERYTHING="${PROJECT_SOURCE_DIR}/tests/released/0.1/scenario.json")
add_dependencies(viewer_test skulk-view)
