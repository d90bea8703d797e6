#include "client/picture/crowd_marks.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <vector>

namespace skulk::picture {
namespace {

/// A shape given along and across `axis`, whose length is its unit.
Line turned(Spot origin, Spot axis, std::initializer_list<Spot> shape) {
  Line line;
  for (const auto [along, across] : shape) {
    line.push_back(
        {origin.x + along * axis.x - across * axis.y, origin.y + along * axis.y + across * axis.x});
  }
  return line;
}

}  // namespace

void mark_agent(Canvas& canvas, Spot centre, double radius, std::optional<Spot> facing,
                v1::Layer layer, Colour colour) {
  const double r = std::clamp(radius, 2.0, 1e4);
  const double rim = std::min(0.3 * r, 1.0);
  const Spot ahead = facing.value_or(Spot{1, 0});
  const auto dart = [&](double reach, Colour fill) {
    const Line shape = turned(centre, {ahead.x * reach, ahead.y * reach},
                              {{1, 0}, {-0.68, 0.73}, {-0.3, 0}, {-0.68, -0.73}});
    canvas.fill({&shape, 1}, fill);
  };
  if (layer == v1::LAYER_AIR) {
    const Line ring = circle(centre, r);
    canvas.disc(centre, r, kHalo);
    canvas.outline({&ring, 1}, {{colour.rgb, 0.6}, 0.7 * rim});
    dart(r, colour);
    return;
  }
  canvas.disc(centre, r + rim, kHalo);
  canvas.disc(centre, r, colour);
  const bool huge = layer == v1::LAYER_HUGE;
  if (huge) {
    canvas.disc(centre, 0.84 * r, kWhite);
    canvas.disc(centre, 0.7 * r, colour);
  }
  if (!facing) return;
  const double reach = huge ? 0.66 * r : 0.92 * r;
  const Line nose =
      turned(centre, {ahead.x * reach, ahead.y * reach}, {{1, 0}, {0.1, 0.45}, {0.1, -0.45}});
  canvas.fill({&nose, 1}, kWhite);
}

void mark_body(Canvas& canvas, const Line& outline, Colour colour) {
  canvas.fill({&outline, 1}, kWhite);
  canvas.fill({&outline, 1}, {colour.rgb, 0.3});
  canvas.outline({&outline, 1}, {colour, 2});
}

void mark_body_track(Canvas& canvas, const Line& line, Colour colour) {
  canvas.stroke({&line, 1}, {colour, 2.2, 0, 5.5});
}

void mark_attack_ring(Canvas& canvas, const Line& ring, Colour colour) {
  canvas.outline({&ring, 1}, {colour, 1.2, 6, 5});
}

void mark_agent_goal(Canvas& canvas, Spot spot, Colour colour) {
  const Line diamond = turned(spot, {5, 0}, {{1, 0}, {0, 1}, {-1, 0}, {0, -1}});
  canvas.fill({&diamond, 1}, kHalo);
  canvas.outline({&diamond, 1}, {colour, 1.4});
}

void mark_flow(Canvas& canvas, Spot middle, Spot span) {
  const std::vector<Line> arrow{turned(middle, span, {{-0.5, 0}, {0.5, 0}}),
                                turned(middle, span, {{0.2, 0.18}, {0.5, 0}, {0.2, -0.18}})};
  canvas.stroke(arrow, {kFlowPurple, 1});
}

}  // namespace skulk::picture
