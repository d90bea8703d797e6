#pragma once

#include <span>
#include <vector>

#include "client/picture/cairo_renderer.hpp"

namespace skulk::picture {

/// Writes labels where they hide the least: off each other first, and then off marks and lines.
class LabelPlacer {
 public:
  /// Keeps the references. `room` is the box on the page in which labels should stay.
  LabelPlacer(CairoRenderer& renderer, const draw::Camera& camera, const Box& room)
      : renderer_(renderer), camera_(camera), room_(room) {}

  /// Keeps labels off a line in the world, or off a place if the line has one point.
  void avoid(const Polyline& line);

  /// Earlier labels get the better places. All keep off what the others name.
  void write(std::span<const draw::Label> labels);

 private:
  /// Where on the page a text of this size may lie, in order of preference.
  [[nodiscard]] std::vector<Box> candidates(const draw::Label& label, Vec2 half_size) const;
  [[nodiscard]] double cost_of(const Box& box) const;

  CairoRenderer& renderer_;
  const draw::Camera& camera_;
  Box room_;
  std::vector<Box> avoided_;
  std::vector<Box> written_;
};

}  // namespace skulk::picture
