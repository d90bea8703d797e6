find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET GLOBAL cairo)

skulk_library(picture
  SOURCES cairo_renderer.cpp crowd_overlays.cpp findings.cpp label_placer.cpp layers.cpp
          picture.cpp picture_data.cpp
  PUBLIC skulk::draw
  PRIVATE PkgConfig::cairo fmt::fmt)
