# find_package(skulk) gives skulk::sdk, which needs gRPC and Protobuf alone.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
find_dependency(Protobuf)
find_dependency(gRPC CONFIG)

include(${CMAKE_CURRENT_LIST_DIR}/skulk-targets.cmake)
