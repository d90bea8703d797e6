#pragma once

#include "skulk/v1/scenario.pb.h"

namespace skulk::levels {

/// Multiplies every coordinate and length by `factor`, which is above 0. Costs are lengths too.
/// Times and angles stay, so speeds are scaled, and each path becomes the same path, scaled.
void scale_scenario(v1::Scenario& scenario, double factor);

}  // namespace skulk::levels
