#pragma once

#include "client/picture/findings.hpp"
#include "client/picture/frame.hpp"
#include "client/picture/legend.hpp"

namespace skulk::picture {

/// Draws what attempts at a level have shown. Empty findings draw nothing.
class FindingsLayer {
 public:
  /// It keeps references to both.
  FindingsLayer(const Frame& frame, const Findings& findings)
      : frame_(frame), findings_(findings) {}

  void explain(Legend& legend) const;
  /// It shades the inside of obstacles too, so those are drawn after it.
  void blind_spots(Canvas& canvas) const;
  void incidents(Canvas& canvas) const;

 private:
  const Frame& frame_;
  const Findings& findings_;
};

}  // namespace skulk::picture
