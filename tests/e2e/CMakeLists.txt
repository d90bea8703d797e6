skulk_test(e2e
  SOURCES plan_test.cpp refusal_test.cpp server_test.cpp tools_test.cpp
          changing_world_test.cpp game_test.cpp import_test.cpp tiled_test.cpp
  LIBRARIES skulk::test_process skulk::levels skulk::sdk PkgConfig::cairo)
target_compile_definitions(e2e_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/")

skulk_test(cli
  SOURCES admin_test.cpp credentials_test.cpp load_test.cpp tactics_test.cpp
  LIBRARIES skulk::test_process skulk::levels
  LABEL e2e)
target_compile_definitions(cli_test PRIVATE SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/")

find_package(nlohmann_json CONFIG REQUIRED)
skulk_test(crowd_client
  SOURCES ../client/crowd_crash_test.cpp ../client/crowd_cut_off_test.cpp ../client/crowd_test.cpp
          guards_test.cpp simulate_test.cpp timed_test.cpp
  LIBRARIES skulk::test_process skulk::levels skulk::sdk nlohmann_json::nlohmann_json
            PkgConfig::cairo
  LABEL e2e)
