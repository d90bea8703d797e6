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
  SOURCES batch.cpp call.cpp changes.cpp deferred_planner.cpp parts.cpp server.cpp service.cpp
          status_code.cpp tick_session.cpp transport.cpp

          builder.cpp difference.cpp keeper.cpp memory_budget.cpp quota.cpp receipts.cpp
          registry.cpp resident.cpp residents.cpp

          carry_eyes.cpp crowd_stepper.cpp crowd_update.cpp crowd_watch.cpp crowds.cpp
          live_crowd.cpp pacer.cpp

          convert/agent.cpp convert/crowd.cpp convert/environment.cpp convert/field.cpp
          convert/level.cpp convert/mind.cpp convert/observer.cpp convert/path.cpp
          convert/placements.cpp convert/probe.cpp convert/profile.cpp convert/status.cpp
          convert/steering.cpp convert/tactics.cpp convert/team.cpp convert/tree.cpp
          convert/visibility.cpp
  PUBLIC skulk::gate skulk::gpu
  PRIVATE skulk::store skulk::world skulk::stubs skulk_health gRPC::grpc++_reflection spdlog::spdlog)

# service.proto has no messages, so nothing else makes the linker keep its description.
target_link_options(skulk_service INTERFACE
  LINKER:--undefined=descriptor_table_skulk_2fv1_2fservice_2eproto)
target_compile_definitions(skulk_service PRIVATE SKULK_VERSION="${PROJECT_VERSION}")
