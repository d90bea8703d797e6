#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/nav/features/features.hpp"

namespace skulk {

/// A level's doors, links and zones in its local frame, with a spatial index. Immutable.
class Overlay {
 public:
  /// A door, or an edge of a zone.
  struct Line {
    Segment segment;
    std::uint32_t owner = 0;  ///< Index into doors() or zones().
    bool is_door = false;
  };
  using Lines = std::vector<const Line*>;
  using ZoneIds = std::vector<std::uint32_t>;

  /// `features` are in the world frame. `origin` is the world position of the local frame.
  Overlay(Features features, Vec2 origin, const Box& local_bounds);

  /// A copy with `outlines`, in the local frame, added as zones that no agent enters. Links that
  /// end inside those zones are dropped.
  [[nodiscard]] Overlay with_barriers(std::span<const Ring> outlines) const;

  [[nodiscard]] const std::vector<Door>& doors() const { return local_.doors; }
  [[nodiscard]] const std::vector<Link>& links() const { return local_.links; }
  [[nodiscard]] const std::vector<Zone>& zones() const { return local_.zones; }

  /// Null if no link has this id.
  [[nodiscard]] const Link* link(std::string_view id) const;

  /// True only if no door or zone meets the box.
  [[nodiscard]] bool bare(const Box& box) const;

  /// Replaces `found` with the lines that meet a box, and some that are near it.
  void find_lines(const Box& box, Lines& found) const;

  /// Calls `visit(line)` for each line within `reach` of a move, and for some others. A line may be
  /// visited more than once.
  template <typename Visit>
  void visit_lines_near(const Segment& move, double reach, const Visit& visit) const {
    const Box box = box_of(move).grown(reach);
    const double cell_reach = squared(reach + 0.71 * grid_.cell_size);
    const Vec2 along = move.to - move.from;
    grid_.visit_box(box, [&](int cell) {
      if (cell_lines_[cell].empty()) return true;
      // Border cells also hold the lines outside the grid.
      const Vec2 center = grid_.center(cell);
      if (squared(cross(along, center - move.from)) > cell_reach * squared(along) &&
          bounds_.grown(-grid_.cell_size).contains(center)) {
        return true;
      }
      for (const std::uint32_t id : cell_lines_[cell]) {
        if (box_of(lines_[id].segment).meets(box)) visit(lines_[id]);
      }
      return true;
    });
  }

  /// Replaces `found` with the zones that hold a point within the bounds.
  void find_zones(Vec2 point, ZoneIds& found) const;

  /// The factor that zones apply to visibility V at a point.
  [[nodiscard]] double visibility_factor(Vec2 point) const;
  /// The factor at a point that is inside exactly these zones.
  [[nodiscard]] double visibility_factor(const ZoneIds& inside) const;

  /// Whether the visibility factor is 0 all over a disc.
  [[nodiscard]] bool hides_disc(Vec2 center, double radius) const;

  /// Calls `visit(from, to, zones)` for each piece of a move between zone edges, in order. `from`
  /// and `to` are fractions of the move. Not reentrant: `visit` must not call visit_pieces().
  template <typename Visit>
  void visit_pieces(Vec2 a, Vec2 b, const Visit& visit) const {
    thread_local std::vector<double> cuts;
    thread_local ZoneIds inside;
    find_cuts(a, b, cuts);
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      find_zones(lerp(a, b, (cuts[i - 1] + cuts[i]) / 2), inside);
      visit(cuts[i - 1], cuts[i], inside);
    }
  }

 private:
  using Entries = std::vector<Buckets<std::uint32_t>::Entry>;

  /// Adds a zone's edges, and lists the zone in each cell whose centre it contains.
  void add_zone(std::uint32_t zone, Entries& filled);
  /// Replaces `cuts` with 0, the fractions at which a move crosses a zone edge, and 1, in order.
  void find_cuts(Vec2 a, Vec2 b, std::vector<double>& cuts) const;

  Features local_;
  Box bounds_;
  std::vector<Line> lines_;
  Grid grid_;
  Buckets<std::uint32_t> cell_lines_;
  Buckets<std::uint32_t> cell_zones_;  ///< For each cell, the zones that contain its centre.
};

}  // namespace skulk
