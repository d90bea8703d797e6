#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "skulk/v1/path.pb.h"

namespace skulk::levels {

using Queries = google::protobuf::RepeatedPtrField<v1::PathQuery>;

/// The level that the queries are for.
struct ScenTarget {
  std::string name;                    ///< Its file's, without folders or extension.
  std::optional<v1::Point> grid_size;  ///< In cells. Unset: it is no grid.
  double offset = 0;                   ///< Added to each coordinate.
};

/// Reads a Moving AI `.scen`. Of a file that names several maps, it takes the target's lines alone.
/// Throws BadInput with the line and the cause, also for a line that states another grid size.
[[nodiscard]] Queries parse_scen(std::string_view text, const ScenTarget& target);

}  // namespace skulk::levels
