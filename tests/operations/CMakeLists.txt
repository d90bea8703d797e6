skulk_test(operations
  SOURCES crash_test.cpp failover_test.cpp full_disk_test.cpp match_test.cpp outage_test.cpp
          ownership_test.cpp proxy_test.cpp
  LIBRARIES skulk::test_process skulk::service_fixture skulk::session skulk::test_support)
target_compile_definitions(operations_test PRIVATE CLUSTER="${PROJECT_SOURCE_DIR}/scripts/cluster"
  SCENARIOS="${PROJECT_SOURCE_DIR}/scenarios/" DOCS="${PROJECT_SOURCE_DIR}/docs/")
