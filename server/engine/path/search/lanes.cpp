#include "server/engine/path/search/lanes.hpp"

#include <cmath>

namespace skulk {
namespace {

constexpr Vec2 kEighthTurnRight{std::numbers::sqrt2 / 2, -std::numbers::sqrt2 / 2};
/// Finely drawn zones get no more lanes once a box has this many points.
constexpr std::size_t kMostFeaturePoints = 400;
/// A view with more shadow edges than this for each spacing of its size is finer than the graph.
constexpr double kShadowsPerSpacing = 0.6;

class LaneBuilder {
 public:
  LaneBuilder(const QueryContext& context, const AgentParams& params, const Box& box,
              std::vector<LanePoint>& points)
      : context_(context), body_(params.body), box_(box), points_(points) {}

  void add_view(const View& view) {
    const double offset = context_.disc.radius + margin_;
    const Observer& observer = view.observer();
    pitch_ = lane_pitch(context_, observer.range);
    const bool is_short = pitch_ < context_.graph.spacing();
    const Box near = view.box().grown(is_short ? offset + pitch_ : offset);
    if (!near.meets(box_) || observer.intensity == 0) return;
    if (is_short || body_.radius > context_.graph.spacing() / 2) {
      lined_.add_box(near);
      wall_pitch_ = std::min(wall_pitch_, pitch_);
    } else if (is_broken_up(view)) {
      line_edges_of(view);
    }

    const BodyView own(view, {context_.disc.radius});
    own_ = &own;
    // Where visibility falls off to 0, a fine graph needs no lane along the range limit.
    const bool rounds_range = observer.falloff == Falloff::kNone || is_short;
    for (const OpenEdge& edge : view.border().edges) {
      if (edge.length == 0) continue;
      add_side({view.eye() + edge.from, edge.along, edge.length}, offset, [&](Vec2 end) {
        return rounds_range || squared(end - view.eye()) < squared(0.99 * observer.range);
      });
    }
    for (const OpenArc& arc : view.border().arcs) {
      if (rounds_range) add_arc(view.eye(), observer.range + offset, arc);
    }
    own_ = nullptr;
  }

  /// A moving view can have its edges anywhere, so its whole area gets a grid of points.
  void add_patrols() {
    std::vector<const PatrolArea*> near;
    for (const PatrolArea& area : context_.patrols) {
      const double pitch = lane_pitch(context_, area.range);
      const Box whole = box_of({area.from, area.to}).grown(reach_of(area));
      if (!whole.meets(box_)) continue;
      lined_.add_box(whole);
      wall_pitch_ = std::min(wall_pitch_, pitch);
      const Vec2 first = box_.nearest(whole.min) / pitch;
      const Vec2 last = box_.nearest(whole.max) / pitch;
      for (double row = std::ceil(first.y); row < last.y; ++row) {
        for (double column = std::ceil(first.x); column < last.x; ++column) {
          const Vec2 point = Vec2{column, row} * pitch;
          const auto holds = [&](const PatrolArea* some) {
            return Segment{some->from, some->to}.squared_distance(point) < squared(reach_of(*some));
          };
          if (holds(&area) && std::ranges::none_of(near, holds)) offer({point});
        }
      }
      near.push_back(&area);
    }
  }

  /// Call after adding the views. The least exposed route past a view often runs along a wall,
  /// where the level's graph has too few nodes for a short view, a wide body, or the gaps between
  /// small obstacles.
  void add_walls() {
    if (wall_pitch_ == kInfinity) return;
    pitch_ = wall_pitch_;
    const Vec2 middle = lerp(box_.min, box_.max, 0.5);
    Walls walls;
    context_.corridors.walls().gather(middle, middle, body_.radius + margin_,
                                      length(box_.size()) / 2, walls);
    for (const Segment& wall : walls) {
      const double size = distance(wall.from, wall.to);
      if (size < pitch_ / 4 || !needs_lane(wall)) continue;
      add_side({wall.to, (wall.from - wall.to) / size, size}, body_.radius + margin_,
               [&](Vec2 end) { return end == wall.to; });
    }
  }

