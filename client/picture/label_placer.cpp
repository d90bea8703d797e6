#include "client/picture/label_placer.hpp"

#include <algorithm>

#include "client/draw/geometry.hpp"

namespace skulk::picture {
namespace {

// Points.
constexpr double kHalfTextHeight = 8;
constexpr double kLabelGap = 11;
constexpr double kAvoidedReach = 3;

Polyline named_line(const draw::Label& label) {
  return label.outline.empty() ? Polyline{label.place} : label.outline;
}

}  // namespace

void LabelPlacer::avoid(const Polyline& line) {
  constexpr double kMostSteps = 500;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Vec2 from = camera_.to_window(line[i]);
    const Vec2 to = camera_.to_window(line[std::min(i + 1, line.size() - 1)]);
    const double steps = std::clamp(distance(from, to) / (2 * kAvoidedReach), 1.0, kMostSteps);
    for (int step = 0; step < steps; ++step) {
      const Vec2 point = lerp(from, to, step / steps);
      avoided_.push_back(Box{point, point}.grown(kAvoidedReach));
    }
  }
}

void LabelPlacer::write(std::span<const draw::Label> labels) {
  for (const draw::Label& label : labels) {
    if (!label.inside) avoid(named_line(label));
  }
  for (const draw::Label& label : labels) {
    if (label.text.empty()) continue;
    const Vec2 half_size{renderer_.text_width(label.text) / 2, kHalfTextHeight};
    const Box best = std::ranges::min(candidates(label, half_size), {},
                                      [&](const Box& box) { return cost_of(box); });
    written_.push_back(best);
    renderer_.text({best.min.x, best.min.y + kHalfTextHeight}, label.text, label.colour);
  }
}

std::vector<Box> LabelPlacer::candidates(const draw::Label& label, Vec2 half_size) const {
  const double aside = kLabelGap + half_size.x;
  const double over = kLabelGap + half_size.y;
  const double aslant = over - 5;
  const Polyline beside{{aside, -aslant}, {-aside, -aslant}, {aside, 0},      {-aside, 0},
                        {0, -over},       {0, over},         {aside, aslant}, {-aside, aslant}};
  std::vector<Box> boxes;
  for (const Vec2 anchor : label.inside ? label.outline : draw::points_along(named_line(label))) {
    for (const Vec2 offset : label.inside ? Polyline(1) : beside) {
      boxes.push_back(Box{-half_size, half_size}.moved_by(camera_.to_window(anchor) + offset));
    }
  }
  return boxes;
}

double LabelPlacer::cost_of(const Box& box) const {
  const auto covered = [&](const std::vector<Box>& boxes) {
    return std::ranges::count_if(boxes, [&](const Box& other) { return box.meets(other); });
  };
  const bool inside = room_.contains(box.min) && room_.contains(box.max);
  return (inside ? 0 : 1e6) + 1e3 * covered(written_) + covered(avoided_);
}

}  // namespace skulk::picture
