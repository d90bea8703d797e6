#pragma once

#include <array>
#include <cstdint>

/// The colours of pictures and of the viewer. Sight is orange and paths are blue, which every
/// common kind of colour vision tells apart.
namespace skulk::draw {

struct Colour {
  std::uint32_t rgb = 0;  ///< 0xRRGGBB.
  double alpha = 1;
};

constexpr Colour faded(Colour colour, double alpha) { return {colour.rgb, alpha}; }

inline constexpr Colour kClear{0, 0};
inline constexpr Colour kWhite{0xFFFFFF};
inline constexpr Colour kHalo{0xFFFFFF, 0.85};
inline constexpr Colour kInk{0x1E2530};
inline constexpr Colour kSlate{0x566070};
inline constexpr Colour kFloor{0xF1F3F5};
inline constexpr Colour kOutOfBounds{0xD3D8DE};

inline constexpr Colour kWallGrey{0x39424F};
inline constexpr Colour kLowGrey{0xB9BFC8};
inline constexpr Colour kGlassBlue{0xB5E2FA};
inline constexpr Colour kGlassEdge{0x3C93C4};
inline constexpr Colour kScreenGreen{0x009E73, 0.35};
inline constexpr Colour kDeepGreen{0x00664B};
inline constexpr Colour kGraphGrey{0x5D6B7E, 0.4};

inline constexpr Colour kDoorPurple{0x7B2D9B};
inline constexpr Colour kLinkTeal{0x00727A};
inline constexpr Colour kZoneGrey{0x4A5160};
inline constexpr Colour kSlowZone{0x8A6B45, 0.2};
inline constexpr Colour kSlowEdge{0x7A5A33, 0.8};
inline constexpr Colour kDarkZone{0x2A2F7A, 0.24};
inline constexpr Colour kLitZone{0xFFF24D, 0.3};
inline constexpr Colour kLitEdge{0xB89B00};

inline constexpr Colour kFaintSight{0xFFECB4};
inline constexpr Colour kFullSight{0xF08C14};
inline constexpr Colour kConeOrange{0xC06A00, 0.7};
inline constexpr Colour kSightBrown{0x7A3B00};
inline constexpr Colour kPathBlue{0x0061B0};
inline constexpr Colour kSeenRed{0x8E0B3C};
inline constexpr Colour kFlowPurple{0x7E6BB0};
inline constexpr Colour kContourPurple{0xB3A6D1};
inline constexpr Colour kNeverSeenBlue{0xA9C8E8};
inline constexpr Colour kChancePurple{0x5E2CA5, 0.5};

/// After the palette of Okabe and Ito, without its orange and yellow: those are sight's. Any
/// further teams share the last.
inline constexpr std::array<Colour, 7> kTeamColours{
    {{0x0061B0}, {0xC8400A}, {0x009E73}, {0x111111}, {0xCC79A7}, {0x56B4E9}, {0x8A8F98}}};

/// The premultiplied 0xAARRGGBB that lies a share, from 0 to 1, of the way between two colours.
constexpr std::uint32_t pixel_between(Colour from, Colour to, double share) {
  const auto mixed = [&](double a, double b) { return a + (b - a) * share; };
  const auto rounded = [](double value) { return static_cast<std::uint32_t>(2 * value + 1) / 2; };
  const double alpha = mixed(from.alpha, to.alpha);
  std::uint32_t pixel = rounded(255 * alpha);
  for (const int shift : {16, 8, 0}) {
    pixel = pixel << 8 | rounded(alpha * mixed(from.rgb >> shift & 255, to.rgb >> shift & 255));
  }
  return pixel;
}

constexpr std::uint32_t pixel_of(Colour colour) { return pixel_between(colour, colour, 0); }

}  // namespace skulk::draw
