#pragma once

#include "client/picture/crowd_layers.hpp"
#include "client/picture/frame.hpp"
#include "client/picture/subject.hpp"

namespace skulk::picture {

/// Writes the ids of observers, queries, doors, links, zones, agents and bodies, while there are
/// few enough of a kind to read.
void write_names(Canvas& canvas, const Frame& frame, const Subject& subject,
                 const CrowdLayers& crowd);

}  // namespace skulk::picture
