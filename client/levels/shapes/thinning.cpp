#include "client/levels/shapes/thinning.hpp"

#include <algorithm>
#include <utility>

#include "client/levels/shapes/box_index.hpp"
#include "client/levels/shapes/rings.hpp"

namespace skulk::levels {
namespace {

constexpr std::size_t kFewestPoints = 4;
/// A fraction of the overall size. The service may round a smaller gap away.
constexpr double kTouch = 1e-7;

/// Cutting off a corner sweeps one triangle. The topology is unchanged if the triangle holds no
/// other point, and nothing touches or crosses the two removed sides.
class Thinner {
 public:
  Thinner(const std::vector<Ring>& rings, const std::vector<Ring>& fixed) {
    for (const Ring& ring : rings) add(ring, false);
    for (const Ring& ring : fixed) add(ring, true);
    touch_ = kTouch * box_round(rings).longer_side();
    pin_contacts();
  }

  /// Cuts off corners, the flattest first, and never two neighbours. Returns whether any was cut.
  bool cut_corners(double tolerance) {
    std::vector<std::pair<double, std::size_t>> cuts;
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      if (corners_[i].gone || corners_[i].pinned) continue;
      if (const double error = error_without(i); error <= tolerance) cuts.emplace_back(error, i);
    }
    std::ranges::sort(cuts);
    std::vector<bool> changed(corners_.size());
    bool any = false;
    for (const auto& [error, i] : cuts) {
      Corner& corner = corners_[i];
      if (changed[i] || !can_cut(i)) continue;
      corners_[corner.before].after = corner.after;
      corners_[corner.after].before = corner.before;
      --sizes_[corner.ring];
      corner.gone = changed[corner.before] = changed[corner.after] = any = true;
    }
    return any;
  }

  /// The remaining rings, with the fixed ones last.
  [[nodiscard]] std::vector<Ring> rings() const {
    std::vector<Ring> left(sizes_.size());
    for (const Corner& corner : corners_) {
      if (!corner.gone) left[corner.ring].push_back(corner.at);
    }
    return left;
  }

 private:
  struct Corner {
    Vec2 at;
    std::size_t ring = 0;
    std::size_t given_after = 0;
    std::size_t before = 0, after = 0;  ///< The neighbours among the remaining corners.
    bool pinned = false;
    bool touches = false;  ///< The corner lies on a side that is not its own.
    bool gone = false;
  };

  void add(const Ring& ring, bool pinned) {
    const std::size_t first = corners_.size();
    for (std::size_t i = 0, n = ring.size(); i < n; ++i) {
      const std::size_t after = first + (i + 1) % n;
      corners_.push_back({ring[i], sizes_.size(), after, first + (i + n - 1) % n, after, pinned});
      points_.add({ring[i], ring[i]});
    }
    sizes_.push_back(ring.size());
  }

  [[nodiscard]] Segment side_after(std::size_t i) const {
    return {corners_[i].at, corners_[corners_[i].after].at};
  }

  [[nodiscard]] bool lies_on(const Segment& line, Vec2 point) const {
    return line.squared_distance(point) <= squared(touch_);
  }

  void pin_contacts() {
    BoxIndex sides;
    for (std::size_t i = 0; i < corners_.size(); ++i) sides.add(box_round(side_after(i)));
    for (std::size_t i = 0; i < corners_.size(); ++i) {
      Corner& corner = corners_[i];
      for (const std::size_t other : sides.meeting(box_round(side_after(i)).grown(touch_))) {
        if (other == i || other == corner.before) continue;
        if (lies_on(side_after(other), corner.at)) corner.pinned = corner.touches = true;
        if (other != corner.after && side_after(i).crosses(side_after(other))) {
          corner.pinned = corners_[corner.after].pinned = true;
        }
      }
    }
  }

  /// The greatest distance from an original point to the side that would replace this corner.
  [[nodiscard]] double error_without(std::size_t i) const {
    const Corner& corner = corners_[i];
    const Segment shortcut{corners_[corner.before].at, corners_[corner.after].at};
    double most = 0;
    for (std::size_t k = corner.before; k != corner.after; k = corners_[k].given_after) {
      most = std::max(most, shortcut.squared_distance(corners_[k].at));
    }
    return std::sqrt(most);
  }

  [[nodiscard]] bool can_cut(std::size_t i) const {
    const Corner& before = corners_[corners_[i].before];
    const Corner& after = corners_[corners_[i].after];
    // Between two contacts, the shortcut could lie along another side.
    if (sizes_[before.ring] <= kFewestPoints || (before.touches && after.touches)) return false;

    const Ring triangle{before.at, corners_[i].at, after.at};
    return std::ranges::none_of(points_.meeting(Box::around(triangle).grown(touch_)),
                                [&](std::size_t k) {
                                  const Corner& other = corners_[k];
                                  return k != i && !other.gone && other.at != before.at &&
                                         other.at != after.at && holds(triangle, other.at);
                                });
  }

  [[nodiscard]] bool holds(const Ring& triangle, Vec2 point) const {
    for (std::size_t i = 0; i < triangle.size(); ++i) {
      if (lies_on(edge_of(triangle, i), point)) return true;
    }
    return encloses(triangle, point);
  }

  std::vector<Corner> corners_;
  std::vector<std::size_t> sizes_;  ///< For each ring, the number of remaining corners.
  BoxIndex points_;
  double touch_ = 0;
};

}  // namespace

void thin_out(std::vector<Ring>& rings, const std::vector<Ring>& fixed, double tolerance) {
  if (rings.empty()) return;
  check_intersection_limits(rings);
  Thinner thinner(rings, fixed);
  while (thinner.cut_corners(tolerance)) {
  }
  std::ranges::copy_n(thinner.rings().begin(), std::ssize(rings), rings.begin());
}

}  // namespace skulk::levels
