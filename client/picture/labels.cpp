#include "client/picture/labels.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "client/picture/marks.hpp"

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

void Labels::write(std::span<const Spot> anchors, const std::string& text, Colour colour) {
  if (text.empty()) return;
  const double width = canvas_.text_width(text);
  constexpr double kOver = kAside + kHalfLine;
  Box best;
  double least_harm = std::numeric_limits<double>::infinity();
  for (const Spot anchor : anchors) {
    for (const Spot offset : Line{{kAside, -kOver + 5},
                                  {-kAside - width, -kOver + 5},
                                  {kAside, 0},
                                  {-kAside - width, 0},
                                  {-width / 2, -kOver},
                                  {-width / 2, kOver},
                                  {kAside, kOver - 5},
                                  {-kAside - width, kOver - 5}}) {
      const Spot left{anchor.x + offset.x, anchor.y + offset.y};
      const Box box{{left.x, left.y - kHalfLine}, {left.x + width, left.y + kHalfLine}};
      if (const double harm = harm_of(box); harm < least_harm) {
        least_harm = harm;
        best = box;
      }
    }
  }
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
