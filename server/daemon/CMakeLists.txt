find_package(PostgreSQL REQUIRED)

skulk_library(daemon
  SOURCES daemon.cpp flags.cpp
  PUBLIC skulk::service spdlog::spdlog
  PRIVATE PostgreSQL::PostgreSQL)
target_compile_definitions(skulk_daemon PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
