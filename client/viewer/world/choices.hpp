#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "skulk/v1/crowd.pb.h"

/// The fields and the probability maps, of which the view shows one at a time.
namespace skulk::viewer {

[[nodiscard]] inline std::vector<std::string> field_ids(const v1::CrowdChanges& crowd) {
  std::vector<std::string> ids;
  for (const v1::Field& field : crowd.set_fields()) ids.push_back(field.id());
  return ids;
}

[[nodiscard]] inline std::vector<std::string> mapping_teams(const v1::CrowdChanges& crowd) {
  std::vector<std::string> ids;
  for (const v1::Team& team : crowd.set_teams()) {
    if (team.has_probability_map()) ids.push_back(team.id());
  }
  return ids;
}

/// The one that is wished for, or else the first.
[[nodiscard]] inline std::optional<std::string> one_among(const std::vector<std::string>& ids,
                                                          const std::string& wished) {
  if (ids.empty()) return std::nullopt;
  return std::ranges::count(ids, wished) > 0 ? wished : ids.front();
}

}  // namespace skulk::viewer
