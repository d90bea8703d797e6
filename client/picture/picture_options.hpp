#pragma once

#include <optional>
#include <string>
#include <vector>

#include "skulk/v1/path.pb.h"
#include "skulk/v1/team.pb.h"

namespace skulk::picture {

struct Options {
  int size = 1400;      ///< Pixels along the level's longer side.
  bool axis = false;    ///< Draws the medial axis.
  bool graph = false;   ///< Draws the search graph.
  bool y_down = false;  ///< +y points down the picture, and not up.
  /// Its `stance` and `hide_from` pick the sight that is drawn, and its `layer` the axis and the
  /// graph. Unset: each is that of the field, or of the trips or the crowd's agents where they all
  /// agree, and else the default.
  std::optional<v1::PathQuery> agent;
  std::string field;                ///< The id of a field to draw with a crowd. Empty: none.
  std::optional<std::string> team;  ///< Whose probability map to draw with a crowd.
  std::string enemy;                ///< Whom that map is of. Empty: all.
  std::vector<v1::Point> threats, targets;  ///< Of tactical queries.
};

/// For options that have a team.
[[nodiscard]] inline v1::GetProbabilityMapRequest probability_request(const Options& options) {
  v1::GetProbabilityMapRequest request;
  request.set_team(*options.team);
  request.set_enemy_id(options.enemy);
  return request;
}

}  // namespace skulk::picture
