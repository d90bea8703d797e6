#include "server/api/convert/placements.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/engine/core/error.hpp"

namespace skulk::service {
namespace {

void check_length(int length, int handles, int each, std::string_view field) {
  if (length == handles * each) return;
  throw InvalidInput(field, fmt::format("must have {} numbers, {} for each handle, has {}",
                                        handles * each, each, length));
}

}  // namespace

std::vector<Placement> from_proto(const v1::Placements& message) {
  const int count = message.handles_size();
  const auto& velocities = message.velocities();
  const auto& headings = message.headings_degrees();
  check_length(message.positions_size(), count, 2, "positions");
  if (!velocities.empty()) check_length(velocities.size(), count, 2, "velocities");
  if (!headings.empty()) check_length(headings.size(), count, 1, "headings_degrees");

  std::vector<Placement> placements(count);
  for (int i = 0; i < count; ++i) {
    Placement& placement = placements[i];
    placement.handle = message.handles(i);
    placement.position = {message.positions(2 * i), message.positions(2 * i + 1)};
    if (!velocities.empty()) placement.velocity = Vec2{velocities[2 * i], velocities[2 * i + 1]};
    if (!headings.empty()) placement.heading_degrees = headings[i];
  }
  return placements;
}

void write(const std::vector<Placement>& placements, v1::Placements* out) {
  for (const Placement& placement : placements) {
    out->add_handles(placement.handle);
    out->add_positions(placement.position.x);
    out->add_positions(placement.position.y);
    if (placement.velocity) {
      out->add_velocities(static_cast<float>(placement.velocity->x));
      out->add_velocities(static_cast<float>(placement.velocity->y));
    }
    if (placement.heading_degrees) {
      out->add_headings_degrees(static_cast<float>(*placement.heading_degrees));
    }
  }
}

Fault as_packed(const Fault& fault) {
  constexpr std::string_view kList = "place[";
  const std::string& path = fault.field;
  if (!path.starts_with(kList)) return fault;
  const std::size_t index = std::stoul(path.substr(kList.size()));
  const auto element = [&](std::string_view array, std::size_t at) {
    return Fault{fmt::format("place.{}[{}]", array, at), fault.reason};
  };
  const auto is_of = [&](std::string_view part) { return path.find(part) != std::string::npos; };
  const std::size_t coordinate = 2 * index + (path.ends_with(".y") ? 1 : 0);
  if (is_of(".position")) return element("positions", coordinate);
  if (is_of(".velocity")) return element("velocities", coordinate);
  return element(is_of(".heading") ? "headings_degrees" : "handles", index);
}

}  // namespace skulk::service
