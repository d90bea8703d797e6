skulk_library(sdk
  SOURCES attempts.cpp channel.cpp client.cpp connection.cpp crowd_record.cpp crowd_watch.cpp
          environment.cpp level_record.cpp live_state.cpp observer_record.cpp polling.cpp
          refused_items.cpp requests.cpp tick_call.cpp tick_stream.cpp tree_order.cpp
          visibility_map.cpp waits.cpp
  PUBLIC skulk::messages gRPC::grpc++
  PRIVATE skulk::replay skulk::stubs absl::base)
