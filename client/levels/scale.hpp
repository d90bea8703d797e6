#pragma once

#include "skulk/v1/scenario.pb.h"

namespace skulk::levels {

/// Multiplies every coordinate and length by `factor`, which is above 0. Costs count as lengths.
/// Times and angles stay the same, so speeds are scaled, and every path keeps its shape.
void scale_scenario(v1::Scenario& scenario, double factor);

}  // namespace skulk::levels
