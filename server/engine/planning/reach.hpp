#pragma once

#include <vector>

#include "server/engine/planning/network.hpp"
#include "server/engine/planning/route.hpp"

namespace skulk {

/// The rooms that walls leave a body, and that it can get to from `start` by hops. It can get to no
/// other place, and without barriers to all of these.
class RoomsInReach {
 public:
  RoomsInReach(const CorridorMap& map, const Body& body, const Location& start,
               std::span<const Hop> hops);

  /// `place` is one where the body fits.
  [[nodiscard]] bool contains(const Location& place) const;

 private:
  const CorridorMap& map_;
  Body body_;
  std::vector<VertexId> rooms_;  ///< In order.
};

/// All the places that a traveller can get to. Cost: linear in the graph that it can reach, if
/// there are barriers or `box` is asked for.
class Reach {
 public:
  Reach(const Network& network, const Location& start, std::span<const Hop> hops);

  /// `place` is one where the body fits.
  [[nodiscard]] bool contains(const Location& place) const;

  /// Round all of it but for the tips of narrow corners.
  [[nodiscard]] Box box();

 private:
  void flood();
  void flood_from(const Location& place);
  [[nodiscard]] bool flooded(const Location& place) const;

  const Network& network_;
  Location start_;
  std::span<const Hop> hops_;
  RoomsInReach rooms_;
  std::vector<bool> nodes_;      ///< Empty until the flood.
  std::vector<AxisTree> stops_;  ///< Where its walks begin.
  Box box_;
};

}  // namespace skulk
