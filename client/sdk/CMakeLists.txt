# The headers in this folder are the SDK's interface. Those in `internal` are not installed.
skulk_library(sdk
  SOURCES client.cpp environment.cpp requests.cpp tick_stream.cpp visibility_map.cpp waits.cpp
          internal/attempts.cpp internal/channel.cpp internal/connection.cpp
          internal/crowd_record.cpp internal/crowd_watch.cpp internal/level_record.cpp
          internal/live_state.cpp internal/observer_record.cpp internal/polling.cpp
          internal/refused_items.cpp internal/tick_call.cpp internal/tree_order.cpp
  PUBLIC skulk::messages gRPC::grpc++
  PRIVATE skulk::replay skulk::stubs absl::base)
