find_package(PkgConfig REQUIRED)
pkg_check_modules(cairo REQUIRED IMPORTED_TARGET GLOBAL cairo)

skulk_library(picture
  SOURCES canvas.cpp crowd_layers.cpp crowd_marks.cpp feature_marks.cpp field_layer.cpp key.cpp
          labels.cpp layers.cpp legend.cpp line.cpp marks.cpp names.cpp picture.cpp subject.cpp
          findings_layer.cpp probability_layer.cpp
  PUBLIC skulk::sdk
  PRIVATE PkgConfig::cairo fmt::fmt)
