skulk_library(sdk
  SOURCES client.cpp connection.cpp environment.cpp requests.cpp tick_stream.cpp
          visibility_map.cpp
  PUBLIC skulk::messages gRPC::grpc++
  PRIVATE skulk::stubs absl::base)
