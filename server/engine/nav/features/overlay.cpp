#include "server/engine/nav/features/overlay.hpp"

#include <algorithm>

#include "server/engine/geometry/ring.hpp"
#include "server/engine/visibility/gain_map.hpp"
#include "server/engine/visibility/interval.hpp"

namespace skulk {
namespace {

constexpr double kOverlayCells = 64;  // Along the longer side.
/// In cells: an offset that keeps cell sides and centres off the lines of a hand-made level.
constexpr Vec2 kOffGrid{0.3183098861, 0.2718281828};

constexpr double kNudge = 1e-7;  // A multiple of kOffGrid.

Grid overlay_grid(const Box& bounds) {
  const double cell = bounds.longer_side() / kOverlayCells;
  return Grid::covering({bounds.min - kOffGrid * cell, bounds.max}, cell);
}

}  // namespace

Overlay::Overlay(Features features, Vec2 origin, const Box& local_bounds)
    : local_(std::move(features)), bounds_(local_bounds) {
  for (Link& link : local_.links) {
    link.from = link.from - origin;
    link.to = link.to - origin;
  }
  if (!doors().empty() || !zones().empty()) grid_ = overlay_grid(local_bounds);
  for (std::uint32_t id = 0; id < doors().size(); ++id) {
    Door& door = local_.doors[id];
    door.from = door.from - origin;
    door.to = door.to - origin;
    lines_.push_back({{door.from, door.to}, id, true});
  }
  Entries filled;
  for (std::uint32_t id = 0; id < zones().size(); ++id) {
    Polygon& shape = local_.zones[id].shape;
    for (Vec2& point : shape.outline) point = point - origin;
    for (Ring& hole : shape.holes) {
      for (Vec2& point : hole) point = point - origin;
    }
    add_zone(id, filled);
  }
  cell_zones_ = {static_cast<std::size_t>(grid_.size()), filled};

  Entries crossed;
  for (std::uint32_t id = 0; id < lines_.size(); ++id) {
    grid_.visit_segment(lines_[id].segment.from, lines_[id].segment.to, [&](int cell) {
      crossed.emplace_back(cell, id);
      return true;
    });
  }
  cell_lines_ = {static_cast<std::size_t>(grid_.size()), crossed};
}

Overlay Overlay::with_barriers(std::span<const Ring> outlines) const {
  Features features = local_;
  for (const Ring& outline : outlines) {
    const Box box = Box::around(outline);
    const auto covers = [&](Vec2 end) { return box.contains(end) && encloses(outline, end); };
    std::erase_if(features.links,
                  [&](const Link& link) { return covers(link.from) || covers(link.to); });
    features.zones.push_back({.shape = {outline}, .cost_factor = kInfinity});
  }
  return {std::move(features), {}, bounds_};
}

void Overlay::add_zone(std::uint32_t zone, Entries& filled) {
  const Polygon& shape = zones()[zone].shape;
  const std::size_t first = lines_.size();
  const auto add_ring = [&](const Ring& ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      lines_.push_back({edge_of(ring, i), zone});
    }
  };
  add_ring(shape.outline);
  std::ranges::for_each(shape.holes, add_ring);

  Box box;
  for (const Line& line : std::span(lines_).subspan(first)) box.add(line.segment.from);
  std::vector<double> crossings;
  for (int row = 0; row < grid_.rows; ++row) {
    const double y = grid_.center(0, row).y;
    if (y < box.min.y || y > box.max.y) continue;
    crossings.clear();
    for (const Line& line : std::span(lines_).subspan(first)) {
      const auto [a, b] = line.segment;
      if ((a.y > y) != (b.y > y)) crossings.push_back(lerp(a, b, (y - a.y) / (b.y - a.y)).x);
    }
    std::ranges::sort(crossings);
    for (int column = 0; column < grid_.columns && !crossings.empty(); ++column) {
      const auto past = std::ranges::lower_bound(crossings, grid_.center(column, row).x);
      if ((past - crossings.begin()) % 2 == 1) filled.emplace_back(grid_.index(column, row), zone);
    }
  }
}

const Link* Overlay::link(std::string_view id) const {
  const auto found = std::ranges::find(links(), id, &Link::id);
  return found == links().end() ? nullptr : &*found;
}

bool Overlay::bare(const Box& box) const {
  return lines_.empty() || grid_.visit_box(box, [&](int cell) {
    return cell_lines_[cell].empty() && cell_zones_[cell].empty();
  });
}

void Overlay::find_lines(const Box& box, Lines& found) const {
  found.clear();
  grid_.visit_box(box, [&](int cell) {
    for (const std::uint32_t id : cell_lines_[cell]) {
      if (box_of(lines_[id].segment).meets(box)) found.push_back(&lines_[id]);
    }
    return true;
  });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
}

// The nudge far exceeds rounding error, so a point on an edge shared by zones is in just one zone.
void Overlay::find_zones(Vec2 point, ZoneIds& found) const {
  point = point + kOffGrid * (kNudge * grid_.cell_size);
  const int cell = grid_.index_at(point);
  found.assign(cell_zones_[cell].begin(), cell_zones_[cell].end());
  for (const std::uint32_t id : cell_lines_[cell]) {
    const Line& line = lines_[id];
    if (line.is_door || !line.segment.changes_side(grid_.center(cell), point)) continue;
    if (std::erase(found, line.owner) == 0) found.push_back(line.owner);
  }
}

double Overlay::visibility_factor(Vec2 point) const {
  thread_local ZoneIds inside;
  find_zones(point, inside);
  return visibility_factor(inside);
}

double Overlay::visibility_factor(const ZoneIds& inside) const {
  double factor = 1;
  for (const std::uint32_t zone : inside) {
    factor = std::min<double>(factor * zones()[zone].visibility_factor, GainMap::kMostGain);
  }
  return factor;
}

// An edge with a factor of 0 on both sides, as between adjoining zones, does not bound the area.
bool Overlay::hides_disc(Vec2 center, double radius) const {
  if (zones().empty() || visibility_factor(center) > 0) return false;
  Lines near;
  find_lines(Box{center, center}.grown(radius), near);
  bool hidden = true;
  for (const Line* line : near) {
    const auto [a, b] = line->segment;
    const Interval part = within_reach(a - center, b - center, radius);
    if (line->is_door || part.empty()) continue;
    const Vec2 aside = left_of(unit(b - a)) * (10 * kNudge * grid_.cell_size);
    const double size = distance(a, b) * (part.to - part.from);
    for (const Vec2 offset : {aside, -aside}) {
      visit_pieces(lerp(a, b, part.from) + offset, lerp(a, b, part.to) + offset,
                   [&](double from, double to, const ZoneIds& inside) {
                     const bool speck = squared((to - from) * size) < 16 * squared(aside);
                     hidden = hidden && (speck || visibility_factor(inside) == 0);
                   });
    }
  }
  return hidden;
}

void Overlay::find_cuts(Vec2 a, Vec2 b, std::vector<double>& cuts) const {
  thread_local Lines near;
  find_lines(box_of({a, b}), near);
  cuts.assign({0, 1});
  for (const Line* line : near) {
    const auto fraction = line->segment.crossing(a, b);
    if (fraction && !line->is_door) cuts.push_back(*fraction);
  }
  std::ranges::sort(cuts);
}

}  // namespace skulk
