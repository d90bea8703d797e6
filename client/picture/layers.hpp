#pragma once

#include "client/picture/canvas.hpp"
#include "client/picture/frame.hpp"
#include "client/picture/subject.hpp"

namespace skulk::picture {

/// Draws the service's answers where they lie in the level.
class Layers {
 public:
  Layers(Canvas& canvas, const Frame& frame, const Subject& subject)
      : canvas_(canvas), frame_(frame), subject_(subject) {}

  void visibility();
  void zones();
  void cones();
  void graph();
  void axis();
  void obstacles();
  void patrols();
  void links();
  void paths();
  void link_ends();  ///< Again, over the paths.
  void doors();
  void path_ends();
  void observers();

 private:
  Canvas& canvas_;
  const Frame& frame_;
  const Subject& subject_;
};

}  // namespace skulk::picture
