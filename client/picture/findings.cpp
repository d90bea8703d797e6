#include "client/picture/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/draw/geometry.hpp"

namespace skulk::picture {
namespace {

using namespace draw;

std::vector<Icon> incident_icons(Incident::Kind kind, bool baseline) {
  const Colour colour = baseline ? faded(kSlate, 0.7) : faded(kSeenRed, 0.85);
  const double width = baseline ? 1.2 : 2.2;
  if (kind == Incident::Kind::kDetected) {
    return {{Symbol::kDisc, baseline ? 2.9 : 4.4, kClear, colour, width}};
  }
  if (baseline) return {{Symbol::kCross, 5, kClear, colour, width}};
  return {{Symbol::kCross, 7.8, kClear, kHalo, width + 2},
          {Symbol::kCross, 7.8, kClear, colour, width}};
}

}  // namespace

void draw_blind_spots(DisplayList& list, const Findings& findings) {
  if (findings.ever_seen.empty()) return;
  std::vector<float> blind(findings.ever_seen.size());
  std::ranges::transform(findings.ever_seen, blind.begin(), std::logical_not());
  list.shade(findings.grid, blind, 1, {kNeverSeenBlue, kNeverSeenBlue});
  list.add_legend("never seen", AreaStyle{kNeverSeenBlue});
}

void draw_incidents(DisplayList& list, const Findings& findings) {
  const auto draw_all = [&](Incident::Kind kind, bool baseline, const char* name) {
    const std::vector<Icon> icons = incident_icons(kind, baseline);
    int count = 0;
    for (const Incident& incident : findings.incidents) {
      if (incident.kind != kind || incident.baseline != baseline) continue;
      list.mark(to_vec(incident.place), icons);
      ++count;
    }
    if (count > 0) list.add_legend(fmt::format("{} ({})", name, count), icons);
  };
  draw_all(Incident::Kind::kDetected, true, "detected on the shortest path");
  draw_all(Incident::Kind::kCaught, true, "caught on the shortest path");
  draw_all(Incident::Kind::kDetected, false, "first detected");
  draw_all(Incident::Kind::kCaught, false, "caught");
}

}  // namespace skulk::picture
