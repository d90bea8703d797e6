#include "server/engine/visibility/body_view.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/core/bisect.hpp"
#include "server/engine/visibility/alignments.hpp"
#include "server/engine/visibility/fading.hpp"

namespace skulk {
namespace {

/// Sorts intervals, and joins those that meet.
void unite(std::vector<Interval>& intervals) {
  if (intervals.size() < 2) return;
  std::ranges::sort(intervals, {}, &Interval::from);
  auto last = intervals.begin();
  for (const Interval next : std::span(intervals).subspan(1)) {
    if (next.from > last->to) *++last = next;
    last->to = std::max(last->to, next.to);
  }
  intervals.erase(last + 1, intervals.end());
}

/// Whether a line has a part within `reach` of the centre that no occluder hides from it.
bool shows(const Segment& line, Vec2 center, double reach, std::span<const Segment> occluders) {
  constexpr double kLeastFraction = 1e-9;
  const Vec2 p = line.from - center;
  const Vec2 q = line.to - center;
  const Interval near = within_reach(p, q, reach);
  if (near.empty() || occluders.empty()) return !near.empty();
  thread_local std::vector<Interval> hidden;
  hidden.clear();
  for (const Segment& occluder : occluders) {
    Vec2 a = occluder.from - center;
    Vec2 b = occluder.to - center;
    if (cross(a, b) < 0) std::swap(a, b);
    const Interval behind = hidden_by({a, b}, p, q);
    if (!behind.empty())
      hidden.push_back({behind.from - kLeastFraction, behind.to + kLeastFraction});
  }
  unite(hidden);
  return std::ranges::none_of(
      hidden, [&](Interval part) { return part.from <= near.from && part.to >= near.to; });
}

/// Like the overload above, for an arc, which is approximated by short chords.
bool shows(const OpenArc& arc, double range, Vec2 center, double reach,
           std::span<const Segment> occluders) {
  constexpr int kChords = 8;  // To each side.
  const double away = length(center);
  if (std::abs(away - range) >= reach) return false;
  if (occluders.empty()) return arc.spans(center);
  const double width = reach < away ? std::asin(reach / away) : std::numbers::pi;
  const Vec2 turn = direction(width / kChords);
  Vec2 ray = rotated(unit(center), direction(-width));
  for (int i = 0; i < 2 * kChords; ++i, ray = rotated(ray, turn)) {
    const Segment chord{ray * range, rotated(ray, turn) * range};
    const Interval part = arc.within(chord.from, chord.to, kInfinity);
    if (part.empty()) continue;
    const Segment piece{lerp(chord.from, chord.to, part.from), lerp(chord.from, chord.to, part.to)};
    if (shows(piece, center, reach, occluders)) return true;
  }
  return false;
}

}  // namespace

std::span<const Segment> BodyView::occluders_on(const Segment& move) const {
  thread_local std::vector<Segment> near;
  disc_.occluders->gather(move, reach_, near);
  std::erase_if(near, [&](const Segment& occluder) {
    return squared_gap(occluder, move, squared(reach_)) >= squared(reach_);
  });
  for (Segment& occluder : near)
    occluder = {occluder.from - view_.eye(), occluder.to - view_.eye()};
  return near;
}

bool BodyView::reaches_in(Vec2 center, std::span<const Segment> occluders) const {
  const auto by_edge = [&](const OpenEdge& edge) {
    // An edge's ends may lie on walls, and rounding must not let them show through.
    const double trim = occluders.empty() ? 0 : view_.step();
    return edge.may_be_near(center, center, reach_) && edge.length >= 2 * trim &&
           shows({edge.from + edge.along * trim, edge.to() - edge.along * trim}, center, reach_,
                 occluders);
  };
  const auto by_arc = [&](const OpenArc& arc) {
    return shows(arc, view_.observer().range, center, reach_, occluders);
  };
  return std::ranges::any_of(edges_, by_edge) || std::ranges::any_of(arcs_, by_arc);
}

double BodyView::visibility(Vec2 center) const {
  if (!box().contains(center) || !view_.cone().may_meet(center, disc_.radius)) return 0;
  const Vec2 ray = center - view_.eye();
  const bool seen =
      view_.sees(center) ||
      (reach_ > 0 && reaches_in(ray, {}) &&
       (disc_.occluders == nullptr || reaches_in(ray, occluders_on({center, center}))));
  return seen ? visibility_at(view_.observer(), length(ray), disc_.radius) : 0;
}

double BodyView::gap(Vec2 center) const {
  double least = kInfinity;
  visit_border_near(center, kInfinity,
                    [&](Vec2 point) { least = std::min(least, squared(point - center)); });
  return std::sqrt(least) - reach_;
}

void BodyView::add_overlaps(const Segment& move, std::vector<Interval>& overlaps) const {
  const Vec2 a = move.from - view_.eye();
  const Vec2 b = move.to - view_.eye();
  const auto add = [&](Interval interval) {
    if (!interval.empty()) overlaps.push_back(interval);
  };
  for (const OpenEdge& edge : edges_) {
    if (edge.may_be_near(a, b, reach_)) add(edge.within(a, b, reach_));
  }
  const double range = view_.observer().range;
  if (std::max(squared(a), squared(b)) > squared(range)) {
    for (const OpenArc& arc : arcs_) add(arc.within(a, b, range + reach_));
  }
}

void BodyView::find_seen(const Segment& move, std::vector<Interval>& seen) const {
  view_.find_seen(move, seen);
  if (reach_ <= 0 || (!seen.empty() && seen[0].from == 0 && seen[0].to == 1)) return;
  if (disc_.occluders == nullptr) {
    add_overlaps(move, seen);
  } else {
    thread_local std::vector<Interval> overlaps;
    overlaps.clear();
    add_overlaps(move, overlaps);
    unite(overlaps);
    for (const Interval interval : overlaps) add_unparted(move, interval, seen);
  }
  unite(seen);
}

// Between two overlaps the centre stays on one side of the border, so one sample is enough.
void BodyView::find_seen_unparted(const Segment& move, std::vector<Interval>& seen) const {
  if (reach_ <= 0) return view_.find_seen(move, seen);
  seen.clear();
  add_overlaps(move, seen);
  unite(seen);
  const std::size_t overlaps = seen.size();
  double from = 0;
  for (std::size_t i = 0; i <= overlaps; ++i) {
    const double to = i < overlaps ? seen[i].from : 1;
    if (from < to && view_.sees(lerp(move.from, move.to, (from + to) / 2)))
      seen.push_back({from, to});
    if (i < overlaps) from = seen[i].to;
  }
  if (seen.size() > overlaps) unite(seen);
}

// A glimpse between two even samples begins or ends as the disc meets an edge, or as the centre
// lines up with two ends of edges or occluders.
std::vector<double> BodyView::turning_points(const Segment& move,
                                             std::span<const Segment> occluders) const {
  const Segment path{move.from - view_.eye(), move.to - view_.eye()};
  std::vector<double> fractions;
  std::vector<Vec2> ends;
  for (const OpenEdge& edge : edges_) {
    const Interval overlap = edge.may_be_near(path.from, path.to, reach_)
                                 ? edge.within(path.from, path.to, reach_)
                                 : Interval{1, 0};
    if (overlap.empty()) continue;
    fractions.insert(fractions.end(), {overlap.from, overlap.to});
    ends.insert(ends.end(), {edge.from, edge.to()});
  }
  add_alignments({path, reach_, occluders, ends, view_.step()}, fractions);
  return fractions;
}

// Where an occluder is within the disc, samples find the changes and bisection places them.
void BodyView::add_unparted(const Segment& move, Interval interval,
                            std::vector<Interval>& seen) const {
  constexpr double kMostSamples = 1024;
  constexpr double kFinestPitch = 1.0 / 16;  // In radii.
  const auto at = [&](double fraction) { return lerp(move.from, move.to, fraction); };
  const std::span<const Segment> occluders = occluders_on({at(interval.from), at(interval.to)});
  if (occluders.empty()) return seen.push_back(interval);

  const auto is_seen = [&](double fraction) {
    return view_.sees(at(fraction)) || reaches_in(at(fraction) - view_.eye(), occluders);
  };
  const double radii = distance(move.from, move.to) / disc_.radius;
  const double span = interval.to - interval.from;
  const double pitch = std::max(2 * disc_.precision, kFinestPitch);
  const int samples = static_cast<int>(std::min(span * radii / pitch, kMostSamples)) + 1;
  // The first and last samples lie just inside, since the disc only touches the view at the ends.
  const double inset = std::min(disc_.precision / radii, span / 4);
  double before = interval.from + inset;
  bool was_seen = is_seen(before);
  if (was_seen) seen.push_back(interval);
  thread_local std::vector<double> fractions;
  fractions.clear();
  for (int i = 1; i <= samples; ++i) fractions.push_back(before + (span - 2 * inset) * i / samples);
  if (pitch == kFinestPitch) {
    const double aside = kFinestPitch / 256 / radii;
    for (const double turn : turning_points(move, occluders)) {
      for (const double beside : {turn - aside, turn + aside}) {
        if (beside > before && beside < interval.to - inset) fractions.push_back(beside);
      }
    }
    std::ranges::sort(fractions);
  }
  for (const double next : fractions) {
    if (is_seen(next) != was_seen) {
      const double change = bisect(before, next, disc_.precision / radii,
                                   [&](double fraction) { return is_seen(fraction) == was_seen; });
      was_seen = !was_seen;
      if (was_seen) {
        seen.push_back({change, interval.to});
      } else {
        seen.back().to = change;
      }
    }
    before = next;
  }
}

double BodyView::exposure(const Segment& move, Interval interval) const {
  return exposure_along(view_.observer(), {move.from - view_.eye(), move.to - view_.eye()},
                        interval, disc_.radius);
}

}  // namespace skulk
