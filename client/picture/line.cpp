#include "client/picture/line.hpp"

#include <algorithm>
#include <numbers>

namespace skulk::picture {

Line rectangle(Spot corner, Spot opposite) {
  return {corner, {opposite.x, corner.y}, opposite, {corner.x, opposite.y}};
}

Line circle(Spot centre, double radius) {
  constexpr int kSides = 96;
  Line ring;
  for (int i = 0; i < kSides; ++i) {
    const double angle = 2 * std::numbers::pi * i / kSides;
    ring.push_back({centre.x + radius * std::cos(angle), centre.y + radius * std::sin(angle)});
  }
  return ring;
}

std::vector<Line> cross_at(Spot spot, double reach) {
  const Line box = rectangle({spot.x - reach, spot.y - reach}, {spot.x + reach, spot.y + reach});
  return {{box[0], box[2]}, {box[1], box[3]}};
}

Line part_of(const Line& line, double from, double to) {
  Line part;
  double walked = 0;
  for (std::size_t i = 1; i < line.size() && walked <= to; ++i) {
    const double length = distance(line[i - 1], line[i]);
    const auto at = [&](double along) {
      return between(line[i - 1], line[i], std::clamp((along - walked) / length, 0.0, 1.0));
    };
    if (length > 0 && walked + length >= from) {
      if (part.empty()) part.push_back(at(from));
      part.push_back(at(to));
    }
    walked += length;
  }
  return part;
}

Line spots_along(const Line& line) {
  double length = 0;
  for (std::size_t i = 1; i < line.size(); ++i) length += distance(line[i - 1], line[i]);
  if (length == 0) return line;
  Line spots;
  for (const double share : {0.5, 0.4, 0.6, 0.3, 0.7}) {
    spots.push_back(part_of(line, share * length, length).front());
  }
  return spots;
}

}  // namespace skulk::picture
