#pragma once

#include <span>
#include <string>

#include "server/api/convert/geometry.hpp"
#include "server/api/reply_size.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/visibility.pb.h"

namespace skulk::service {

void write(std::span<const Watcher> watchers, v1::PointVisibility* out);
void write_grid(const Grid& grid, v1::MapGrid* out);

/// Writes the polygons of the named observers, or of all by default. Throws NotFound and Cancelled.
void write_polygons(const Snapshot& snapshot, const v1::GetVisibilityPolygonsRequest& request,
                    const CancelCheck& cancelled, ReplySize& size,
                    Repeated<v1::VisibilityPolygon>* out);

}  // namespace skulk::service
