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

  /// An operation throws Cancelled midway, once `cancelled` says so.
  explicit Geos(CancelCheck cancelled = {});
  Geos(const Geos&) = delete;
  Geos& operator=(const Geos&) = delete;
  ~Geos();

  /// What a ring of at least 3 points encloses, by the even-odd rule where it crosses itself.
  /// One that goes twice round, which that rule would leave nothing of, is filled.
  [[nodiscard]] Area enclosed_by(const Ring& ring) const;
  /// What closed rings of segments enclose, by the even-odd rule. They meet only at their ends.
  [[nodiscard]] Area bounded_by(std::span<const Segment> segments) const;
  [[nodiscard]] Area rectangle(const Box& box) const;
  [[nodiscard]] Area united(std::vector<Area> areas) const;
  [[nodiscard]] Area common(const Area& a, const Area& b) const;
  /// With a `step` above 0, the result is snap-rounded to multiples of it.
  [[nodiscard]] Area without(const Area& whole, const Area& part, double step = 0) const;

  [[nodiscard]] bool empty(const Area& area) const;
  /// Every boundary, with the area on its left. No ring repeats its first point.
  [[nodiscard]] std::vector<Ring> boundaries(const Area& area) const;

 private:
  /// GEOS has one for the whole process, and calls it on the thread that is working.
  static void on_progress();
  /// Calls a function of GEOS that makes a shape and may take long.
  template <typename Operation, typename... Arguments>
  [[nodiscard]] Area run(Operation operation, Arguments... arguments) const;
  [[nodiscard]] Area untangled(const Ring& ring, const GEOSGeometry* polygon) const;
  /// For each point, whether the ring encloses it by the even-odd rule.
  [[nodiscard]] std::vector<bool> enclosed(const std::vector<Vec2>& points, const Ring& ring) const;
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
