#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "server/engine/visibility/body_view.hpp"

namespace skulk {

/// Some short moves near each other, in the lanes of a vector.
struct MoveBatch {
  static constexpr int kSize = 8;
  using Floats = std::array<float, kSize>;

  [[nodiscard]] Segment move(int i) const {
    const Vec2 from = origin + Vec2{x[i], y[i]};
    return {from, from + Vec2{dx[i], dy[i]}};
  }

  Vec2 origin;
  Floats x{}, y{};    ///< From the origin to the start of each.
  Floats dx{}, dy{};  ///< From its start to its end.
  Floats length{};    ///< 0 for one that is not wanted.
};

/// What the observers see of a body within one small region: the views that reach it, each with the
/// parts of its border that do. That makes the many moves which are tried there cheap to price.
/// It keeps its capacity.
class NearViews {
 public:
  /// For moves within a box.
  void gather(const Views& views, const SightDisc& disc, const Box& box);

  /// For moves within `reach` of a line, which `wider` serves too and may be this. The body gets to
  /// each of those moves from the line without leaving that region.
  void narrow(const NearViews& wider, const Segment& line, double reach);

  [[nodiscard]] bool empty() const { return entries_.empty(); }
  /// The least range among the views.
  [[nodiscard]] double least_range() const;

  /// Without zones. The views are exact, and the integral of their falloff is within about 0.1%.
  [[nodiscard]] double exposure(Vec2 a, Vec2 b) const;

  /// The same for each of some moves, within the region that this was narrowed to. It leaves out
  /// the views that are not simple there.
  [[nodiscard]] MoveBatch::Floats simple_exposures(const MoveBatch& moves) const;
  /// What that leaves out.
  [[nodiscard]] double other_exposure(Vec2 a, Vec2 b) const;
  [[nodiscard]] bool all_simple() const { return all_simple_; }

 private:
  /// What a view is within the region, but for its falloff.
  enum class Shape : std::uint8_t {
    kWhole,
    kHalfPlane,  ///< Its one edge goes right across.
    kDisc,       ///< Its range does.
    kCone,       ///< Its two sides do, from the eye.
    kConnected,  ///< It can begin or end only near the parts of its border.
    kAny,
  };

  struct Entry {
    const View* view = nullptr;
    Box box;  ///< Round the centres that it sees.
    std::uint32_t first_edge = 0, edge_count = 0, first_arc = 0, arc_count = 0;
    Shape shape = Shape::kAny;
  };

  [[nodiscard]] BodyView body_view(const Entry& entry) const {
    return {*entry.view, disc_, std::span(edges_).subspan(entry.first_edge, entry.edge_count),
            std::span(arcs_).subspan(entry.first_arc, entry.arc_count)};
  }
  /// Adds the parts of a view's border that are within `reach` of a line. Returns its entry.
  Entry take_border(const View& view, std::span<const OpenEdge> edges,
                    std::span<const OpenArc> arcs, const Segment& line, double reach);

  /// For a region within `reach` of a line, in which sight changes only at the border.
  [[nodiscard]] Shape shape_of(const Entry& entry, const Segment& line, double reach) const;
  [[nodiscard]] double exposure_to(const Entry& entry, Vec2 a, Vec2 b, double size) const;

  SightDisc disc_;
  bool all_simple_ = false;
  std::vector<Entry> entries_;
  std::vector<OpenEdge> edges_;
  std::vector<OpenArc> arcs_;
};

}  // namespace skulk
