#pragma once

#define GEOS_USE_ONLY_R_API
#include <geos_c.h>

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// Boolean operations on areas, by GEOS. One thread at a time. A failure throws Error.
class Geos {
 public:
  struct Destroy {
    GEOSContextHandle_t context = nullptr;
    void operator()(GEOSGeometry* shape) const { GEOSGeom_destroy_r(context, shape); }
  };
  /// Must not outlive the Geos that made it.
  using Area = std::unique_ptr<GEOSGeometry, Destroy>;

  /// Once `cancelled` returns true, a running operation throws Cancelled.
  explicit Geos(CancelCheck cancelled = {});
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos();

  /// The area inside a ring of at least 3 points, by the even-odd rule where the ring crosses
  /// itself. A ring that winds twice, which that rule would leave empty, is filled.
  [[nodiscard]] Area enclosed_by(const Ring& ring) const;
  /// The area inside closed rings of segments, by the even-odd rule. The segments meet only at
  /// their ends.
  [[nodiscard]] Area bounded_by(std::span<const Segment> segments) const;
  [[nodiscard]] Area rectangle(const Box& box) const;
  [[nodiscard]] Area united(std::vector<Area> areas) const;
  /// The union of areas that do not meet.
  [[nodiscard]] Area gathered(std::span<const Area> areas) const;
  [[nodiscard]] Area common(const Area& a, const Area& b) const;
  [[nodiscard]] Area without(const Area& whole, const Area& part) const;

  /// Returns a quick test of whether a point lies in an area. The area must outlive the test.
  [[nodiscard]] std::function<bool(Vec2)> inside_test(const Area& area) const;
  /// 1 if a point lies left of a line, -1 if right, and 0 if on it. No rounding error counts.
  [[nodiscard]] int exact_side(const Segment& line, Vec2 point) const;

  [[nodiscard]] bool empty(const Area& area) const;
  [[nodiscard]] bool is_one_piece(const Area& area) const;
  /// Every boundary, with the area on its left. A piece's shell comes before its holes. No ring
  /// repeats its first point.
  [[nodiscard]] std::vector<Ring> boundaries(const Area& area) const;

 private:
  /// The interrupt callback. GEOS has one per process, and calls it on the working thread.
  static void on_progress();
  /// Calls a GEOS function that returns a shape and may be slow.
  template <typename Operation, typename... Arguments>
  [[nodiscard]] Area run(Operation operation, Arguments... arguments) const;
  [[nodiscard]] Area untangled(const Ring& ring, const GEOSGeometry* polygon) const;
  /// The faces of noded lines that closed rings of edges enclose, or all faces if they enclose
  /// none.
  [[nodiscard]] std::vector<Area> odd_faces(const Area& lines,
                                            std::span<const Segment> edges) const;
  /// For each point, whether closed rings of edges enclose it by the even-odd rule.
  [[nodiscard]] std::vector<bool> enclosed(const std::vector<Vec2>& points,
                                           std::span<const Segment> edges) const;
  [[nodiscard]] Area own(GEOSGeometry* shape) const;
  /// Drops the lines and points that an operation leaves where an area collapses.
  [[nodiscard]] Area polygons_only(Area shape) const;
  [[nodiscard]] std::vector<const GEOSGeometry*> polygons(const GEOSGeometry* shape) const;
  [[nodiscard]] Area collection(int type, std::vector<Area> parts) const;
  [[nodiscard]] Ring points(const GEOSGeometry* ring, bool anticlockwise) const;

  GEOSContextHandle_t context_;
  std::string last_error_;
  CancelCheck cancelled_;
  mutable std::chrono::steady_clock::time_point next_poll_;
  mutable bool stopped_ = false;
};

}  // namespace skulk
