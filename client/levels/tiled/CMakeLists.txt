find_package(absl CONFIG REQUIRED)
find_package(Boost CONFIG REQUIRED)
find_package(pugixml CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(zstd CONFIG REQUIRED)

target_sources(skulk_levels PRIVATE
  document.cpp features.cpp fields.cpp figure.cpp json_form.cpp patrol.cpp reader.cpp solids.cpp
  tile_data.cpp tiled.cpp traits.cpp)
target_link_libraries(skulk_levels PRIVATE
  absl::strings Boost::headers pugixml::pugixml ZLIB::ZLIB zstd::libzstd_shared)
