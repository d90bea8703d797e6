# A project of its own, which gets the SDK from an installed Skulk or from a git repository.
cmake_minimum_required(VERSION 3.25)
project(game_loop LANGUAGES CXX)

set(SKULK_GIT_URL "" CACHE STRING "Where to fetch Skulk from; empty finds an installed one")
set(SKULK_GIT_TAG main CACHE STRING "The commit, tag or branch to fetch")

if(SKULK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(skulk GIT_REPOSITORY ${SKULK_GIT_URL} GIT_TAG ${SKULK_GIT_TAG})
  FetchContent_MakeAvailable(skulk)
else()
  find_package(skulk 0.1 REQUIRED)
endif()

add_executable(game_loop main.cpp)
target_link_libraries(game_loop PRIVATE skulk::sdk)
