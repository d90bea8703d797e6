#include "client/picture/feature_marks.hpp"

namespace skulk::picture {
namespace {

void mark_padlock(Canvas& canvas, Spot spot) {
  const auto [x, y] = spot;
  const Line body = rectangle({x - 4, y - 1}, {x + 4, y + 4.5});
  const Line shackle{{x - 2.4, y - 1}, {x - 2.4, y - 3.6}, {x - 1, y - 5},
                     {x + 1, y - 5},   {x + 2.4, y - 3.6}, {x + 2.4, y - 1}};
  canvas.disc(spot, 9, kWhite);
  canvas.disc(spot, 8, kDoorPurple);
  canvas.fill({&body, 1}, kWhite);
  canvas.stroke({&shackle, 1}, {kWhite, 1.3});
}

void mark_arrowhead(Canvas& canvas, Spot from, Spot to) {
  const double length = distance(from, to);
  if (length == 0) return;
  const Spot back{(from.x - to.x) / length, (from.y - to.y) / length};
  const auto barb = [&](double side) -> Spot {
    return {to.x + 11 * back.x - side * back.y, to.y + 11 * back.y + side * back.x};
  };
  const Line head{to, barb(5.5), barb(-5.5)};
  canvas.outline({&head, 1}, {kWhite, 2});
  canvas.fill({&head, 1}, kLinkTeal);
}

}  // namespace

std::vector<ZoneLook> looks_of(const v1::Zone& zone) {
  std::vector<ZoneLook> looks;
  if (zone.has_visibility_factor() && zone.visibility_factor() != 1) {
    looks.push_back(zone.visibility_factor() < 1 ? ZoneLook::kDark : ZoneLook::kLit);
  }
  if (zone.cost_factor() > 1) looks.push_back(ZoneLook::kSlow);
  if (looks.empty()) looks.push_back(ZoneLook::kPlain);
  return looks;
}

void mark_zone(Canvas& canvas, std::span<const Line> rings, ZoneLook look) {
  switch (look) {
    case ZoneLook::kSlow:
      canvas.fill(rings, kSlowZone);
      canvas.hatch(rings, {kSlowEdge, 1.1, 3, 7}, 11);
      break;
    case ZoneLook::kDark:
      canvas.fill(rings, kDarkZone);
      break;
    case ZoneLook::kLit:
      canvas.fill(rings, kLitZone);
      canvas.outline(rings, {kLitEdge, 1.4});
      break;
    case ZoneLook::kPlain:
      canvas.outline(rings, {kZoneGrey, 1.6, 0, 4.5});
      break;
  }
}

void mark_door(Canvas& canvas, Spot from, Spot to, v1::DoorState state) {
  const Line leaf{from, to};
  const bool open = state != v1::DOOR_STATE_SHUT && state != v1::DOOR_STATE_LOCKED;
  canvas.stroke({&leaf, 1}, open ? Pen{kDoorPurple, 1.4, 2, 4} : Pen{kDoorPurple, 5});
  for (const Spot post : leaf) {
    canvas.disc(post, 4.4, kWhite);
    canvas.disc(post, 3.4, kDoorPurple);
  }
  if (state == v1::DOOR_STATE_LOCKED) mark_padlock(canvas, between(from, to, 0.5));
}

void mark_link(Canvas& canvas, Spot from, Spot to, bool one_way) {
  const Line way{from, to};
  canvas.stroke({&way, 1}, {kHalo, 3.6});
  canvas.stroke({&way, 1}, {kLinkTeal, 1.8, 4, 4.5});
  mark_link_ends(canvas, from, to, one_way);
}

void mark_link_ends(Canvas& canvas, Spot from, Spot to, bool one_way) {
  const auto mouth = [&](Spot spot) {
    const Line square = rectangle({spot.x - 4, spot.y - 4}, {spot.x + 4, spot.y + 4});
    canvas.fill({&square, 1}, kWhite);
    canvas.outline({&square, 1}, {kLinkTeal, 2.2});
  };
  mouth(from);
  if (one_way) return mark_arrowhead(canvas, from, to);
  mouth(to);
}

}  // namespace skulk::picture
