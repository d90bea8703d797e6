find_package(PkgConfig REQUIRED)
pkg_check_modules(windowing IMPORTED_TARGET glfw3 glu imgui libpng)
if(NOT windowing_FOUND)
  message(STATUS "skulk-view is left out; `scripts/install-packages viewer` adds what it needs")
  return()
endif()
find_file(SKULK_FONT DejaVuSans.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/dejavu dejavu-sans-fonts TTF REQUIRED DOC "The viewer's font")

# A display list as vertices, which needs no context, and their drawing with GL.
skulk_library(mesh
  SOURCES render/mesh.cpp render/triangles.cpp
  PUBLIC skulk::draw
  PRIVATE PkgConfig::windowing)
skulk_library(gl_renderer
  SOURCES render/gl_renderer.cpp render/screenshot.cpp
  PUBLIC skulk::mesh skulk::gl
  PRIVATE skulk_shaders PkgConfig::windowing fmt::fmt)

# All else that needs no window.
skulk_library(desk
  SOURCES world/document.cpp world/edit.cpp world/feed.cpp world/source.cpp world/survey.cpp
          desk/desk.cpp desk/edit_actions.cpp desk/handles.cpp desk/keyboard.cpp desk/mouse.cpp
          desk/pick.cpp
  PUBLIC skulk::mesh skulk::session PkgConfig::windowing)
target_compile_definitions(skulk_desk PUBLIC GLFW_INCLUDE_NONE)

add_executable(skulk-view
  panels/controls.cpp panels/layer_list.cpp panels/legend.cpp panels/overlay.cpp
  panels/sliders.cpp panels/widgets.cpp panels/words.cpp
  window/toolkit.cpp window/window.cpp
  main.cpp options.cpp viewer.cpp)
target_compile_definitions(skulk-view PRIVATE
  SKULK_FONT="${SKULK_FONT}" SKULK_VERSION="${PROJECT_VERSION}")
target_link_libraries(skulk-view PRIVATE skulk_options skulk::desk skulk::gl_renderer)
