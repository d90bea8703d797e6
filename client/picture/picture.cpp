#include "client/picture/picture.hpp"

#include <algorithm>

#include "client/picture/key.hpp"
#include "client/picture/layers.hpp"
#include "client/picture/marks.hpp"
#include "client/picture/names.hpp"

namespace skulk::picture {

std::string draw_png(const sdk::Environment& environment, std::span<const Trip> trips,
                     const Options& options) {
  constexpr double kLeastLegendWidth = 400;  // Page units.
  const Subject subject(environment, trips, options);
  const Frame frame(subject.level.bounds(), options.y_down);
  const double width = std::max(frame.end().x - kMargin, kLeastLegendWidth);
  Legend legend(width);
  explain(subject, legend);
  legend.add_scale_bar(frame.scale());

  Canvas canvas({width + 2 * kMargin, frame.end().y + legend.height() + kMargin},
                options.size / kLevelSide);
  Layers layers(canvas, frame, subject);
  const Line border = frame.border();
  canvas.fill({&border, 1}, kFloor);
  canvas.clip(border);
  layers.visibility();
  layers.zones();
  layers.cones();
  layers.graph();
  layers.axis();
  layers.obstacles();
  layers.patrols();
  layers.links();
  canvas.unclip();
  canvas.outline({&border, 1}, {kInk, 1.5});
  layers.paths();
  canvas.clip(border);
  layers.link_ends();
  layers.doors();
  canvas.unclip();
  layers.path_ends();
  layers.observers();
  write_names(canvas, frame, subject);
  legend.draw(canvas, {kMargin, frame.end().y + kMargin / 2});
  return canvas.png();
}

}  // namespace skulk::picture
