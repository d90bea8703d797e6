#pragma once

#include <memory>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "server/engine/core/lru_cache.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "server/engine/path/search/link_ends.hpp"

namespace skulk {

/// The off-mesh links that one kind of agent can take, with all that a search needs of them and
/// that no observer changes. Immutable, and cheap to copy.
class UsableLinks {
 public:
  /// A pair of CorridorMap::room() results.
  using Rooms = std::pair<VertexId, VertexId>;

  UsableLinks() = default;
  /// The arcs of a two-way link must be in the order that append_link_arcs() gives. Throws
  /// Cancelled.
  UsableLinks(const QueryContext& context, const Body& body, std::vector<OffMeshArc> arcs,
              const CancelCheck& cancelled);

  [[nodiscard]] bool empty() const { return !data_; }
  /// The cheapest first.
  [[nodiscard]] std::span<const OffMeshArc> arcs() const {
    return data_ ? data_->arcs : std::span<const OffMeshArc>();
  }
  /// Whether any link costs less than its length.
  [[nodiscard]] bool outruns() const { return data_ && data_->outruns; }
  /// Null if there is no link.
  [[nodiscard]] std::shared_ptr<const LinkEnds> ends() const {
    return data_ ? data_->ends : nullptr;
  }

  // The rest needs at least one link.

  /// The arc that begins at one of the LinkEnds. Null at the far end of a one-way link.
  [[nodiscard]] const OffMeshArc* arc_from(std::uint32_t end) const { return data_->leaving[end]; }
  /// Bounds of the places where the arcs begin, and of those where they end.
  [[nodiscard]] const Box& entrances() const { return data_->entrances; }
  [[nodiscard]] const Box& landings() const { return data_->landings; }
  /// Each pair of different rooms that an arc leads from and to.
  [[nodiscard]] const std::set<Rooms>& joined_rooms() const { return data_->joined_rooms; }

 private:
  struct Data {
    std::vector<OffMeshArc> arcs;
    std::vector<const OffMeshArc*> leaving;  ///< For each end.
    std::shared_ptr<const LinkEnds> ends;
    Box entrances, landings;
    std::set<Rooms> joined_rooms;
    bool outruns = false;
  };

  std::shared_ptr<const Data> data_;
};

/// The usable links of one overlay on one level, for the kinds of agent that asked last.
/// Thread-safe.
class LinkCache {
 public:
  /// Throws Cancelled.
  [[nodiscard]] UsableLinks get(const QueryContext& context, double radius,
                                const CancelCheck& cancelled) const;

 private:
  static constexpr std::size_t kEntries = 16;
  using Key = std::tuple<const Graph*, double, std::vector<std::string>, Filter>;

  LruCache<Key, UsableLinks, kEntries> entries_;
};

/// The links that an agent of this radius can take. Throws Cancelled.
[[nodiscard]] inline UsableLinks usable_links(const QueryContext& context, double radius,
                                              const CancelCheck& cancelled) {
  return context.link_cache->get(context, radius, cancelled);
}

}  // namespace skulk
