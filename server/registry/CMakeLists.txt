skulk_library(registry
  SOURCES builder.cpp changes.cpp checkpoints.cpp crowd_stepper.cpp crowd_update.cpp crowd_watch.cpp
          crowds.cpp footprint.cpp housekeeper.cpp live_crowd.cpp loaded_environment.cpp loaded_environments.cpp
          memory_budget.cpp observer_writer.cpp pacer.cpp quota.cpp receipts.cpp registry.cpp
          saves.cpp shares.cpp
  PUBLIC skulk::api skulk::gate skulk::store)
