find_package(spdlog CONFIG REQUIRED)

skulk_test(service
  SOURCES fixture.cpp environment_test.cpp plan_test.cpp server_test.cpp tick_test.cpp
          visibility_test.cpp level_change_test.cpp probe_test.cpp profile_test.cpp
          durability_test.cpp quota_test.cpp retry_test.cpp
  LIBRARIES skulk::service skulk::stubs spdlog::spdlog)
