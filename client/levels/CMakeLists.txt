find_package(nlohmann_json CONFIG REQUIRED)

skulk_library(levels
  SOURCES cell_mask.cpp file.cpp import.cpp json.cpp moving_ai.cpp scenario_file.cpp text.cpp
  PUBLIC skulk::messages
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)

add_subdirectory(tiled)
