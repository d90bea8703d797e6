#pragma once

#include <functional>
#include <string>
#include <vector>

#include "client/picture/canvas.hpp"

namespace skulk::picture {

/// The greatest of 1, 2 and 5 times a power of 10 that is at most `most`, which is above 0.
[[nodiscard]] double round_below(double most);

/// The key under a picture: rows of samples with their names.
class Legend {
 public:
  /// Draws a sample inside the box between two corners.
  using Sample = std::function<void(Canvas&, Spot, Spot)>;

  /// `width` is the room for a row, in page units.
  explicit Legend(double width) : width_(width) {}

  void add(const std::string& name, Sample sample, double sample_width = 24);

  /// A bar of a round length, for a level at `scale` page units to the world unit.
  void add_scale_bar(double scale);

  [[nodiscard]] double height() const;
  void draw(Canvas& canvas, Spot corner) const;

 private:
  struct Entry {
    std::string name;
    Sample sample;
    double sample_width = 0;
    Spot offset;
  };

  Canvas ruler_{{1, 1}, 1};  ///< Measures names before the picture's size is known.
  double width_;
  Spot next_;
  std::vector<Entry> entries_;
};

}  // namespace skulk::picture
