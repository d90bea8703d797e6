#include "server/engine/geometry/geos.hpp"

#include <algorithm>

#include "server/engine/core/error.hpp"

namespace skulk {

Geos::Geos() : context_(GEOS_init_r()) {
  GEOSContext_setErrorMessageHandler_r(
      context_, [](const char* message, void* last) { *static_cast<std::string*>(last) = message; },
      &last_error_);
}

Geos::~Geos() { GEOS_finish_r(context_); }

Geos::Area Geos::enclosed_by(const Ring& ring) const {
  GEOSCoordSequence* closed = GEOSCoordSeq_create_r(context_, ring.size() + 1, 2);
  for (std::size_t i = 0; i <= ring.size(); ++i) {
    const Vec2 point = ring[i % ring.size()];
    GEOSCoordSeq_setXY_r(context_, closed, i, point.x, point.y);
  }
  Area shell = own(GEOSGeom_createLinearRing_r(context_, closed));
  const Area polygon = own(GEOSGeom_createPolygon_r(context_, shell.release(), nullptr, 0));
  return polygons_only(own(GEOSMakeValid_r(context_, polygon.get())));
}

Geos::Area Geos::rectangle(const Box& box) const {
  return own(GEOSGeom_createRectangle_r(context_, box.min.x, box.min.y, box.max.x, box.max.y));
}

Geos::Area Geos::united(std::vector<Area> areas) const {
  if (areas.size() == 1) return std::move(areas.front());
  const Area all = collection(GEOS_GEOMETRYCOLLECTION, std::move(areas));
  return polygons_only(own(GEOSUnaryUnion_r(context_, all.get())));
}

Geos::Area Geos::common(const Area& a, const Area& b) const {
  return polygons_only(own(GEOSIntersection_r(context_, a.get(), b.get())));
}

Geos::Area Geos::without(const Area& whole, const Area& part, double step) const {
  return polygons_only(own(GEOSDifferencePrec_r(context_, whole.get(), part.get(), step)));
}

bool Geos::empty(const Area& area) const { return GEOSisEmpty_r(context_, area.get()) == 1; }

std::vector<Ring> Geos::boundaries(const Area& area) const {
  std::vector<Ring> rings;
  for (const GEOSGeometry* polygon : polygons(area.get())) {
    rings.push_back(points(GEOSGetExteriorRing_r(context_, polygon), true));
    for (int hole = 0; hole < GEOSGetNumInteriorRings_r(context_, polygon); ++hole) {
      rings.push_back(points(GEOSGetInteriorRingN_r(context_, polygon, hole), false));
    }
  }
  return rings;
}

Geos::Area Geos::own(GEOSGeometry* shape) const {
  if (shape == nullptr) throw Error("the obstacles could not be merged: " + last_error_);
  return Area(shape, {context_});
}

Geos::Area Geos::polygons_only(Area shape) const {
  const int type = GEOSGeomTypeId_r(context_, shape.get());
  if (type == GEOS_POLYGON || type == GEOS_MULTIPOLYGON) return shape;
  std::vector<Area> parts;
  for (const GEOSGeometry* polygon : polygons(shape.get())) {
    parts.push_back(own(GEOSGeom_clone_r(context_, polygon)));
  }
  return collection(GEOS_MULTIPOLYGON, std::move(parts));
}

std::vector<const GEOSGeometry*> Geos::polygons(const GEOSGeometry* shape) const {
  if (GEOSisEmpty_r(context_, shape) == 1) return {};
  const int type = GEOSGeomTypeId_r(context_, shape);
  if (type == GEOS_POLYGON) return {shape};
  if (type != GEOS_MULTIPOLYGON && type != GEOS_GEOMETRYCOLLECTION) return {};
  std::vector<const GEOSGeometry*> found;
  for (int i = 0; i < GEOSGetNumGeometries_r(context_, shape); ++i) {
    const auto inner = polygons(GEOSGetGeometryN_r(context_, shape, i));
    found.insert(found.end(), inner.begin(), inner.end());
  }
  return found;
}

Geos::Area Geos::collection(int type, std::vector<Area> parts) const {
  std::vector<GEOSGeometry*> released(parts.size());
  std::ranges::transform(parts, released.begin(), [](Area& part) { return part.release(); });
  return own(GEOSGeom_createCollection_r(context_, type, released.data(), released.size()));
}

Ring Geos::points(const GEOSGeometry* ring, bool anticlockwise) const {
  const GEOSCoordSequence* closed = GEOSGeom_getCoordSeq_r(context_, ring);
  Ring open(GEOSGeomGetNumPoints_r(context_, ring) - 1);
  for (std::size_t i = 0; i < open.size(); ++i) {
    GEOSCoordSeq_getXY_r(context_, closed, i, &open[i].x, &open[i].y);
  }
  char is_anticlockwise = 0;
  GEOSCoordSeq_isCCW_r(context_, closed, &is_anticlockwise);
  if ((is_anticlockwise == 1) != anticlockwise) std::ranges::reverse(open);
  return open;
}

}  // namespace skulk
