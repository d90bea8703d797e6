#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "skulk/v1/path.pb.h"

namespace skulk::levels {

using Queries = google::protobuf::RepeatedPtrField<v1::PathQuery>;

/// The level that the queries are for.
struct ScenTarget {
  std::string name;                    ///< The level file's name, without folders or extension.
  std::optional<v1::Point> grid_size;  ///< In cells. Unset: the level is not a grid.
  double offset = 0;                   ///< Added to each coordinate.
};

/// Reads a Moving AI `.scen`. If the file names several maps, takes only the target's lines. Throws
/// BadInput with the line and the cause, including for a line with another grid size.
[[nodiscard]] Queries parse_scen(std::string_view text, const ScenTarget& target);

}  // namespace skulk::levels
