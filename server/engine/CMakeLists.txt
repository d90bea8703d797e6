find_package(TBB CONFIG REQUIRED)
skulk_library(core SOURCES core/parallel.cpp PUBLIC fmt::fmt PRIVATE TBB::tbb)
skulk_library(visibility SOURCES core/parallel.cpp PUBLIC skulk::core)
skulk_library(world SOURCES core/parallel.cpp PUBLIC skulk::visibility)
