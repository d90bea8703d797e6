#include "server/engine/geometry/snap_rounding.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "server/engine/core/buckets.hpp"
#include "server/engine/geometry/ring.hpp"

namespace skulk {
namespace {

constexpr std::size_t kItemsPerPoll = 1024;

using Pixel = std::uint32_t;

/// Halves round up, so a pixel holds its left and bottom sides.
Vec2 rounded(Vec2 point) {
  const auto nearest = [](double value) {
    const double below = std::floor(value);
    return below + (value - below >= 0.5 ? 1 : 0);
  };
  return {nearest(point.x), nearest(point.y)};
}

/// The unit squares that hold a corner, as an implicit k-d tree of their centres.
class HotPixels {
 public:
  HotPixels(std::span<const Ring> rings, const Geos& geos, const CancelCheck& cancelled)
      : geos_(geos) {
    for (const Ring& ring : rings)
      std::ranges::transform(ring, std::back_inserter(centres_), rounded);
    std::ranges::sort(centres_, by_x_then_y);
    centres_.erase(std::unique(centres_.begin(), centres_.end()), centres_.end());
    split(0, size(), &Vec2::x, cancelled);
  }

  [[nodiscard]] Pixel size() const { return centres_.size(); }
  [[nodiscard]] Vec2 centre(Pixel pixel) const { return centres_[pixel]; }

  /// Lists the pixels that an edge passes through, in order.
  void trace(const Segment& edge, std::vector<Pixel>& pixels) const {
    pixels.clear();
    collect(edge, box_of({rounded(edge.from), rounded(edge.to)}), 0, size(), &Vec2::x, pixels);
    const Vec2 signs{std::copysign(1.0, edge.to.x - edge.from.x),
                     std::copysign(1.0, edge.to.y - edge.from.y)};
    std::ranges::sort(pixels, {}, [&](Pixel pixel) { return dot(centre(pixel), signs); });
  }

 private:
  using Axis = double Vec2::*;
  static constexpr Pixel kLeafSize = 8;

  static Axis other(Axis axis) { return axis == &Vec2::x ? &Vec2::y : &Vec2::x; }

  void split(Pixel first, Pixel end, Axis axis, const CancelCheck& cancelled) {
    if (end - first <= kLeafSize) return;
    if (end - first > kItemsPerPoll) throw_if_cancelled(cancelled);
    const Pixel middle = first + (end - first) / 2;
    const auto all = centres_.begin();
    std::ranges::nth_element(all + first, all + middle, all + end, {}, axis);
    split(first, middle, other(axis), cancelled);
    split(middle + 1, end, other(axis), cancelled);
  }

  /// `box` holds every centre in the range whose pixel the edge may pass through.
  void collect(const Segment& edge, const Box& box, Pixel first, Pixel end, Axis axis,
               std::vector<Pixel>& pixels) const {
    const auto test = [&](Pixel pixel) {
      if (box.contains(centre(pixel)) && passes(edge, centre(pixel))) pixels.push_back(pixel);
    };
    if (end - first <= kLeafSize) {
      for (Pixel pixel = first; pixel < end; ++pixel) test(pixel);
      return;
    }
    const Pixel middle = first + (end - first) / 2;
    const double cut = centre(middle).*axis;
    if (cut < box.min.*axis) return collect(edge, box, middle + 1, end, other(axis), pixels);
    if (cut > box.max.*axis) return collect(edge, box, first, middle, other(axis), pixels);
    test(middle);
    Box low = box;
    Box high = box;
    low.max.*axis = high.min.*axis = cut;
    if (line_meets(edge, low.grown(1))) collect(edge, low, first, middle, other(axis), pixels);
    if (line_meets(edge, high.grown(1))) collect(edge, high, middle + 1, end, other(axis), pixels);
  }

  /// The pixel must lie in the box of the pixels at the edge's ends.
  [[nodiscard]] bool passes(const Segment& edge, Vec2 centre) const {
    if (centre == rounded(edge.from) || centre == rounded(edge.to)) return true;
    if (!line_meets(edge, Box{centre, centre}.grown(1))) return false;
    const auto side_of = [&](double x, double y) {
      return geos_.exact_side(edge, centre + Vec2{x, y});
    };
    const int own_corner = side_of(-0.5, -0.5);
    const std::array others{side_of(0.5, -0.5), side_of(0.5, 0.5), side_of(-0.5, 0.5)};
    return own_corner == 0 || std::ranges::count(others, -own_corner) > 0;
  }

  const Geos& geos_;
  std::vector<Vec2> centres_;
};

/// The part of an edge between two pixels. A piece whose ends are equal has been dropped.
struct Piece {
  Pixel from, to;
};

std::vector<Piece> pieces_of(std::span<const Ring> rings, const HotPixels& hot,
                             const CancelCheck& cancelled) {
  std::vector<Piece> pieces;
  std::vector<Pixel> pixels;
  std::size_t traced = 0;
  for (const Ring& ring : rings) {
    for (std::size_t edge = 0; edge < ring.size(); ++edge) {
      hot.trace(edge_of(ring, edge), pixels);
      for (std::size_t i = 1; i < pixels.size(); ++i) pieces.push_back({pixels[i - 1], pixels[i]});
      if ((traced += pixels.size()) < kItemsPerPoll) continue;
      throw_if_cancelled(cancelled);
      traced = 0;
    }
  }
  return pieces;
}

/// For each pixel, the indices of the pieces that leave it.
Buckets<std::uint32_t> exits_of(const std::vector<Piece>& pieces, Pixel pixels) {
  return {pixels, [&](const auto& add) {
            for (std::uint32_t i = 0; i < pieces.size(); ++i) add(pieces[i].from, i);
          }};
}

/// Two pieces that join the same pixels in opposite directions are the sides of a sliver.
void drop_slivers(std::vector<Piece>& pieces, Pixel pixels, const CancelCheck& cancelled) {
  const Buckets<std::uint32_t> exits = exits_of(pieces, pixels);
  const auto is_dropped = [](const Piece& piece) { return piece.from == piece.to; };
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i % kItemsPerPoll == 0) throw_if_cancelled(cancelled);
    if (is_dropped(pieces[i])) continue;
    for (const std::uint32_t back : exits[pieces[i].to]) {
      if (pieces[back].to != pieces[i].from || is_dropped(pieces[back])) continue;
      pieces[i] = pieces[back] = {};
      break;
    }
  }
  std::erase_if(pieces, is_dropped);
}

std::vector<Segment> straightened(const std::vector<Piece>& pieces, const HotPixels& hot) {
  const Buckets<std::uint32_t> exits = exits_of(pieces, hot.size());
  const auto next = [&](Pixel pixel) { return pieces[exits[pixel].front()].to; };
  std::vector<bool> is_corner(hot.size());
  for (const auto& [from, to] : pieces) {
    is_corner[to] =
        exits[to].size() > 1 || side(hot.centre(from), hot.centre(to), hot.centre(next(to))) != 0;
  }
  std::vector<Segment> edges;
  for (auto [from, to] : pieces) {
    if (!is_corner[from]) continue;
    while (!is_corner[to]) to = next(to);
    edges.push_back({hot.centre(from), hot.centre(to)});
  }
  return edges;
}

}  // namespace

std::vector<Segment> snap_rounded(std::span<const Ring> rings, const Geos& geos,
                                  const CancelCheck& cancelled) {
  const HotPixels hot(rings, geos, cancelled);
  std::vector<Piece> pieces = pieces_of(rings, hot, cancelled);
  drop_slivers(pieces, hot.size(), cancelled);
  return straightened(pieces, hot);
}

}  // namespace skulk
