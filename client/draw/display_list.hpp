#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/draw/shapes.hpp"
#include "skulk/v1/visibility.pb.h"

namespace skulk::draw {

class DisplayList;

struct LineStyle {
  Pen pen;
  Pen under;  ///< A wider line beneath, such as a halo.
};

struct AreaStyle {
  Colour fill = kClear;
  Pen edge;
  Hatch hatch;
};

/// Text that names something. Each program finds room for it in its own way.
struct Label {
  std::string text;
  Colour colour;
  Vec2 place;
  Polyline outline;     ///< Of what is named, unless that is a point.
  bool inside = false;  ///< The text goes on one of the points of `outline`, and not beside it.
};

struct LegendEntry {
  using Sample = std::function<void(DisplayList&, const Box&)>;

  std::string name;
  double width = 0;  ///< Of the sample, in points.
  Sample sample;     ///< Draws the sample into a box, whose +y is down.
};

/// Shapes from the bottom up, with their labels and legend entries. It holds at any zoom.
/// A shape that is added with a name gets a legend entry, once for each name.
class DisplayList {
 public:
  /// No program shows more labels of one list, so the list keeps only one more than this.
  static constexpr std::size_t kMaxLabels = 24;

  void add(Shape shape) { shapes_.push_back(std::move(shape)); }

  void fill(std::vector<Ring> rings, const AreaStyle& style, std::string_view name = {});
  void stroke_all(std::vector<Polyline> lines, const LineStyle& style, std::string_view name = {});
  void stroke(Polyline line, const LineStyle& style, std::string_view name = {});
  void mark(Vec2 place, const Icon& icon, std::string_view name = {});
  /// Stacks the icons from the bottom up.
  void mark(Vec2 place, std::span<const Icon> icons, std::string_view name = {});
  /// Adds a raster on which `peak` has the ramp's full colour, and any value above 0 shows.
  void shade(const v1::MapGrid& grid, std::span<const float> values, float peak, const Ramp& ramp,
             std::string_view name = {});

  void add_label(Label label);

  /// These add a legend entry, and no shape.
  void add_legend(std::string_view name, double width, LegendEntry::Sample sample);
  void add_legend(std::string_view name, const AreaStyle& style);
  void add_legend(std::string_view name, const LineStyle& style);
  void add_legend(std::string_view name, std::span<const Icon> icons, Vec2 facing = {});

  [[nodiscard]] std::span<const Shape> shapes() const { return shapes_; }
  [[nodiscard]] std::span<const LegendEntry> legend() const { return legend_; }

  /// All labels, or none if there are more than `limit`, which is at most kMaxLabels.
  [[nodiscard]] std::span<const Label> labels(std::size_t limit) const {
    return {labels_.data(), labels_.size() <= limit ? labels_.size() : 0};
  }
  [[nodiscard]] bool takes_labels() const { return labels_.size() <= kMaxLabels; }

 private:
  [[nodiscard]] bool is_new(std::string_view name) const;

  std::vector<Shape> shapes_;
  std::vector<Label> labels_;
  std::vector<LegendEntry> legend_;
};

}  // namespace skulk::draw
