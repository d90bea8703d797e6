find_package(spdlog CONFIG REQUIRED)

skulk_library(service_fixture SOURCES fixture.cpp
  PUBLIC skulk::service skulk::stubs spdlog::spdlog GTest::gmock)
target_compile_options(skulk_service_fixture PRIVATE -O0)

skulk_test(service
  SOURCES environment_test.cpp plan_test.cpp server_test.cpp throttle_test.cpp tick_test.cpp
          visibility_test.cpp level_change_test.cpp probe_test.cpp profile_test.cpp
          durability_test.cpp quota_test.cpp retry_test.cpp tactics_test.cpp load_test.cpp
          body_test.cpp released.cpp released_test.cpp api_breaks_test.cpp unit_test.cpp
  LIBRARIES skulk::service_fixture skulk::levels)
target_compile_definitions(service_test PRIVATE RELEASED="${PROJECT_SOURCE_DIR}/tests/released"
                                                PROTO="${PROJECT_SOURCE_DIR}/proto/")

skulk_test(served_crowd LABEL service
  SOURCES crowd_test.cpp crowd_error_test.cpp crowd_life_test.cpp crowd_tick_test.cpp
          crowd_cancel_test.cpp crowd_watch_test.cpp clock_test.cpp mind_test.cpp
  LIBRARIES skulk::service_fixture)

skulk_test(world_save LABEL service
  SOURCES world_save_test.cpp
  LIBRARIES skulk::api skulk::crowd_harness skulk::import)
target_compile_definitions(world_save_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/")

skulk_test(registry LABEL service
  SOURCES memory_budget_test.cpp pacer_test.cpp registry_threads_test.cpp
  LIBRARIES skulk::registry)
