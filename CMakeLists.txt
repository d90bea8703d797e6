cmake_minimum_required(VERSION 3.25)
project(skulk VERSION 0.1.0 LANGUAGES C CXX)

# A project that adds Skulk to its own build gets the SDK alone, and none of our tools or flags.
option(SKULK_SERVER "Build the server and the command line; off leaves the SDK"
       ${PROJECT_IS_TOP_LEVEL})
option(SKULK_SERVICE "Build the gRPC service and its clients; off leaves the engine and GL" ON)
option(SKULK_TESTS "Build the tests, benchmarks and examples, with the server"
       ${PROJECT_IS_TOP_LEVEL})
option(SKULK_WERROR "Treat compiler warnings as errors" OFF)
set(SKULK_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  find_program(CCACHE ccache)
  if(CCACHE)
    set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
  endif()
endif()

if(SKULK_SERVER)
  # No fused multiply-add, so that answers do not depend on the processor. The others let square
  # roots and comparisons become vector instructions, and change no result.
  add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd)
endif()
if(SKULK_SANITIZE)
  add_compile_options(-fsanitize=${SKULK_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SKULK_SANITIZE})
endif()

# Every target of our own code links this; generated code does not.
add_library(skulk_options INTERFACE)
target_include_directories(skulk_options INTERFACE ${PROJECT_SOURCE_DIR})
if(PROJECT_IS_TOP_LEVEL)
  target_compile_options(skulk_options INTERFACE
    -Wall -Wextra -Wpedantic -Wshadow -Wfloat-conversion -Wnon-virtual-dtor
    -Wno-missing-field-initializers $<$<BOOL:${SKULK_WERROR}>:-Werror>)
endif()

# skulk_library(name SOURCES ... PUBLIC ... PRIVATE ...) makes skulk_<name>, alias skulk::<name>.
function(skulk_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;PUBLIC;PRIVATE")
  add_library(skulk_${name} STATIC ${arg_SOURCES})
  add_library(skulk::${name} ALIAS skulk_${name})
  target_include_directories(skulk_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_link_libraries(skulk_${name} PUBLIC ${arg_PUBLIC}
                                      PRIVATE $<BUILD_INTERFACE:skulk_options> ${arg_PRIVATE})
endfunction()

find_package(Threads REQUIRED)
if(SKULK_SERVICE)
  find_package(Protobuf REQUIRED)
  find_package(gRPC CONFIG REQUIRED)
  add_subdirectory(proto)
endif()

if(SKULK_SERVER)
  find_package(fmt CONFIG REQUIRED)
  add_subdirectory(server)
  if(SKULK_SERVICE)
    add_subdirectory(client)
  endif()
else()
  add_subdirectory(client/sdk)
endif()

if(SKULK_SERVICE)
  # What a game links. Its headers need C++20, and it can go into a shared library.
  target_compile_features(skulk_sdk PUBLIC cxx_std_20)
  set_target_properties(skulk_sdk PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(PROJECT_IS_TOP_LEVEL)
    add_subdirectory(packaging)
  endif()
endif()

if(SKULK_SERVER AND SKULK_TESTS)
  enable_testing()
  add_subdirectory(tests)
  if(SKULK_SERVICE)
    add_subdirectory(examples)
  endif()
endif()
