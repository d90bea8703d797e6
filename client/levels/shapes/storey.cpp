#include "client/levels/shapes/storey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/shapes/box_index.hpp"
#include "client/levels/shapes/rings.hpp"

namespace skulk::levels {
namespace {

constexpr double kDefaultStep = 0.5;
constexpr double kHidingSteps = 2;     ///< About the height of a crouched agent.
constexpr double kCrack = 1e-5;        ///< A fraction of the mesh's size.
constexpr double kSameHeight = 1e-12;  ///< The relative tolerance between two parses of one height.

/// The part of a face at or above `limit` for a `sign` of 1, and at or below it for -1.
Face cut(const Face& face, double limit, double sign) {
  const auto within = [&](std::size_t i) {
    const double by = sign * (face.heights[i] - limit);
    return std::abs(by) <= kSameHeight * std::abs(limit) ? 0 : by;
  };
  Face part{.line = face.line};
  for (std::size_t i = 0; i < face.plan.size(); ++i) {
    const std::size_t next = (i + 1) % face.plan.size();
    if (within(i) >= 0) {
      part.plan.push_back(face.plan[i]);
      part.heights.push_back(face.heights[i]);
    }
    if (std::min(within(i), within(next)) < 0 && std::max(within(i), within(next)) > 0) {
      part.plan.push_back(
          lerp(face.plan[i], face.plan[next], within(i) / (within(i) - within(next))));
      part.heights.push_back(limit);
    }
  }
  return part;
}

/// Interpolates the height in the triangle of the face's fan that best contains the point.
double height_at(const Face& face, Vec2 point) {
  const Ring& plan = face.plan;
  double best = -kInfinity;
  double height = face.heights[0];
  for (std::size_t i = 2; i < plan.size(); ++i) {
    const double whole = side(plan[0], plan[i - 1], plan[i]);
    if (whole == 0) continue;
    const double second = side(plan[i], plan[0], point) / whole;
    const double third = side(plan[0], plan[i - 1], point) / whole;
    const double least = std::min({1 - second - third, second, third});
    if (least <= best) continue;
    best = least;
    height = (1 - second - third) * face.heights[0] + second * face.heights[i - 1] +
             third * face.heights[i];
  }
  return height;
}

HeightRange heights_of(const std::vector<Face>& faces) {
  HeightRange all{kInfinity, -kInfinity};
  for (const Face& face : faces) {
    for (const double height : face.heights) {
      all = {std::min(all.min, height), std::max(all.max, height)};
    }
  }
  return all;
}

std::string span_of(const std::vector<Face>& faces) {
  const HeightRange all = heights_of(faces);
  return fmt::format("the heights run from {:g} to {:g}", all.min, all.max);
}

class Storey {
 public:
  explicit Storey(std::vector<Face> faces) {
    std::vector<Ring> plans(faces.size());
    std::ranges::transform(faces, plans.begin(), &Face::plan);
    crack_ = kCrack * box_round(plans).longer_side();
    weld(plans, crack_);
    for (std::size_t i = 0; i < faces.size(); ++i) {
      // Vertical faces have no area from above.
      if (std::abs(signed_area(plans[i])) <= squared(crack_)) continue;
      faces_.push_back(std::move(faces[i]));
      plans_.push_back(std::move(plans[i]));
    }
  }

  [[nodiscard]] const std::vector<Ring>& plans() const { return plans_; }

  [[nodiscard]] const std::vector<Face>& faces() const { return faces_; }

  /// An error message for the first face that lies over another. Unset if none does.
  [[nodiscard]] std::optional<std::string> first_overlap() const {
    if (area() - size_of(geos_, union_of(geos_, plans_)) <= squared(crack_)) return std::nullopt;

    BoxIndex index;
    for (const Ring& plan : plans_) index.add(Box::around(plan));
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      for (const std::size_t other : index.meeting(Box::around(plans_[i]))) {
        if (auto found = other < i ? overlap(i, other) : std::nullopt) return found;
      }
    }
    return std::nullopt;
  }

  /// Drops the faces that cannot be reached from the largest piece, and returns a description of
  /// them. Drops nothing if another piece is half as large, since that is a storey and no island.
  std::string drop_islands(double step) {
    boost::disjoint_sets_with_storage<> pieces(plans_.size());
    join_neighbours(step, pieces);
    std::vector<double> areas(plans_.size());
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      areas[pieces.find_set(i)] += std::abs(signed_area(plans_[i]));
    }
    const std::size_t largest = std::ranges::max_element(areas) - areas.begin();
    const auto is_storey = [&](double size) { return size >= areas[largest] / 2; };
    if (std::ranges::count_if(areas, is_storey) > 1) return {};
    const double whole = area();
    std::vector<Face> dropped;
    std::vector<Face> faces = std::exchange(faces_, {});
    std::vector<Ring> plans = std::exchange(plans_, {});
    for (std::size_t i = 0; i < faces.size(); ++i) {
      const bool stays = pieces.find_set(i) == largest;
      (stays ? faces_ : dropped).push_back(std::move(faces[i]));
      if (stays) plans_.push_back(std::move(plans[i]));
    }
    if (dropped.empty()) return {};
    const auto count = std::ranges::count_if(areas, [](double size) { return size > 0; });
    return fmt::format(
        "{} of {} pieces, with {:.3g}% of the area and the face of line {} (there {})", count - 1,
        count, 100 * (1 - areas[largest] / whole), dropped.front().line, span_of(dropped));
  }

