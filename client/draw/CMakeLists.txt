skulk_library(draw
  SOURCES crowd.cpp crowd_snapshot.cpp display_list.cpp field.cpp geometry.cpp legend.cpp level.cpp
          paths.cpp sight.cpp
  PUBLIC skulk::levels skulk::sdk
  PRIVATE fmt::fmt)
