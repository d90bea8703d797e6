#include "server/engine/geometry/geos.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>

#include "server/engine/core/error.hpp"

namespace skulk {
namespace {

constexpr std::chrono::milliseconds kPollInterval{5};

/// Not a std::exception, which GEOS would take for a numerical failure and try again.
struct StopGeos {};

thread_local const Geos* working_geos = nullptr;

}  // namespace

// GEOS_interruptRequest would stop whichever thread polls next. That call only makes GEOS throw
// from this same place, and the C functions catch everything, so throwing here is safe.
void Geos::on_progress() {
  const Geos* geos = working_geos;
  if (geos == nullptr || !geos->cancelled_) return;
  const auto now = std::chrono::steady_clock::now();
  if (now < geos->next_poll_) return;
  geos->stopped_ = geos->cancelled_();
  if (geos->stopped_) throw StopGeos();
  geos->next_poll_ = now + kPollInterval;
}

template <typename Operation, typename... Arguments>
Geos::Area Geos::run(Operation operation, Arguments... arguments) const {
  working_geos = this;
  Area shape(operation(context_, arguments...), {context_});
  working_geos = nullptr;
  if (stopped_) throw Cancelled();
  return own(shape.release());
}

Geos::Geos(CancelCheck cancelled) : context_(GEOS_init_r()), cancelled_(std::move(cancelled)) {
  [[maybe_unused]] static const auto registered = GEOS_interruptRegisterCallback(on_progress);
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
  Area polygon = own(GEOSGeom_createPolygon_r(context_, shell.release(), nullptr, 0));
  if (GEOSisValid_r(context_, polygon.get()) == 1) return polygon;
  return untangled(ring, polygon.get());
}

// Replaces GEOSMakeValid, which peels a self-crossing ring layer by layer and takes many seconds
// for a star of 100 points.
Geos::Area Geos::untangled(const Ring& ring, const GEOSGeometry* polygon) const {
  if (std::ranges::count(ring, ring.front()) == std::ssize(ring)) return united({});
  std::vector<Segment> edges(ring.size());
  for (std::size_t i = 0; i < ring.size(); ++i) edges[i] = {ring[i], ring[(i + 1) % ring.size()]};
  return united(odd_faces(run(GEOSUnaryUnion_r, GEOSGetExteriorRing_r(context_, polygon)), edges));
}

std::vector<Geos::Area> Geos::odd_faces(const Area& lines, std::span<const Segment> edges) const {
  const GEOSGeometry* all_lines = lines.get();
  const Area pieces = run(GEOSPolygonize_r, &all_lines, 1U);
  const std::vector<const GEOSGeometry*> faces = polygons(pieces.get());

  std::vector<Vec2> insides(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Area point = run(GEOSPointOnSurface_r, faces[i]);
    GEOSGeomGetX_r(context_, point.get(), &insides[i].x);
    GEOSGeomGetY_r(context_, point.get(), &insides[i].y);
  }
  const std::vector<bool> odd = enclosed(insides, edges);
  const bool twice_round = std::ranges::count(odd, true) == 0;
  std::vector<Area> kept;
  for (std::size_t i = 0; i < faces.size(); ++i) {
    if (odd[i] || twice_round) kept.push_back(own(GEOSGeom_clone_r(context_, faces[i])));
  }
  return kept;
}

std::vector<bool> Geos::enclosed(const std::vector<Vec2>& points,
                                 std::span<const Segment> edges) const {
  const auto height = [&](std::size_t point) { return points[point].y; };
  std::vector<std::size_t> rising(points.size());
  std::iota(rising.begin(), rising.end(), 0);
  std::ranges::sort(rising, {}, height);

  std::vector<bool> odd(points.size());
  for (std::size_t i = 0; i < edges.size(); ++i) {
    if (i % 256 == 255) throw_if_cancelled(cancelled_);
    const auto [low, high] = std::ranges::minmax(edges[i].from, edges[i].to, {}, &Vec2::y);
    for (auto at = std::ranges::lower_bound(rising, low.y, {}, height);
         at != rising.end() && height(*at) < high.y; ++at) {
      if (side(low, high, points[*at]) > 0) odd[*at].flip();
    }
  }
  return odd;
}

// GEOSBuildArea fills holes that touch each other, or their shell, at a point.
Geos::Area Geos::bounded_by(std::span<const Segment> segments) const {
  std::vector<Area> lines;
  for (const auto& [from, to] : segments) {
    const std::array coordinates{from.x, from.y, to.x, to.y};
    lines.push_back(own(GEOSGeom_createLineString_r(
        context_, GEOSCoordSeq_copyFromBuffer_r(context_, coordinates.data(), 2, 0, 0))));
  }
  return collection(GEOS_MULTIPOLYGON,
                    odd_faces(collection(GEOS_MULTILINESTRING, std::move(lines)), segments));
}

Geos::Area Geos::rectangle(const Box& box) const {
  return own(GEOSGeom_createRectangle_r(context_, box.min.x, box.min.y, box.max.x, box.max.y));
}

Geos::Area Geos::united(std::vector<Area> areas) const {
  if (areas.size() == 1) return std::move(areas.front());
  const Area all = collection(GEOS_GEOMETRYCOLLECTION, std::move(areas));
  return polygons_only(run(GEOSUnaryUnion_r, all.get()));
}

Geos::Area Geos::gathered(std::span<const Area> areas) const {
  std::vector<Area> parts;
  for (const Area& area : areas) {
    for (const GEOSGeometry* polygon : polygons(area.get()))
      parts.push_back(own(GEOSGeom_clone_r(context_, polygon)));
  }
  return collection(GEOS_MULTIPOLYGON, std::move(parts));
}

Geos::Area Geos::common(const Area& a, const Area& b) const {
  return polygons_only(run(GEOSIntersection_r, a.get(), b.get()));
}

Geos::Area Geos::without(const Area& whole, const Area& part) const {
  return polygons_only(run(GEOSDifference_r, whole.get(), part.get()));
}

std::function<bool(Vec2)> Geos::inside_test(const Area& area) const {
  const std::shared_ptr<const GEOSPreparedGeometry> prepared(
      GEOSPrepare_r(context_, area.get()), std::bind_front(GEOSPreparedGeom_destroy_r, context_));
  return [this, prepared](Vec2 point) {
    const Area place = own(GEOSGeom_createPointFromXY_r(context_, point.x, point.y));
    return GEOSPreparedIntersects_r(context_, prepared.get(), place.get()) == 1;
  };
}

int Geos::exact_side(const Segment& line, Vec2 point) const {
  const auto& [from, to] = line;
  return GEOSOrientationIndex_r(context_, from.x, from.y, to.x, to.y, point.x, point.y);
}

bool Geos::empty(const Area& area) const { return GEOSisEmpty_r(context_, area.get()) == 1; }

bool Geos::is_one_piece(const Area& area) const { return polygons(area.get()).size() == 1; }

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
  return gathered({&shape, 1});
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
