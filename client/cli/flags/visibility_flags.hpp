#pragma once

#include <string>
#include <vector>

#include "client/cli/flags/agent_flags.hpp"

namespace skulk::cli {

inline void add_visibility_flags(CLI::App& app, Options& options) {
  add_world_flags(app, options);
  const auto take = [&options](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) options.points.push_back(parse_point("--at", text));
  };
  app.add_option_function<std::vector<std::string>>("--at", take, "Point to test; may be repeated")
      ->type_name("X,Y")
      ->allow_extra_args(false);
  CLI::Option* image = add_picture_flags(app, options);
  MessageFlags agent(app, options.query);
  add_outlook_flags(agent);
  add_layer_flag(agent)->needs(image);
}

}  // namespace skulk::cli
