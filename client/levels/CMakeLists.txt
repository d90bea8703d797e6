find_package(nlohmann_json CONFIG REQUIRED)

# Files, JSON and scenarios.
skulk_library(levels
  SOURCES file.cpp json.cpp json_tree.cpp scenario_file.cpp text.cpp
  PUBLIC skulk::messages
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

find_package(absl CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(importers REQUIRED IMPORTED_TARGET
  geographiclib geos libpng netpbm tinyobjloader_double yaml-cpp)

# Every format behind one function, import_level.
skulk_library(import
  SOURCES tiled/document.cpp tiled/features.cpp tiled/fields.cpp tiled/figure.cpp
          tiled/json_form.cpp tiled/patrol.cpp tiled/reader.cpp tiled/solids.cpp
          tiled/project.cpp tiled/spelling.cpp tiled/tile_data.cpp tiled/tiled.cpp tiled/traits.cpp
          cell_mask.cpp format.cpp import.cpp scale.cpp simplify.cpp
          formats/geojson.cpp formats/image.cpp formats/lines.cpp formats/mesh.cpp
          formats/moving_ai.cpp formats/obj.cpp formats/occupancy.cpp formats/polygon_list.cpp
          formats/scen.cpp formats/text_map.cpp
          shapes/areas.cpp shapes/box_index.cpp shapes/footprints.cpp shapes/rings.cpp
          shapes/storey.cpp shapes/thinning.cpp
  PUBLIC skulk::levels
  PRIVATE skulk::geometry absl::strings Boost::headers nlohmann_json::nlohmann_json
          pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared PkgConfig::importers)
target_compile_definitions(skulk_import PRIVATE TINYOBJLOADER_USE_DOUBLE)
