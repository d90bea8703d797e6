skulk_test(levels
  SOURCES import_test.cpp scenario_file_test.cpp
  LIBRARIES skulk::levels
  LABEL client)

skulk_test(sdk
  SOURCES sdk_test.cpp tick_stream_test.cpp
  LIBRARIES skulk::sdk skulk::levels skulk::service
  LABEL client)
