#pragma once

#include <optional>
#include <string>

#include "client/session/options.hpp"
#include "client/viewer/world/layers.hpp"
#include "server/engine/geometry/vec2.hpp"

namespace skulk::viewer {

/// What the command line says. An empty string was not given.
struct Options : SessionOptions {
  LayerSet shown;
  std::string query;   ///< Its id, or its number from 1.
  std::string follow;  ///< The id of an agent or a body.
  double seconds = 0;  ///< To run before the first frame.
  bool play = false;
  bool edit = false;
  std::string out;
  std::string screenshot;

  Vec2 window{1360, 860};
  std::optional<Vec2> look_at;
  std::optional<double> zoom;
  std::optional<double> ui_scale;
  bool y_down = false;
};

/// False if it has printed the help or the version instead. Throws BadInput.
bool parse_arguments(int argc, const char* const* argv, Options& options);

}  // namespace skulk::viewer
