# skulk::messages holds the messages; skulk::stubs adds the service, which is slow to compile against.
set(topics agent corridor crowd environment feature field geometry level_change mind observer path
           probe profile revision save scenario service status steering tactics team tick tree unit
           visibility)
set(out ${CMAKE_CURRENT_BINARY_DIR})
list(TRANSFORM topics REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/skulk/v1/\\1.proto"
     OUTPUT_VARIABLE protos)
list(TRANSFORM topics REPLACE "(.+)" "${out}/skulk/v1/\\1.pb.cc" OUTPUT_VARIABLE messages)
list(TRANSFORM topics REPLACE "(.+)" "${out}/skulk/v1/\\1.pb.h" OUTPUT_VARIABLE headers)
set(stubs ${out}/skulk/v1/service.grpc.pb.cc)

# An engine's plug-in is a shared library, and the SDK goes into it.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)

add_custom_command(
  OUTPUT ${messages} ${stubs} ${headers} ${out}/skulk/v1/service.grpc.pb.h
  COMMAND protobuf::protoc -I ${CMAKE_CURRENT_SOURCE_DIR} --cpp_out ${out} --grpc_out ${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin> ${protos}
  DEPENDS ${protos}
  VERBATIM)

add_library(skulk_messages STATIC ${messages})
# A unity build reads protobuf's headers once. Each generated file has two static names that clash.
set_target_properties(skulk_messages PROPERTIES
  UNITY_BUILD_UNIQUE_ID SKULK_FILE
  UNITY_BUILD_CODE_BEFORE_INCLUDE [[
#include <google/protobuf/generated_message_reflection.h>
#define SKULK_JOIN(a, b) a##b
#define SKULK_UNIQUE(a, b) SKULK_JOIN(a, b)
#define schemas SKULK_UNIQUE(schemas_, SKULK_FILE)
#define file_default_instances SKULK_UNIQUE(instances_, SKULK_FILE)]])
add_library(skulk::messages ALIAS skulk_messages)
target_include_directories(skulk_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(skulk_messages PUBLIC protobuf::libprotobuf)

add_library(skulk_stubs STATIC ${stubs})
add_library(skulk::stubs ALIAS skulk_stubs)
target_link_libraries(skulk_stubs PUBLIC skulk::messages gRPC::grpc++)

if(SKULK_SANITIZE STREQUAL "address,undefined")  # The arithmetic there is protobuf's, not ours.
  target_compile_options(skulk_messages PRIVATE -fno-sanitize=undefined)
  target_compile_options(skulk_stubs PRIVATE -fno-sanitize=undefined)
endif()
