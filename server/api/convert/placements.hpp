#pragma once

#include <string>
#include <vector>

#include "server/engine/crowd/spec/changes.hpp"
#include "skulk/v1/agent.pb.h"

/// The API packs placements in arrays, and the engine lists them one by one.
namespace skulk::service {

/// Throws InvalidInput for an array of the wrong length.
[[nodiscard]] std::vector<Placement> from_proto(const v1::Placements& message);

/// Either all placements have a velocity or none has. The same holds for headings.
void write(const std::vector<Placement>& placements, v1::Placements* out);

/// Turns the engine's "place[2].position.y: ..." into "place.positions[5]: ...", and "place[2]"
/// into "place.handles[2]". Any other fault stays as it is.
[[nodiscard]] Fault as_packed(const Fault& fault);

}  // namespace skulk::service
