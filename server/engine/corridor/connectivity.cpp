#include "server/engine/corridor/connectivity.hpp"

#include <algorithm>
#include <functional>

namespace skulk {

Connectivity::Connectivity(const MedialAxis& axis) : links_(axis.vertices().size()) {
  std::vector<std::pair<double, EdgeId>> widest_first;
  for (EdgeId edge = 0; edge < axis.edges().size(); edge += 2) {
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
