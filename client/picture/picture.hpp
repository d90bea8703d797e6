#pragma once

#include <span>
#include <string>

#include "client/picture/picture_options.hpp"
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

}  // namespace skulk::picture
