find_package(spdlog CONFIG REQUIRED)

skulk_test(operations
  SOURCES crash_test.cpp failover_test.cpp ownership_test.cpp
          ../e2e/process.cpp ../service/fixture.cpp
  LIBRARIES skulk::sdk skulk::service skulk::stubs spdlog::spdlog)
target_compile_definitions(operations_test PRIVATE
  CLUSTER="${PROJECT_SOURCE_DIR}/scripts/cluster"
  SKULK="$<TARGET_FILE:skulk>"
  SKULKD="$<TARGET_FILE:skulkd>")
add_dependencies(operations_test skulkd)
