#pragma once

#include <algorithm>
#include <span>
#include <unordered_map>
#include <vector>

#include "server/engine/core/once.hpp"
#include "server/engine/crowd/agent/agent_proxy.hpp"

namespace skulk {

/// A spatial hash of all proxies. Members of one layer and similar size share a grid, so one giant
/// does not widen every search. A grid wraps round, so its memory depends on the number of members
/// and not on how far they spread.
class Neighbours {
 public:
  /// `everyone` is in order of slot, and must not change until the next call.
  void fill(std::span<const AgentProxy> everyone);

  [[nodiscard]] const AgentProxy& operator[](std::size_t slot) const { return everyone_[slot]; }

  /// All proxies, in an order that keeps neighbours together.
  [[nodiscard]] std::span<const AgentProxy> by_place() const { return sorted_; }

  /// Adds to `found` the agents that `self` can collide with and that are less than `gap` away,
  /// edge to edge. In a pile of hundreds, adds only some and returns false.
  bool find_agents(const AgentProxy& self, double gap, std::vector<Neighbour>& found) const;
  /// Like find_agents(), for the bodies that could come within `gap` in `seconds`.
  void find_bodies(const AgentProxy& self, double gap, double seconds,
                   std::vector<Neighbour>& found) const;

  /// Calls `visit(proxy)` for each agent and body whose centre is within `range`.
  template <typename Visit>
  void visit_within(Vec2 point, double range, const Visit& visit) const {
    for (const Group& group : groups_) {
      visit_rows(group, point, range, [&](std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t i = first; i < end; ++i) {
          if (squared(positions_[i] - point) <= squared(range)) visit(sorted_[i]);
        }
      });
    }
  }

  /// Like visit_within(), but looks at about `most` members at most, evenly spread. Calls
  /// `visit(proxy, count)`, where the proxy stands for `count` members. `offset` picks the sample.
  template <typename Visit>
  void sample_within(Vec2 point, double range, std::size_t most, std::uint32_t offset,
                     const Visit& visit) const {
    for (const Group& group : groups_) {
      std::size_t candidates = 0;
      if (group.count > most) {
        visit_rows(group, point, range,
                   [&](std::uint32_t first, std::uint32_t end) { candidates += end - first; });
      }
      const auto stride = static_cast<std::uint32_t>(candidates / most + 1);
      std::uint32_t skip = offset % stride;
      visit_rows(group, point, range, [&](std::uint32_t first, std::uint32_t end) {
        std::uint32_t i = first + skip;
        for (; i < end; i += stride) {
          if (squared(positions_[i] - point) <= squared(range)) visit(sorted_[i], stride);
        }
        skip = i - end;
      });
    }
  }

  [[nodiscard]] double largest_radius() const {
    return groups_.empty() ? 0
                           : std::ranges::max(groups_, {}, &Group::largest_radius).largest_radius;
  }

  using Teams = std::unordered_map<Team, std::vector<std::uint32_t>>;
  /// The slots of each team's agents and bodies.
  [[nodiscard]] const Teams& teams() const;
  [[nodiscard]] std::span<const std::uint32_t> members_of(Team team) const;

 private:
  struct Group {
    int kind = 0;
    Layer layer = Layer::kGround;
    bool bodies = false;
    std::uint32_t count = 0;
    double largest_radius = 0;
    double top_speed = 0;
    double cells_per_unit = 0;
    int side_bits = 0;  ///< The grid is 2^side_bits cells wide.
    std::uint32_t first_cell = 0;

    /// The column or row of a coordinate, before wrapping.
    [[nodiscard]] std::int64_t line_of(double coordinate) const {
      constexpr double kOffset = 1e15;  // Casting a positive number rounds it down.
      return static_cast<std::int64_t>(
          std::clamp(coordinate * cells_per_unit + kOffset, 0.0, 2 * kOffset));
    }
  };

  void form_groups();
  bool find(const Group& group, const AgentProxy& self, double gap,
            std::vector<Neighbour>& found) const;

  /// Calls `visit(first, end)` for disjoint runs of `sorted_` that cover everyone within `range`.
  template <typename Visit>
  void visit_rows(const Group& group, Vec2 point, double range, const Visit& visit) const {
    const std::int64_t last = (std::int64_t{1} << group.side_bits) - 1;
    const std::int64_t left = group.line_of(point.x - range);
    const std::int64_t first = left & last;
    const std::int64_t end = first + std::min(group.line_of(point.x + range) - left, last) + 1;
    const std::int64_t bottom = group.line_of(point.y - range);
    const std::int64_t top = std::min(group.line_of(point.y + range), bottom + last);
    for (std::int64_t row = bottom; row <= top; ++row) {
      const std::uint32_t* starts = &starts_[group.first_cell + ((row & last) << group.side_bits)];
      visit(starts[first], starts[std::min(end, last + 1)]);
      if (end > last + 1) visit(starts[0], starts[end - last - 1]);
    }
  }

  std::span<const AgentProxy> everyone_;
  std::vector<Group> groups_;
  /// For each slot: first its group, then its cell, and finally its index in `sorted_`.
  std::vector<std::uint32_t> keys_;
  std::vector<std::uint32_t> starts_;  ///< Each cell's first index in `sorted_` and `positions_`.
  std::vector<AgentProxy> sorted_;
  std::vector<Vec2> positions_;
  std::optional<Once<Teams>> teams_;
};

}  // namespace skulk
