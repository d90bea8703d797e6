# gRPC serves Health itself, but reflection can describe it only if its messages are linked in.
find_path(GRPC_PROTO_DIR grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
set(health ${CMAKE_CURRENT_BINARY_DIR}/grpc/health/v1/health.pb.cc)
add_custom_command(
  OUTPUT ${health}
  COMMAND protobuf::protoc -I ${GRPC_PROTO_DIR} --cpp_out ${CMAKE_CURRENT_BINARY_DIR}
          grpc/health/v1/health.proto
  VERBATIM)
add_library(skulk_health STATIC ${health})
target_include_directories(skulk_health SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(skulk_health PUBLIC protobuf::libprotobuf)

skulk_library(service
  SOURCES call.cpp deferred_planner.cpp dispatcher.cpp handlers.cpp load_session.cpp server.cpp
          service.cpp status.cpp stream_handlers.cpp throttle.cpp tick_session.cpp transport.cpp
  PUBLIC skulk::gate skulk::gpu
  PRIVATE skulk::registry skulk::stubs skulk_health gRPC::grpc++_reflection spdlog::spdlog)

# service.proto has no messages, so nothing else makes the linker keep its description.
target_link_options(skulk_service INTERFACE
  LINKER:--undefined=descriptor_table_skulk_2fv1_2fservice_2eproto)
target_compile_definitions(skulk_service PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
