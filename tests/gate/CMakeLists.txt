find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS EGL)
find_package(PkgConfig REQUIRED)
find_package(spdlog CONFIG REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

skulk_test(gate
  SOURCES crowd_test.cpp daemon_test.cpp drain_test.cpp flags_test.cpp gated.cpp monitoring_test.cpp
          overload_test.cpp priority_test.cpp recovery_test.cpp tls_test.cpp token_test.cpp
  LIBRARIES skulk::test_process skulk::service_fixture skulk::daemon skulk::sdk skulk_health
            nlohmann_json::nlohmann_json OpenGL::EGL PkgConfig::httplib)
target_compile_definitions(gate_test PRIVATE EGL_NO_X11)
