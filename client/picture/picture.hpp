#pragma once

#include <span>
#include <string>

#include "client/picture/findings.hpp"
#include "client/picture/picture_options.hpp"
#include "client/picture/trails.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::picture {

/// A query with its answer.
struct Trip {
  v1::PathQuery query;
  v1::Path path;
};

/// The bytes of a PNG that shows an environment as it is now, the trips, and a legend.
/// Throws sdk::Error if the environment cannot be read.
[[nodiscard]] std::string draw_png(const sdk::Environment& environment, std::span<const Trip> trips,
                                   const Options& options);

/// The same for an environment with its crowd as it is now, and the trails that led there.
[[nodiscard]] std::string draw_crowd_png(const sdk::Environment& environment, const Trails& trails,
                                         const Options& options);

/// The same for an environment with its crowd, and what attempts at it have shown.
[[nodiscard]] std::string draw_findings_png(const sdk::Environment& environment,
                                            const Findings& findings, const Options& options);

}  // namespace skulk::picture
