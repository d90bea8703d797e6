#include "server/engine/corridor/connectivity.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace skulk {
namespace {

/// For each vertex, a widest place that some way leads to which never narrows.
std::vector<VertexId> find_peaks(const MedialAxis& axis) {
  std::vector<VertexId> wider(axis.vertices().size());
  std::iota(wider.begin(), wider.end(), 0);
  for (EdgeId edge = 0; edge < axis.edges().size(); edge += 2) {
    // Ties go to the higher id, so that no way leads round in a circle.
    const VertexId first = std::min(axis.from(edge), axis.to(edge));
    const VertexId last = std::max(axis.from(edge), axis.to(edge));
    const bool widens = axis.vertices()[first].clearance <= axis.vertices()[last].clearance;
    wider[widens ? first : last] = widens ? last : first;
  }
  for (VertexId vertex = 0; vertex < wider.size(); ++vertex) {
    VertexId peak = wider[vertex];
    while (wider[peak] != peak) peak = wider[peak];
    for (VertexId on = vertex; on != peak;) on = std::exchange(wider[on], peak);
  }
  return wider;
}

}  // namespace

Connectivity::Connectivity(const MedialAxis& axis) : links_(axis.vertices().size()) {
  const std::vector<VertexId> peaks = find_peaks(axis);
  for (VertexId vertex = 0; vertex < peaks.size(); ++vertex) {
    if (peaks[vertex] != vertex)
      links_[vertex] = {peaks[vertex], axis.vertices()[vertex].clearance};
  }

  std::vector<std::pair<double, EdgeId>> widest_first;
  for (EdgeId edge = 0; edge < axis.edges().size(); edge += 2) {
    if (peaks[axis.from(edge)] == peaks[axis.to(edge)]) continue;
    widest_first.emplace_back(axis.least_clearance(edge), edge);
  }
  std::ranges::sort(widest_first, std::greater{});

  std::vector<std::uint32_t> sizes(links_.size(), 1);
  for (const auto& [clearance, edge] : widest_first) {
    VertexId smaller = room(axis.from(edge), 0);
    VertexId larger = room(axis.to(edge), 0);
    if (smaller == larger) continue;
    if (sizes[smaller] > sizes[larger]) std::swap(smaller, larger);
    links_[smaller] = {larger, clearance};
    sizes[larger] += sizes[smaller];
  }
}

VertexId Connectivity::room(VertexId vertex, double clearance) const {
  while (links_[vertex].clearance >= clearance) vertex = links_[vertex].parent;
  return vertex;
}

}  // namespace skulk