  /// The sides at which faces meet as seen from above, but differ in height by more than a step.
  [[nodiscard]] std::vector<Segment> ledges(double step) const {
    std::vector<Segment> found;
    for (const SharedEdge& edge : shared_edges(plans_)) {
      const auto drop = [&](Vec2 at) { return rise(edge.first.ring, edge.second.ring, at); };
      if (std::max(drop(edge.line.from), drop(edge.line.to)) > step + crack_) {
        found.push_back(edge.line);
      }
    }
    return found;
  }

 private:
  [[nodiscard]] double area() const {
    double total = 0;
    for (const Ring& plan : plans_) total += std::abs(signed_area(plan));
    return total;
  }

  /// Joins the faces that share a side and are within a step of each other at one of its ends.
  void join_neighbours(double step, boost::disjoint_sets_with_storage<>& pieces) const {
    // Keyed by the side's first use.
    std::map<std::pair<std::size_t, std::size_t>, std::vector<std::size_t>> users;
    for (const SharedEdge& edge : shared_edges(plans_)) {
      users[{edge.first.ring, edge.first.edge}].push_back(edge.second.ring);
    }
    for (auto& [first, rings] : users) {
      rings.push_back(first.first);
      const Segment side = edge_of(plans_[first.first], first.second);
      for (const Vec2 end : {side.from, side.to}) {
        std::ranges::sort(rings, {},
                          [&](std::size_t ring) { return height_at(faces_[ring], end); });
        for (std::size_t i = 1; i < rings.size(); ++i) {
          if (rise(rings[i - 1], rings[i], end) <= step + crack_)
            pieces.union_set(rings[i - 1], rings[i]);
        }
      }
    }
  }

  [[nodiscard]] double rise(std::size_t a, std::size_t b, Vec2 point) const {
    return std::abs(height_at(faces_[a], point) - height_at(faces_[b], point));
  }

  [[nodiscard]] std::optional<std::string> overlap(std::size_t a, std::size_t b) const {
    const auto level_at = [&](Vec2 point) { return rise(a, b, point) <= crack_; };
    if (std::ranges::all_of(plans_[a], level_at) && std::ranges::all_of(plans_[b], level_at))
      return std::nullopt;
    const Geos::Area both =
        geos_.common(geos_.enclosed_by(plans_[a]), geos_.enclosed_by(plans_[b]));
    for (const Ring& ring : geos_.boundaries(both)) {
      if (signed_area(ring) <= crack_ * Box::around(ring).longer_side()) continue;
      const Vec2 at = std::ranges::max(ring, {}, [&](Vec2 point) { return rise(a, b, point); });
      if (rise(a, b, at) <= crack_) continue;
      return fmt::format(
          "line {}: overlapping storeys: at {:g},{:g} this face has height {:g}, and that of line "
          "{} has {:g}; pick one storey with --height MIN:MAX ({})",
          faces_[a].line, at.x, at.y, height_at(faces_[a], at), faces_[b].line,
          height_at(faces_[b], at), span_of(faces_));
    }
    return std::nullopt;
  }

  Geos geos_;
  double crack_ = 0;
  std::vector<Face> faces_;
  std::vector<Ring> plans_;  ///< One for each face, welded.
};

}  // namespace

v1::Environment flatten(const std::vector<Face>& faces, const StoreyOptions& options,
                        const Warn& warn) {
  std::vector<Face> kept = faces;
  if (const auto& range = options.height) {
    for (Face& face : kept) face = cut(cut(face, range->min, 1), range->max, -1);
  }
  Storey storey(std::move(kept));
  if (storey.plans().empty()) {
    throw BadInput(fmt::format("no face has any area from above{} ({})",
                               options.height ? " within --height" : "", span_of(faces)));
  }
  const double step = options.step.value_or(kDefaultStep);
  if (storey.first_overlap()) {
    const std::string dropped = storey.drop_islands(step);
    if (const auto overlap = storey.first_overlap()) throw BadInput(*overlap);
    warn("pieces of the mesh lie over each other, so only the largest is kept; left out: " +
         dropped);
  }
  const HeightRange heights = heights_of(storey.faces());
  if (heights.max - heights.min > kHidingSteps * (step > 0 ? step : kDefaultStep)) {
    warn(span_of(storey.faces()) + ", and are dropped: no rise or hollow will hide an agent");
  }
  return level_with_floors(storey.plans(), storey.ledges(step));
}

}  // namespace skulk::levels
