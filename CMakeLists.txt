cmake_minimum_required(VERSION 3.25)
project(skulk VERSION 0.1.0 LANGUAGES C CXX)

option(SKULK_SERVICE "Build the gRPC service and its clients; off leaves the engine and GL" ON)
option(SKULK_TESTS "Build the tests and benchmarks" ON)
option(SKULK_WERROR "Treat compiler warnings as errors" OFF)
set(SKULK_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

# No fused multiply-add, so that answers do not depend on the processor. The others let square
# roots and comparisons become vector instructions, and change no result.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
if(SKULK_SANITIZE)
  add_compile_options(-fsanitize=${SKULK_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKULK_SANITIZE})
endif()

# Every target of our own code links this; generated code does not.
add_library(skulk_options INTERFACE)
target_include_directories(skulk_options INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(skulk_options INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wnon-virtual-dtor
  -Wno-missing-field-initializers $<$<BOOL:${SKULK_WERROR}>:-Werror>)

# skulk_library(name SOURCES ... PUBLIC ... PRIVATE ...) makes skulk_<name>, alias skulk::<name>.
function(skulk_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(skulk_${name} STATIC ${arg_SOURCES})
  add_library(skulk::${name} ALIAS skulk_${name})
  target_include_directories(skulk_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(skulk_${name} PUBLIC ${arg_PUBLIC} PRIVATE skulk_options ${arg_PRIVATE})
endfunction()

find_package(Threads REQUIRED)
find_package(fmt CONFIG REQUIRED)
if(SKULK_SERVICE)
  find_package(Protobuf REQUIRED)
  find_package(gRPC CONFIG REQUIRED)
  add_subdirectory(proto)
endif()
add_subdirectory(server)
if(SKULK_SERVICE)
  add_subdirectory(client)
endif()
if(SKULK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
