# Holds the example to our warnings and lints. scripts/test-install builds it as a game would.
add_executable(game_loop game_loop/main.cpp)
set_target_properties(game_loop PROPERTIES UNITY_BUILD OFF)
target_link_libraries(game_loop PRIVATE skulk_options skulk::sdk)
