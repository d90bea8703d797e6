find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET GLOBAL cairo)

skulk_library(picture
  SOURCES canvas.cpp layers.cpp legend.cpp marks.cpp picture.cpp
  PUBLIC skulk::sdk
  PRIVATE PkgConfig::cairo fmt::fmt)
