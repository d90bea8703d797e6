find_package(nlohmann_json CONFIG REQUIRED)

skulk_library(levels
  SOURCES cell_mask.cpp file.cpp json.cpp json_tree.cpp scenario_file.cpp text.cpp
  PUBLIC skulk::messages
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(tiled)

# Every format behind one function, import_level.
find_package(PkgConfig REQUIRED)
pkg_check_modules(importers REQUIRED IMPORTED_TARGET
  geographiclib geos libpng netpbm tinyobjloader_double yaml-cpp)

skulk_library(import
  SOURCES format.cpp import.cpp scale.cpp simplify.cpp
          formats/geojson.cpp formats/image.cpp formats/lines.cpp formats/mesh.cpp
          formats/moving_ai.cpp formats/obj.cpp formats/occupancy.cpp formats/polygon_list.cpp
          formats/scen.cpp formats/text_map.cpp
          shapes/areas.cpp shapes/box_index.cpp shapes/footprints.cpp shapes/rings.cpp
          shapes/storey.cpp shapes/thinning.cpp
  PUBLIC skulk::levels
  PRIVATE skulk::geometry nlohmann_json::nlohmann_json PkgConfig::importers)
target_compile_definitions(skulk_import PRIVATE TINYOBJLOADER_USE_DOUBLE)
