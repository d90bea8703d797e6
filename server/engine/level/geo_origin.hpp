#pragma once

namespace skulk {

/// The world's origin on the Earth, in WGS 84 degrees. The server only stores it for the client.
struct GeoOrigin {
  double longitude = 0;
  double latitude = 0;
};

}  // namespace skulk
