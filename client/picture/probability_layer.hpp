#pragma once

#include "client/picture/frame.hpp"
#include "client/picture/legend.hpp"
#include "client/picture/picture_options.hpp"
#include "skulk/v1/team.pb.h"

namespace skulk::picture {

/// Draws where a team thinks that its enemies are. A map without cells draws nothing.
class ProbabilityLayer {
 public:
  /// It keeps references to both.
  ProbabilityLayer(const Frame& frame, const v1::GetProbabilityMapResponse& map);

  void explain(Legend& legend, const Options& options) const;
  void cells(Canvas& canvas) const;

 private:
  const Frame& frame_;
  const v1::GetProbabilityMapResponse& map_;
  double peak_ = 0;
};

}  // namespace skulk::picture
