#pragma once

#include <boost/polygon/voronoi.hpp>
#include <cstdint>
#include <utility>

namespace skulk {

/// Boost's predicates, with a short cut for the most common circle events: those of a wall, the
/// corner at its end, and a third site. Boost's general formulas lose so many digits there that
/// they often have to be done again in exact arithmetic. The short cut keeps the same bound on its
/// error.
class VoronoiPredicates : public boost::polygon::detail::voronoi_predicates<
                              boost::polygon::detail::voronoi_ctype_traits<int>> {
  /// A number with a bound on its relative error, in units of rounding.
  using Bounded = boost::polygon::detail::robust_fpt<double>;

  /// Products of these are exact.
  struct Offset {
    template <typename Point>
    Offset(const Point& from, const Point& to)
        : x(std::int64_t{to.x()} - from.x()), y(std::int64_t{to.y()} - from.y()) {}

    [[nodiscard]] std::int64_t dot(const Offset& other) const { return x * other.x + y * other.y; }
    [[nodiscard]] std::int64_t cross(const Offset& other) const {
      return x * other.y - y * other.x;
    }
    [[nodiscard]] Bounded length() const { return bounded(dot(*this)).sqrt(); }

    std::int64_t x, y;
  };

  static Bounded bounded(std::int64_t whole) { return {static_cast<double>(whole), 1}; }

  template <typename Site, typename Circle>
  class Circles : public lazy_circle_formation_functor<Site, Circle> {
    using General = lazy_circle_formation_functor<Site, Circle>;

   public:
    /// Finds the circle through two points that touches a segment.
    void pps(const Site& first, const Site& second, const Site& segment, int index,
             Circle& circle) {
      const Offset along(segment.point0(), segment.point1());
      for (const auto& [corner, other] : {std::pair(&first, &second), {&second, &first}}) {
        if (along.cross({segment.point0(), corner->point0()}) != 0) continue;
        const Offset chord(corner->point0(), other->point0());
        if (from_corner(*corner, along, chord.dot(chord), bounded(2 * along.cross(chord)), circle))
          return;
      }
      General::pps(first, second, segment, index, circle);
    }

    /// Finds the circle through a point that touches two segments.
    void pss(const Site& point, const Site& first, const Site& second, int index, Circle& circle) {
      // In these directions, both segments have the circle on the same side.
      const Offset a(first.point1(), first.point0());
      const Offset b(second.point1(), second.point0());
      const std::int64_t from_a = a.cross({first.point0(), point.point0()});
      const std::int64_t from_b = b.cross({second.point0(), point.point0()});
      if ((from_a != 0 && from_b != 0) ||
          !from_corner(point, from_a == 0 ? a : b, from_a + from_b, versine(a, b), circle)) {
        General::pss(point, first, second, index, circle);
      }
    }

   private:
    /// The two lengths times 1 - cos(angle), in whichever form does not cancel.
    static Bounded versine(const Offset& a, const Offset& b) {
      const Bounded lengths = a.length() * b.length();
      const Bounded dot = bounded(a.dot(b));
      const Bounded cross = bounded(a.cross(b));
      return dot.fpv() <= 0 ? lengths - dot : cross * cross / (lengths + dot);
    }

    /// The circle that touches a wall at `corner`, and whose centre lies to the left by the wall's
    /// length times a fraction. Returns false if the result is not precise enough.
    static bool from_corner(const Site& corner, const Offset& wall, std::int64_t numerator,
                            const Bounded& denominator, Circle& circle) {
      if (denominator.fpv() == 0) return false;
      const Bounded scale = bounded(numerator) / denominator;
      const Bounded x = Bounded(corner.x()) - scale * bounded(wall.y);
      const Bounded y = Bounded(corner.y()) + scale * bounded(wall.x);
      const Bounded right = x + (scale.fpv() < 0 ? -scale : scale) * wall.length();
      circle = Circle(x.fpv(), y.fpv(), right.fpv());
      return is_precise(x) && is_precise(y) && is_precise(right);
    }

    static bool is_precise(const Bounded& value) { return value.ulp() <= static_cast<int>(ULPS); }
  };

 public:
  template <typename Site, typename Circle>
  using circle_formation_predicate =  // NOLINT(readability-identifier-naming): Boost's name.
      voronoi_predicates::circle_formation_predicate<Site, Circle, circle_existence_predicate<Site>,
                                                     Circles<Site, Circle>>;
};

/// Coordinates must be below 2^29.
using VoronoiBuilder =
    boost::polygon::voronoi_builder<int, boost::polygon::detail::voronoi_ctype_traits<int>,
                                    VoronoiPredicates>;

}  // namespace skulk
