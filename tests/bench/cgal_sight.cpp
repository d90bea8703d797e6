#include "tests/bench/cgal_sight.hpp"

#include <CGAL/Arr_segment_traits_2.h>
#include <CGAL/Arr_walk_along_line_point_location.h>
#include <CGAL/Arrangement_2.h>
#include <CGAL/Exact_predicates_exact_constructions_kernel.h>
#include <CGAL/Triangular_expansion_visibility_2.h>

namespace skulk::bench {

std::vector<double> cgal_seen_areas(std::span<const Segment> walls, std::span<const Vec2> eyes,
                                    Samples& times) {
  using Kernel = CGAL::Exact_predicates_exact_constructions_kernel;
  using Arrangement = CGAL::Arrangement_2<CGAL::Arr_segment_traits_2<Kernel>>;
  const auto exact = [](Vec2 point) { return Kernel::Point_2(point.x, point.y); };
  const auto rounded = [](const Kernel::Point_2& point) {
    return Vec2{CGAL::to_double(point.x()), CGAL::to_double(point.y())};
  };

  std::vector<Arrangement::X_monotone_curve_2> curves;
  for (const Segment& wall : walls) curves.emplace_back(exact(wall.from), exact(wall.to));
  Arrangement level;
  CGAL::insert_non_intersecting_curves(level, curves.begin(), curves.end());
  const CGAL::Arr_walk_along_line_point_location<Arrangement> faces(level);
  std::vector<Arrangement::Face_const_handle> homes;
  for (const Vec2 eye : eyes) {
    homes.push_back(boost::get<Arrangement::Face_const_handle>(faces.locate(exact(eye))));
  }

  const CGAL::Triangular_expansion_visibility_2<Arrangement, CGAL::Tag_false> expansion(level);
  std::vector<double> areas;
  for (std::size_t i = 0; i < eyes.size(); ++i) {
    Arrangement output;
    Arrangement::Face_handle seen;
    times.time([&] { seen = expansion.compute_visibility(exact(eyes[i]), homes[i], output); });
    double twice = 0;
    auto edge = seen->outer_ccb();
    do {
      twice += side(eyes[i], rounded(edge->source()->point()), rounded(edge->target()->point()));
    } while (++edge != seen->outer_ccb());
    areas.push_back(twice / 2);
  }
  return areas;
}

}  // namespace skulk::bench
