#pragma once

#include <string>

#include "client/sdk/client.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

struct SavedWorld {
  std::string file;
  std::string data;
  std::string id;  ///< The id of the environment that was saved.
};

/// Throws BadInput if the file is not a saved world, or is truncated, damaged or too new.
[[nodiscard]] SavedWorld read_saved_world(const std::string& file);

/// Errors about the data name the file.
[[nodiscard]] sdk::LoadedEnvironment load_saved_world(const sdk::Client& client, SavedWorld saved,
                                                      const std::string& id,
                                                      const v1::Retention& retention);

/// An environment's current level, observers and crowd. Members are in order of handle.
[[nodiscard]] v1::Scenario scenario_in(const sdk::Environment& environment);

}  // namespace skulk