  void add_body(const ObserverBody& other) {
    constexpr int kPoints = 8;
    Vec2 spoke{other.radius + body_.radius + margin_, 0};
    for (int i = 0; i < kPoints; ++i, spoke = rotated(spoke, kEighthTurnRight)) {
      offer({other.center + spoke, {}, other.center});
    }
  }

  void add_features() {
    const Overlay& overlay = context_.nav.overlay();
    if (overlay.bare(box_.grown(body_.radius + margin_))) return;
    Overlay::Lines lines;
    overlay.find_lines(box_.grown(body_.radius + margin_), lines);
    pitch_ = context_.graph.spacing();
    const std::size_t most = points_.size() + kMostFeaturePoints;
    for (const Overlay::Line* line : lines) {
      if (points_.size() > most) return;
      if (line->is_door) {
        const Door& door = overlay.doors()[line->owner];
        if (door.state == DoorState::kOpen && door.tags.empty()) continue;
        add_both_sides(line->segment, body_.radius + margin_);
        continue;
      }
      const Zone& zone = overlay.zones()[line->owner];
      const bool tagged = !zone.tags.empty();
      if (tagged) add_both_sides(line->segment, body_.radius + margin_);
      if (tagged || zone.cost_factor != 1 || zone.visibility_factor != 1) {
        add_both_sides(line->segment, margin_);
      }
    }
  }

 private:
  [[nodiscard]] bool is_broken_up(const View& view) const {
    const double spacing = context_.graph.spacing();
    const auto is_long = [&](const OpenEdge& edge) { return edge.length > spacing; };
    const auto shadows = static_cast<double>(std::ranges::count_if(view.border().edges, is_long));
    return shadows * spacing > kShadowsPerSpacing * view.box().longer_side();
  }

  /// Asks for lanes along the walls that are beside a view's open edges.
  void line_edges_of(const View& view) {
    const Vec2 middle = lerp(box_.min, box_.max, 0.5) - view.eye();
    for (const OpenEdge& edge : view.border().edges) {
      if (!edge.may_be_near(middle, middle, length(box_.size()) / 2 + beside_edge_)) continue;
      lined_edges_.push_back({view.eye() + edge.from, edge.along, edge.length});
      wall_pitch_ = std::min(wall_pitch_, pitch_);
    }
  }

  [[nodiscard]] bool needs_lane(const Segment& wall) const {
    return box_of(wall).grown(body_.radius).meets(lined_) ||
           std::ranges::any_of(lined_edges_, [&](const OpenEdge& edge) {
             return edge.may_be_near(wall.from, wall.to, beside_edge_);
           });
  }

  /// The reach of an area's grid: far enough that some of its points are never seen.
  [[nodiscard]] double reach_of(const PatrolArea& area) const {
    return area.range + context_.disc.radius + 1.5 * lane_pitch(context_, area.range);
  }

  void offer(LanePoint lane) {
    const Vec2 point = lane.point;
    if (!box_.contains(point)) return;
    const WallIndex& walls = context_.corridors.walls();
    if (!walls.may_be_free(point)) return;
    lane.clearance = walls.clearance(point, body_.radius + kLaneReach * context_.graph.spacing());
    if (lane.clearance < body_.radius || (own_ != nullptr && own_->visibility(point) > 0)) return;
    points_.push_back(lane);
  }

