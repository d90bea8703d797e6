#include "client/picture/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "client/draw/geometry.hpp"
#include "client/draw/legend.hpp"
#include "client/picture/crowd_overlays.hpp"
#include "client/picture/label_placer.hpp"
#include "client/picture/layers.hpp"

namespace skulk::picture {
namespace {

using namespace draw;

// Points.
constexpr double kLevelSide = 1000;  ///< The level's longer side.
constexpr double kMargin = 16;
constexpr double kLeastLegendWidth = 400;
constexpr double kLegendRowHeight = 26;
constexpr double kLongestScaleBar = 100;

constexpr int kMostAvoidedObstacles = 120;  ///< Among more, no place for a label is clear of them.

LegendEntry scale_bar(double zoom) {
  const double length = round_below(kLongestScaleBar / zoom);
  const auto sample = [](DisplayList& list, const Box& box) {
    const Polyline ends = midline_of(box, 0);
    const Vec2 up{0, -2};
    const Vec2 down{0, 4};
    list.stroke({ends[0] + up, ends[0] + down, ends[1] + down, ends[1] + up}, {{kInk, 1.5}});
  };
  return {fmt::format("{:g} {}", length, length == 1 ? "unit" : "units"), length * zoom, sample};
}

Legend legend_of(const std::deque<Layer>& layers, double zoom, double width) {
  std::vector<LegendEntry> entries;
  for (const Layer& layer : layers) std::ranges::copy(layer.list.legend(), back_inserter(entries));
  entries.push_back(scale_bar(zoom));
  const CairoRenderer ruler({1, 1}, 1);  // The page's size depends on the legend's.
  return lay_out_legend(entries, {width, kLegendRowHeight, 1,
                                  [&](const std::string& text) { return ruler.text_width(text); }});
}

/// `layers` are from the top down, so the labels of the top ones get the better places.
void write_labels(LabelPlacer placer, const std::deque<Layer>& layers, const v1::Environment& level,
                  const CrowdSnapshot& crowd) {
  std::vector<Label> labels;
  std::set<std::string> observers;  // An agent with eyes is an observer too, and is named once.
  for (const Layer& layer : layers) {
    for (const Label& label : layer.list.labels(layer.max_labels)) {
      if (layer.depth == Depth::kObservers) observers.insert(label.text);
      if (layer.depth != Depth::kCrowd || !observers.contains(label.text)) labels.push_back(label);
    }
  }
  for (const CrowdMember& member : crowd.members()) placer.avoid({member.position});
  if (level.obstacles_size() <= kMostAvoidedObstacles) {
    for (const v1::Obstacle& one : level.obstacles()) placer.avoid(closed(rings_of(one).front()));
  }
  placer.write(labels);
}

std::string render_png(const PictureData& data, const Trails& trails, const Findings& findings,
                       const Options& options) {
  CrowdSnapshot crowd(std::make_shared<v1::CrowdChanges>(data.crowd.crowd()), data.crowd.state(),
                      {});
  face_along_trails(crowd, trails);
  std::deque<Layer> layers = build_layers(data, crowd, trails, findings, options);

  const Box bounds = to_box(data.level.bounds());
  const double zoom = kLevelSide / bounds.longer_side();
  const Box room = Box{{}, bounds.size() * zoom}.moved_by({kMargin, kMargin});
  const double width = std::max(room.size().x, kLeastLegendWidth);
  const Legend legend = legend_of(layers, zoom, width);
  const Vec2 page{width + 2 * kMargin, room.max.y + legend.height + kMargin};
  Camera camera{middle_of(bounds), zoom, page, options.y_down};
  camera.pin(middle_of(bounds), middle_of(room));

  CairoRenderer renderer(page, options.size / kLevelSide);
  std::ranges::stable_sort(layers, {}, &Layer::depth);
  for (const Layer& layer : layers) {
    renderer.render(layer.list, camera, layer.clipped() ? std::optional(room) : std::nullopt);
  }
  std::ranges::reverse(layers);
  write_labels({renderer, camera, room}, layers, data.level, crowd);

  const Vec2 corner{kMargin, room.max.y + kMargin / 2};
  renderer.render(legend.samples, Camera::flat(page, corner));
  for (const Label& name : legend.names) renderer.text(corner + name.place, name.text, name.colour);
  return renderer.png();
}

}  // namespace

std::string draw_png(const sdk::Environment& environment, std::span<const Trip> trips,
                     const Options& options) {
  return render_png({environment, trips, {}, options}, {}, {}, options);
}

std::string draw_crowd_png(const sdk::Environment& environment, const Trails& trails,
                           const Options& options) {
  return render_png({environment, {}, environment.get_crowd(), options}, trails, {}, options);
}

std::string draw_findings_png(const sdk::Environment& environment, const Findings& findings,
                              const Options& options) {
  return render_png({environment, {}, environment.get_crowd(), options}, {}, findings, options);
}

}  // namespace skulk::picture
