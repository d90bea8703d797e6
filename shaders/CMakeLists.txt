# skulk_shaders gives "shaders/sources.hpp", which holds each file as a string: fan.comp is
# skulk::shaders::kFanComp. Editing a shader makes the next build write it again.
set(files changed_tiles.comp fan.comp field_of_view.comp intensity.comp range.comp
          view/camera.vert view/fill.frag view/fill.vert view/mark.frag view/mark.vert
          view/raster.frag view/raster.vert)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})

set(constants "")
foreach(file IN LISTS files)
  set(name k)
  string(REGEX MATCHALL "[a-z]+" words ${file})
  foreach(word IN LISTS words)
    string(SUBSTRING ${word} 0 1 initial)
    string(SUBSTRING ${word} 1 -1 rest)
    string(TOUPPER ${initial} initial)
    string(APPEND name ${initial}${rest})
  endforeach()
  file(READ ${file} text)
  string(APPEND constants "inline constexpr const char* ${name} = R\"glsl(${text})glsl\";\n")
endforeach()

file(CONFIGURE OUTPUT include/shaders/sources.hpp @ONLY
     CONTENT "#pragma once\nnamespace skulk::shaders {\n@constants@}\n")
add_library(skulk_shaders INTERFACE)
target_include_directories(skulk_shaders SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/include)
