#include "client/sdk/waits.hpp"

#include <algorithm>

namespace skulk::sdk {

std::vector<Wait> waits_of(const v1::Path& path) {
  std::vector<Wait> waits;
  const int count = std::min(path.points_size(), path.times_size());
  for (int first = 0, end = 0; first < count; first = end) {
    const v1::Point& place = path.points(first);
    const auto is_there = [&](int i) {
      return path.points(i).x() == place.x() && path.points(i).y() == place.y();
    };
    for (end = first + 1; end < count && is_there(end);) ++end;
    Wait wait{first, path.times(first), path.times(end - 1)};
    if (wait.seconds() <= 0) continue;
    wait.seen = std::any_of(path.sightings().begin(), path.sightings().end(), [&](const auto& one) {
      return one.from_time() < wait.to_time && one.to_time() > wait.from_time;
    });
    waits.push_back(wait);
  }
  return waits;
}

}  // namespace skulk::sdk
