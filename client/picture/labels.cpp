#include "client/picture/labels.hpp"

#include <algorithm>

namespace skulk::picture {
namespace {

// Page units.
constexpr double kHalfLine = 8;  ///< Of text.
constexpr double kAside = 11;
constexpr double kAvoidedReach = 3;

}  // namespace

void Labels::avoid(const Line& line) {
  constexpr double kMostSteps = 500;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const Spot from = line[i];
    const Spot to = line[std::min(i + 1, line.size() - 1)];
    const double steps = std::clamp(distance(from, to) / (2 * kAvoidedReach), 1.0, kMostSteps);
    for (int step = 0; step < steps; ++step) {
      const auto [x, y] = between(from, to, step / steps);
      avoided_.push_back(
          {{x - kAvoidedReach, y - kAvoidedReach}, {x + kAvoidedReach, y + kAvoidedReach}});
    }
  }
}

void Labels::write_beside(std::span<const Spot> anchors, const std::string& text, Colour colour) {
  const double aside = kAside + canvas_.text_width(text) / 2;
  constexpr double kOver = kAside + kHalfLine;
  constexpr double kAslant = kOver - 5;
  const Line offsets{{aside, -kAslant}, {-aside, -kAslant}, {aside, 0},       {-aside, 0},
                     {0, -kOver},       {0, kOver},         {aside, kAslant}, {-aside, kAslant}};
  Line middles;
  for (const Spot anchor : anchors) {
    for (const Spot offset : offsets) middles.push_back({anchor.x + offset.x, anchor.y + offset.y});
  }
  write_on(middles, text, colour);
}

void Labels::write_on(std::span<const Spot> anchors, const std::string& text, Colour colour) {
  if (text.empty() || anchors.empty()) return;
  const double half = canvas_.text_width(text) / 2;
  std::vector<Box> boxes;
  for (const auto [x, y] : anchors) {
    boxes.push_back({{x - half, y - kHalfLine}, {x + half, y + kHalfLine}});
  }
  const Box best = std::ranges::min(boxes, {}, [&](const Box& box) { return harm_of(box); });
  written_.push_back(best);
  canvas_.text({best.low.x, best.low.y + kHalfLine}, text, colour, kHalo);
}

double Labels::harm_of(const Box& box) const {
  const auto covered = [&](const std::vector<Box>& boxes) {
    return std::ranges::count_if(boxes, [&](const Box& other) { return box.meets(other); });
  };
  const bool inside = std::min(box.low.x, box.low.y) > kMargin && box.high.x < frame_.end().x &&
                      box.high.y < frame_.end().y;
  return (inside ? 0 : 1e6) + 1e3 * covered(written_) + covered(avoided_);
}

}  // namespace skulk::picture
