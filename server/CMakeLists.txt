find_package(spdlog CONFIG REQUIRED)

add_subdirectory(engine)
add_subdirectory(${PROJECT_SOURCE_DIR}/shaders ${PROJECT_BINARY_DIR}/shaders)
add_subdirectory(gl)
add_subdirectory(gpu)

if(SKULK_SERVICE)
  add_subdirectory(gate)
  add_subdirectory(store)
  add_subdirectory(service)
  find_package(PostgreSQL REQUIRED)
  add_executable(skulkd flags.cpp main.cpp)
  target_compile_definitions(skulkd PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
  target_link_libraries(skulkd PRIVATE skulk_options skulk::service skulk::core spdlog::spdlog
                                       PostgreSQL::PostgreSQL)
endif()
