find_package(PkgConfig REQUIRED)
pkg_check_modules(windowing IMPORTED_TARGET glfw3 glu imgui libpng)
if(NOT windowing_FOUND)
  message(STATUS "skulk-view is left out; `scripts/install-packages viewer` adds what it needs")
  return()
endif()
find_file(SKULK_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF REQUIRED DOC "The viewer's font")

# All that needs no window.
skulk_library(desk
  SOURCES sketch/cast.cpp sketch/crowd.cpp sketch/level.cpp sketch/paths.cpp sketch/sight.cpp
          sketch/sketch.cpp sketch/triangles.cpp
          world/document.cpp world/edit.cpp world/feed.cpp world/source.cpp world/survey.cpp
          desk/deeds.cpp desk/desk.cpp desk/handles.cpp desk/keyboard.cpp desk/mouse.cpp
          desk/pick.cpp
  PUBLIC skulk::session PkgConfig::windowing)
target_compile_definitions(skulk_desk PUBLIC GLFW_INCLUDE_NONE)

add_executable(skulk-view
  panels/controls.cpp panels/layer_list.cpp panels/legend.cpp panels/overlay.cpp
  panels/sliders.cpp panels/widgets.cpp panels/words.cpp
  window/painter.cpp window/screenshot.cpp window/toolkit.cpp window/window.cpp
  main.cpp options.cpp viewer.cpp)
target_compile_definitions(skulk-view PRIVATE
  SKULK_FONT="${SKULK_FONT}" SKULK_VERSION="${PROJECT_VERSION}")
target_link_libraries(skulk-view PRIVATE skulk_options skulk::desk skulk::gl skulk_shaders)
