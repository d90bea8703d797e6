#pragma once

#include <span>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/path/search/axis_tree.hpp"

namespace skulk {

/// The places at which a body gets on and off its links. Ends 2i and 2i + 1 belong to one link. The
/// ends are nodes of a search, and their node ids follow those of the level's graph. Immutable.
class LinkEnds {
 public:
  /// A line between an end and the backbone, or between two ends in a room that has no node. These
  /// lines keep an end connected where no short straight line does.
  struct Way {
    NodeId from = 0, to = 0;
    Polyline line;
  };

  /// Throws Cancelled.
  LinkEnds(const QueryContext& context, const Body& body, std::vector<Location> places,
           const CancelCheck& cancelled);

  [[nodiscard]] std::span<const Location> places() const { return places_; }
  /// Whether no node of the level's graph lies in the end's room.
  [[nodiscard]] bool off_graph(std::uint32_t end) const { return off_graph_[end]; }
  /// Sorted by `from`.
  [[nodiscard]] std::span<const Way> ways() const { return ways_; }
  [[nodiscard]] std::span<const Way> ways_from(NodeId node) const;

  /// The nearest `most` ends within `reach` of a point. Valid until the thread's next call.
  [[nodiscard]] std::span<const std::uint32_t> near(Vec2 point, double reach,
                                                    std::size_t most) const;

  /// Both must be for the same graph and body.
  friend bool operator==(const LinkEnds& a, const LinkEnds& b);

 private:
  std::vector<Location> places_;
  std::vector<bool> off_graph_;
  std::vector<Way> ways_;
  Grid grid_;
  Buckets<std::uint32_t> cell_ends_;
};

}  // namespace skulk
