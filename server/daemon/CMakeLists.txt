find_package(PkgConfig REQUIRED)
find_package(PostgreSQL REQUIRED)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

skulk_library(daemon
  SOURCES daemon.cpp flags.cpp
  PUBLIC skulk::service spdlog::spdlog
  PRIVATE PkgConfig::systemd PostgreSQL::PostgreSQL)
target_compile_definitions(skulk_daemon PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
