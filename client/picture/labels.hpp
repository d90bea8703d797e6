#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/picture/canvas.hpp"
#include "client/picture/frame.hpp"

namespace skulk::picture {

/// Writes names where they hide the least: off each other first, and then off marks and lines.
class Labels {
 public:
  Labels(Canvas& canvas, const Frame& frame) : canvas_(canvas), frame_(frame) {}

  /// Names should not cover this line, or this spot if it has one point.
  void avoid(const Line& line);

  /// Writes `text` next to one of `anchors`, which are in order of preference.
  void write_beside(std::span<const Spot> anchors, const std::string& text, Colour colour);

  /// Centres `text` on one of them.
  void write_on(std::span<const Spot> anchors, const std::string& text, Colour colour);

 private:
  struct Box {
    Spot low, high;

    [[nodiscard]] bool meets(const Box& other) const {
      return low.x < other.high.x && other.low.x < high.x && low.y < other.high.y &&
             other.low.y < high.y;
    }
  };

  [[nodiscard]] double harm_of(const Box& box) const;

  Canvas& canvas_;
  const Frame& frame_;
  std::vector<Box> avoided_;
  std::vector<Box> written_;
};

}  // namespace skulk::picture
