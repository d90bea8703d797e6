skulk_library(api
  SOURCES batch.cpp difference.cpp frame.cpp parts.cpp reply_size.cpp status_code.cpp

          convert/agent.cpp convert/changes.cpp convert/crowd.cpp convert/environment.cpp
          convert/field.cpp convert/level.cpp convert/mind.cpp convert/observer.cpp convert/path.cpp
          convert/placements.cpp convert/probe.cpp convert/profile.cpp convert/steering.cpp
          convert/tactics.cpp convert/team.cpp convert/tree.cpp convert/visibility.cpp
  PUBLIC skulk::messages skulk::runtime)
