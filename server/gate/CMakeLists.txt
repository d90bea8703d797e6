find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(prometheus-cpp CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(httplib REQUIRED IMPORTED_TARGET cpp-httplib)

skulk_library(gate
  SOURCES address.cpp admission.cpp file.cpp logging.cpp memory.cpp metrics.cpp monitor.cpp tls.cpp
          tokens.cpp
  PUBLIC skulk::core
  PRIVATE CLI11::CLI11 gRPC::grpc++ protobuf::libprotobuf nlohmann_json::nlohmann_json OpenSSL::SSL
          PkgConfig::httplib prometheus-cpp::core spdlog::spdlog)
