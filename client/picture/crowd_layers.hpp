#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/picture/frame.hpp"
#include "client/picture/legend.hpp"
#include "client/picture/trails.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::picture {

/// Draws a crowd where it lies in the level. An empty one draws nothing.
class CrowdLayers {
 public:
  /// It keeps references to all three.
  CrowdLayers(const Frame& frame, const v1::GetCrowdResponse& crowd, const Trails& trails);

  void explain(Legend& legend) const;

  void trails(Canvas& canvas) const;
  void attack_rings(Canvas& canvas) const;
  void goals(Canvas& canvas) const;
  void members(Canvas& canvas) const;

  /// An agent or a body on the page.
  struct Figure {
    const v1::Agent* agent = nullptr;  ///< One of these two is set.
    const v1::Body* body = nullptr;
    std::string id, team;
    Colour colour;
    Spot centre;
    std::optional<Spot> facing;
    Line trail;
  };

  [[nodiscard]] const std::vector<Figure>& figures() const { return figures_; }

  /// Of its disc or its box.
  [[nodiscard]] Line outline_of(const Figure& figure) const;

 private:
  template <class Member>
  Figure& add(const Member& member, Colour colour);
  [[nodiscard]] Colour colour_of(const std::string& team);
  /// In world units, each once.
  [[nodiscard]] std::vector<double> ranges_round(const Figure& figure) const;
  [[nodiscard]] bool shows_goals() const;

  const Frame& frame_;
  const v1::GetCrowdResponse& crowd_;
  const Trails& trails_;
  std::vector<std::string> teams_;  ///< Those with a colour, in its order.
  std::vector<Figure> figures_;
};

}  // namespace skulk::picture
