find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The sanitisers judge the product. Checking the tests' own arithmetic would double their build.
if(SKULK_SANITIZE STREQUAL "address,undefined")
  add_compile_options(-fno-sanitize=undefined)
endif()

# skulk_test(name SOURCES ... LIBRARIES ... [LABEL label]) makes the program <name>_test.
function(skulk_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "LABEL" "SOURCES;LIBRARIES")
  add_executable(${name}_test ${arg_SOURCES})
  target_link_libraries(${name}_test PRIVATE skulk_options GTest::gmock_main ${arg_LIBRARIES})
  set_target_properties(${name}_test PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  if(NOT arg_LABEL)
    set(arg_LABEL ${name})
  endif()
  # Optimising a test takes longer than running it, unless it holds an oracle's loops.
  if(arg_LABEL MATCHES "^(engine|gpu)$")
    target_compile_options(${name}_test PRIVATE -O1)
  else()
    target_compile_options(${name}_test PRIVATE -O0)
  endif()
  gtest_discover_tests(${name}_test DISCOVERY_MODE PRE_TEST
    PROPERTIES LABELS ${arg_LABEL} TIMEOUT 300)
endfunction()

if(NOT SKULK_SANITIZE)
  add_subdirectory(bench)
endif()
add_subdirectory(engine)
add_subdirectory(gpu)
if(SKULK_SERVICE)
  skulk_library(test_process SOURCES support/process.cpp PUBLIC GTest::gtest)
  target_compile_definitions(skulk_test_process PUBLIC
    SKULK="$<TARGET_FILE:skulk>" SKULKD="$<TARGET_FILE:skulkd>")
  target_compile_options(skulk_test_process PRIVATE -O0)
  add_dependencies(skulk_test_process skulk skulkd)

  add_subdirectory(service)
  add_subdirectory(gate)
  add_subdirectory(client)
  add_subdirectory(e2e)
  add_subdirectory(operations)
  add_subdirectory(fuzz)
  if(TARGET skulk-view)
    add_subdirectory(viewer)
  endif()
endif()
