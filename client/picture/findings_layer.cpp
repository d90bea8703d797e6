#include "client/picture/findings_layer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "client/picture/samples.hpp"

namespace skulk::picture {
namespace {

constexpr std::uint32_t kBlindBlue = 0xA9C8E8;

struct IncidentLook {
  Incident::Kind kind;
  bool baseline;
  const char* name;

  [[nodiscard]] bool fits(const Incident& incident) const {
    return incident.kind == kind && incident.baseline == baseline;
  }

  void operator()(Canvas& canvas, Spot spot) const {
    const double reach = baseline ? 3.5 : 5.5;
    const Pen pen = baseline ? Pen{faded(kSlate, 0.7), 1.2} : Pen{{kSeenRed.rgb, 0.85}, 2.2};
    if (kind == Incident::Kind::kDetected) {
      const Line ring = circle(spot, reach);
      return canvas.outline({&ring, 1}, pen);
    }
    const std::vector<Line> cross = cross_at(spot, reach);
    if (!baseline) canvas.stroke(cross, {kHalo, pen.width + 2});
    canvas.stroke(cross, pen);
  }
};

/// From the bottom layer up.
constexpr std::array<IncidentLook, 4> kIncidentLooks{
    {{Incident::Kind::kDetected, true, "detected on the shortest path"},
     {Incident::Kind::kCaught, true, "caught on the shortest path"},
     {Incident::Kind::kDetected, false, "first detected"},
     {Incident::Kind::kCaught, false, "caught"}}};

}  // namespace

void FindingsLayer::blind_spots(Canvas& canvas) const {
  if (findings_.ever_seen.empty()) return;
  std::vector<std::uint32_t> pixels;
  pixels.reserve(findings_.ever_seen.size());
  for (const bool seen : findings_.ever_seen) pixels.push_back(seen ? 0 : 0xFF000000 | kBlindBlue);
  const v1::MapGrid& grid = findings_.grid;
  canvas.image(pixels, grid.columns(), frame_.spot(grid.origin()), frame_.far_corner(grid));
}

void FindingsLayer::incidents(Canvas& canvas) const {
  for (const IncidentLook& look : kIncidentLooks) {
    for (const Incident& incident : findings_.incidents) {
      if (look.fits(incident)) look(canvas, frame_.spot(incident.place));
    }
  }
}

void FindingsLayer::explain(Legend& legend) const {
  if (!findings_.ever_seen.empty()) {
    legend.add("never seen", [](Canvas& canvas, Spot low, Spot high) {
      const Line box = rectangle(low, high);
      canvas.fill({&box, 1}, {kBlindBlue});
    });
  }
  for (const IncidentLook& look : kIncidentLooks) {
    const auto count = std::ranges::count_if(
        findings_.incidents, [&](const Incident& incident) { return look.fits(incident); });
    if (count > 0) legend.add(fmt::format("{} ({})", look.name, count), point_sample(look), 16);
  }
}

}  // namespace skulk::picture
