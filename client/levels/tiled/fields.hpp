#pragma once

#include <google/protobuf/message.h>

#include "client/levels/tiled/traits.hpp"
#include "server/engine/geometry/polygon.hpp"
#include "skulk/v1/geometry.pb.h"

namespace skulk::tiled {

/// Sets each number, flag, text, enum and list of texts in `message`, other than `id`, for which
/// there is a property of the same name. The name may leave out "_degrees", and a list's may be
/// singular; "filter.exclude_tags" is a field of a field. A list is separated by commas, and an
/// enum's value has no prefix. Throws BadInput with the property's name.
void set_fields(const Traits& traits, google::protobuf::Message& message);

[[nodiscard]] v1::Point to_point(Vec2 point);

/// For an obstacle or a zone.
template <class Area>
void set_shape(const Polygon& polygon, Area& area) {
  for (const Vec2 point : polygon.outline) *area.add_outline() = to_point(point);
  for (const Ring& hole : polygon.holes) {
    v1::Ring& ring = *area.add_holes();
    for (const Vec2 point : hole) *ring.add_points() = to_point(point);
  }
}

}  // namespace skulk::tiled
