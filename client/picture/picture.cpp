#include "client/picture/picture.hpp"

#include <algorithm>

#include "client/picture/crowd_layers.hpp"
#include "client/picture/field_layer.hpp"
#include "client/picture/findings_layer.hpp"
#include "client/picture/key.hpp"
#include "client/picture/layers.hpp"
#include "client/picture/marks.hpp"
#include "client/picture/names.hpp"
#include "client/picture/probability_layer.hpp"
#include "client/picture/samples.hpp"

namespace skulk::picture {
namespace {

std::string draw(const Subject& subject, const Trails& trails, const Findings& findings,
                 const Options& options) {
  constexpr double kLeastLegendWidth = 400;  // Page units.
  const Frame frame(subject.level.bounds(), options.y_down);
  const CrowdLayers crowd(frame, subject.crowd, trails);
  const FieldLayer field(frame, subject.field);
  const ProbabilityLayer probability(frame, subject.probability);
  const FindingsLayer found(frame, findings);
  const double width = std::max(frame.end().x - kMargin, kLeastLegendWidth);
  Legend legend(width);
  explain(subject, legend);
  if (!options.threats.empty()) legend.add("threat", point_sample(mark_threat), 20);
  if (!options.targets.empty()) legend.add("target", point_sample(mark_target), 20);
  crowd.explain(legend);
  field.explain(legend, options.field);
  probability.explain(legend, options);
  found.explain(legend);
  legend.add_scale_bar(frame.scale());

  Canvas canvas({width + 2 * kMargin, frame.end().y + legend.height() + kMargin},
                options.size / kLevelSide);
  Layers layers(canvas, frame, subject);
  const Line border = frame.border();
  canvas.fill({&border, 1}, kFloor);
  canvas.clip(border);
  found.blind_spots(canvas);
  layers.visibility();
  probability.cells(canvas);
  layers.zones();
  layers.cones();
  field.contours(canvas);
  field.arrows(canvas);
  layers.graph();
  layers.axis();
  layers.obstacles();
  layers.patrols();
  layers.links();
  crowd.trails(canvas);
  crowd.attack_rings(canvas);
  canvas.unclip();
  canvas.outline({&border, 1}, {kInk, 1.5});
  layers.paths();
  canvas.clip(border);
  layers.link_ends();
  layers.doors();
  found.incidents(canvas);
  crowd.goals(canvas);
  crowd.members(canvas);
  canvas.unclip();
  layers.path_ends();
  for (const v1::Point& threat : options.threats) mark_threat(canvas, frame.spot(threat));
  for (const v1::Point& target : options.targets) mark_target(canvas, frame.spot(target));
  layers.observers();
  write_names(canvas, frame, subject, crowd);
  legend.draw(canvas, {kMargin, frame.end().y + kMargin / 2});
  return canvas.png();
}

}  // namespace

std::string draw_png(const sdk::Environment& environment, std::span<const Trip> trips,
                     const Options& options) {
  return draw(Subject(environment, trips, {}, options), {}, {}, options);
}

std::string draw_crowd_png(const sdk::Environment& environment, const Trails& trails,
                           const Options& options) {
  return draw(Subject(environment, {}, environment.get_crowd(), options), trails, {}, options);
}

std::string draw_findings_png(const sdk::Environment& environment, const Findings& findings,
                              const Options& options) {
  return draw(Subject(environment, {}, environment.get_crowd(), options), {}, findings, options);
}

}  // namespace skulk::picture
