#include "client/levels/shapes/storey.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/shapes/box_index.hpp"
#include "client/levels/shapes/rings.hpp"

namespace skulk::levels {
namespace {

constexpr double kDefaultStep = 0.5;
constexpr double kCrack = 1e-5;        ///< Of the mesh's size.
constexpr double kSameHeight = 1e-12;  ///< Of the height: two readings of one number differ less.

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

/// By the triangle of the face's fan that holds the point best.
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

std::string span_of(const std::vector<Face>& faces) {
  HeightRange all{kInfinity, -kInfinity};
  for (const Face& face : faces) {
    for (const double height : face.heights) {
      all = {std::min(all.min, height), std::max(all.max, height)};
    }
  }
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
      // Upright faces have no area from above.
      if (std::abs(signed_area(plans[i])) <= squared(crack_)) continue;
      faces_.push_back(std::move(faces[i]));
      plans_.push_back(std::move(plans[i]));
    }
  }

  [[nodiscard]] const std::vector<Ring>& plans() const { return plans_; }

  void refuse_overlaps() const {
    double total = 0;
    for (const Ring& plan : plans_) total += std::abs(signed_area(plan));
    if (total - size_of(geos_, union_of(geos_, plans_)) <= squared(crack_)) return;

    BoxIndex index;
    for (const Ring& plan : plans_) index.add(Box::around(plan));
    for (std::size_t i = 0; i < plans_.size(); ++i) {
      for (const std::size_t other : index.meeting(Box::around(plans_[i]))) {
        if (other < i) refuse_overlap(i, other);
      }
    }
  }

  /// The sides where faces meet as seen from above, but more than a step apart.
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
  [[nodiscard]] double rise(std::size_t a, std::size_t b, Vec2 point) const {
    return std::abs(height_at(faces_[a], point) - height_at(faces_[b], point));
  }

  void refuse_overlap(std::size_t a, std::size_t b) const {
    const auto level_at = [&](Vec2 point) { return rise(a, b, point) <= crack_; };
    if (std::ranges::all_of(plans_[a], level_at) && std::ranges::all_of(plans_[b], level_at))
      return;
    const Geos::Area both =
        geos_.common(geos_.enclosed_by(plans_[a]), geos_.enclosed_by(plans_[b]));
    for (const Ring& ring : geos_.boundaries(both)) {
      if (signed_area(ring) <= crack_ * Box::around(ring).longer_side()) continue;
      const Vec2 at = std::ranges::max(ring, {}, [&](Vec2 point) { return rise(a, b, point); });
      if (rise(a, b, at) <= crack_) continue;
      throw BadInput(fmt::format(
          "line {}: overlapping storeys: at {:g},{:g} this face has height {:g}, and that of line "
          "{} has {:g}; pick one storey with --height MIN:MAX ({})",
          faces_[a].line, at.x, at.y, height_at(faces_[a], at), faces_[b].line,
          height_at(faces_[b], at), span_of(faces_)));
    }
  }

  Geos geos_;
  double crack_ = 0;
  std::vector<Face> faces_;
  std::vector<Ring> plans_;  ///< By face, welded.
};

}  // namespace

v1::Environment flatten(const std::vector<Face>& faces, const StoreyOptions& options) {
  std::vector<Face> kept = faces;
  if (const auto& range = options.height) {
    for (Face& face : kept) face = cut(cut(face, range->min, 1), range->max, -1);
  }
  const Storey storey(std::move(kept));
  if (storey.plans().empty()) {
    throw BadInput(fmt::format("no face has any area from above{} ({})",
                               options.height ? " within --height" : "", span_of(faces)));
  }
  storey.refuse_overlaps();
  return level_with_floors(storey.plans(), storey.ledges(options.step.value_or(kDefaultStep)));
}

}  // namespace skulk::levels
