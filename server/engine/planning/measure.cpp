#include "server/engine/planning/measure.hpp"

#include <algorithm>

namespace skulk {
namespace {

constexpr std::size_t kLegsPerBox = 8;

/// Calls `visit(view, leg, stretch)` for each stretch that is seen, until it returns false.
/// A leg is named by its first point. One view's stretches come together and in order.
template <typename Visit>
bool visit_seen(const Lighting& lighting, std::span<const Vec2> line, const Visit& visit) {
  thread_local std::vector<Box> boxes;
  thread_local std::vector<Stretch> seen;
  boxes.clear();
  for (std::size_t first = 0; first + 1 < line.size(); first += kLegsPerBox) {
    boxes.push_back(
        Box::around(line.subspan(first, std::min(kLegsPerBox + 1, line.size() - first))));
  }
  const Box whole = Box::around(line);
  for (const auto& view : lighting.views()) {
    if (!view->box().meets(whole) || view->observer().intensity == 0) continue;
    for (std::size_t group = 0; group < boxes.size(); ++group) {
      if (!view->box().meets(boxes[group])) continue;
      const std::size_t end = std::min((group + 1) * kLegsPerBox, line.size() - 1);
      for (std::size_t leg = group * kLegsPerBox; leg < end; ++leg) {
        if (!view->box().meets(Box::around(line.subspan(leg, 2)))) continue;
        view->find_seen({line[leg], line[leg + 1]}, seen);
        for (const Stretch stretch : seen) {
          if (!visit(*view, leg, stretch)) return false;
        }
      }
    }
  }
  return true;
}

}  // namespace

std::vector<Sighting> find_sightings(const Lighting& lighting, std::span<const Vec2> line) {
  thread_local std::vector<double> marks;
  marks.assign(1, 0);
  for (std::size_t i = 1; i < line.size(); ++i) {
    marks.push_back(marks.back() + distance(line[i - 1], line[i]));
  }
  std::vector<Sighting> sightings;
  const View* last_view = nullptr;
  visit_seen(lighting, line, [&](const View& view, std::size_t leg, Stretch stretch) {
    const double from = std::lerp(marks[leg], marks[leg + 1], stretch.from);
    if (&view != last_view || from - sightings.back().to_distance > 1e-9 * marks.back()) {
      sightings.push_back({.observer_id = view.observer().id, .from_distance = from});
    }
    last_view = &view;
    sightings.back().to_distance = std::lerp(marks[leg], marks[leg + 1], stretch.to);
    sightings.back().exposure += view.exposure({line[leg], line[leg + 1]}, stretch);
    return true;
  });
  std::ranges::stable_sort(sightings, {}, &Sighting::from_distance);
  return sightings;
}

bool is_seen(const Lighting& lighting, std::span<const Vec2> line) {
  return !visit_seen(lighting, line, [](const View&, std::size_t, Stretch) { return false; });
}

double least_clearance(const WallIndex& walls, std::span<const Vec2> line) {
  double least = walls.clearance(line.front(), line.front());
  for (std::size_t i = 1; i < line.size(); ++i)
    least = walls.clearance(line[i - 1], line[i], least);
  return least;
}

}  // namespace skulk
