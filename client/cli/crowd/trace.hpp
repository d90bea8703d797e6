#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli {

/// Formats the lines of a trace. Numbers round-trip exactly.
class TraceLines {
 public:
  explicit TraceLines(const v1::Scenario& scenario);

  /// `places` has the agents, then the bodies. The line includes its newline, and is valid until
  /// the next call.
  [[nodiscard]] std::string_view line(double time, std::span<const Vec2> places);

 private:
  std::vector<std::string> openings_;  ///< Each member's text up to its x.
  std::size_t agents_;
  std::vector<char> line_;  ///< Has room for the longest line.
};

}  // namespace skulk::cli
