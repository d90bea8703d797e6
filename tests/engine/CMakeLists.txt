skulk_library(test_support SOURCES ../support/levels.cpp ../support/oracle.cpp PUBLIC skulk::world)

skulk_test(engine
  SOURCES corridor_test.cpp ends_test.cpp environment_test.cpp input_test.cpp map_test.cpp
          path_property_test.cpp path_test.cpp sight_test.cpp
  LIBRARIES skulk::test_support)