  /// Adds points on the right of an edge, and round each end for which `rounds(end)` holds.
  template <typename Rounds>
  void add_side(const OpenEdge& edge, double offset, const Rounds& rounds) {
    if (!box_of({edge.from, edge.to()}).meets(box_.grown(offset))) return;
    const Vec2 aside = -left_of(edge.along) * offset;
    // A door or a zone may reach far beyond the level, by more steps than an int holds.
    const double steps = std::max(std::ceil(edge.length / pitch_), 2.0);
    const double step = edge.length / steps;
    const double middle = edge.local(lerp(box_.min, box_.max, 0.5)).x;
    const double reach = length(box_.size()) / 2;
    const double first = std::floor(std::max((middle - reach) / step, 1.0));
    const double count = std::floor(std::clamp((middle + reach) / step, 0.0, steps - 1)) - first;
    for (int i = 0; i <= count; ++i) {
      offer({edge.from + edge.along * (step * (first + i)) + aside, edge.along});
    }
    for (const auto& [end, onwards] : {std::pair(edge.from, -offset), {edge.to(), offset}}) {
      offer({end + aside, edge.along, end});
      if (!rounds(end)) continue;
      const Vec2 ahead = edge.along * onwards;
      offer({end + (aside + ahead) * kEighthTurnRight.x, {}, end});
      offer({end + ahead, {}, end});
    }
  }

  void add_both_sides(const Segment& line, double offset) {
    const double size = distance(line.from, line.to);
    if (size == 0) return;
    const Vec2 along = (line.to - line.from) / size;
    const auto always = [](Vec2 /*end*/) { return true; };
    add_side({line.from, along, size}, offset, always);
    add_side({line.to, -along, size}, offset, always);
  }

  void add_arc(Vec2 center, double radius, const OpenArc& arc) {
    if (squared(box_.nearest(center) - center) > squared(radius)) return;
    const double angle = angle_between(arc.right, arc.left);
    const int steps = static_cast<int>(angle * std::max(radius / pitch_, 2.0)) + 1;
    const Vec2 turn = direction(angle / steps);
    Vec2 spoke = arc.right * radius;
    for (int i = 0; i <= steps; ++i, spoke = rotated(spoke, turn))
      offer({center + spoke, {}, center});
  }

  const QueryContext& context_;
  Body body_;
  Box box_;
  std::vector<LanePoint>& points_;
  double margin_ = 2 * safety_margin(context_);
  double pitch_ = 0;                   ///< The point spacing of the lanes being added.
  const BodyView* own_ = nullptr;      ///< The view that those lanes outline, if any.
  Box lined_;                          ///< Bounds of the views whose walls need lanes.
  std::vector<OpenEdge> lined_edges_;  ///< Walls within `beside_edge_` of these need lanes too.
  double beside_edge_ = context_.disc.radius + context_.graph.spacing() / 2;
  double wall_pitch_ = kInfinity;
};

}  // namespace

double safety_margin(const QueryContext& context) {
  const double spacing = context.graph.spacing();
  return std::max(std::clamp(context.disc.radius / 64, spacing / 65536, spacing / 512),
                  4 * context.corridors.axis().step());
}

std::span<const LanePoint> lane_points(const QueryContext& context, const AgentParams& params,
                                       const Box& box) {
  thread_local std::vector<LanePoint> points;
  points.clear();
  LaneBuilder builder(context, params, box, points);
  if (params.stealth_weight > 0) {
    for (const auto& view : context.visibility_field.views()) builder.add_view(*view);
    builder.add_patrols();
    builder.add_walls();
  }
  for (const ObserverBody& body : context.bodies) {
    if (box.grown(2 * (body.radius + params.body.radius)).contains(body.center)) {
      builder.add_body(body);
    }
  }
  builder.add_features();
  return points;
}

// The corners of a polygon whose sides touch the circle.
void append_round(Vec2 center, Vec2 from, Vec2 to, double margin, Polyline& line) {
  const double angle = angle_between(from - center, to - center);
  const double longest = std::sqrt(8 * margin / distance(center, from));
  const int steps = static_cast<int>(std::min(std::abs(angle) / longest, 64.0)) + 1;
  const Vec2 half_turn = direction(angle / (2 * steps));
  const Vec2 turn = rotated(half_turn, half_turn);
  Vec2 spoke = rotated(from - center, half_turn) / half_turn.x;
  for (int i = 0; i < steps; ++i, spoke = rotated(spoke, turn)) line.push_back(center + spoke);
  line.push_back(to);
}

}  // namespace skulk
