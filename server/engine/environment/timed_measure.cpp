#include "server/engine/environment/timed_measure.hpp"

#include <fmt/format.h>

#include "server/engine/core/error.hpp"
#include "server/engine/environment/mover_visibility.hpp"
#include "server/engine/path/timed/forecast.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMostParts = 4'000'000;

/// A part of a path within which the zones' visibility factor is constant.
struct Span {
  Stride stride;
  Box box;
  double from_distance = 0, to_distance = 0;
  double factor = 1;
};

/// The spans in which the agent can be seen. An agent on a link cannot be seen.
std::vector<Span> spans_of(const Path& path, const Overlay& overlay) {
  std::vector<Span> spans;
  auto link = path.links.begin();
  double along = 0;
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const Stride leg{{path.points[i - 1], path.points[i]}, path.times[i - 1], path.times[i]};
    const double size = distance(leg.line.from, leg.line.to);
    const auto add = [&](double from, double to, double factor) {
      const Stride stride = leg.part({from, to});
      if (factor == 0 || stride.to_time <= stride.from_time) return;
      spans.push_back(
          {stride, box_of(stride.line), along + from * size, along + to * size, factor});
    };
    if (link != path.links.end() && link->point_index == i - 1) {
      ++link;
    } else if (overlay.zones().empty()) {
      add(0, 1, 1);
    } else {
      overlay.visit_pieces(leg.line.from, leg.line.to,
                           [&](double from, double to, const Overlay::ZoneIds& zones) {
                             add(from, to, overlay.visibility_factor(zones));
                           });
    }
    along += size;
  }
  return spans;
}

/// Splits the spans that a mover may see into parts in which its pose changes little, and visits
/// them in order.
void visit_parts(const MoverVisibility& mover_visibility, const std::vector<Span>& spans,
                 const CancelCheck& cancelled, const auto& visit) {
  std::size_t count = 0;
  for (const Span& span : spans) {
    if (!mover_visibility.reach().meets(span.box)) continue;
    const Stride& stride = span.stride;
    const double seconds = stride.to_time - stride.from_time;
    for (double time = stride.from_time; time < stride.to_time;) {
      if (count++ % 4 == 0) throw_if_cancelled(cancelled);
      const double end = mover_visibility.part_end(stride, time);
      visit(span,
            stride.part({(time - stride.from_time) / seconds, (end - stride.from_time) / seconds}));
      time = end;
    }
  }
}

/// Merges glimpses into sightings. Each observer's glimpses must be noted together, and in order.
class SightingLog {
 public:
  SightingLog(const Path& path, double speed)
      : speed_(speed), rounding_(1e-7 * (path.times.back() - path.times.front())) {}

  void note(const std::string& id, const Span& span, const Stride& part,
            const std::vector<Glimpse>& glimpses) {
    const auto distance_at = [&](double time) {
      const Stride& whole = span.stride;
      return std::lerp(span.from_distance, span.to_distance,
                       (time - whole.from_time) / (whole.to_time - whole.from_time));
    };
    for (const auto& [interval, visibility] : glimpses) {
      const double from = part.time(interval.from);
      const double to = part.time(interval.to);
      if (sightings_.empty() || sightings_.back().observer_id != id ||
          from - sightings_.back().to_time > rounding_) {
        sightings_.push_back(
            {.observer_id = id, .from_distance = distance_at(from), .from_time = from});
      }
      sightings_.back().to_distance = distance_at(to);
      sightings_.back().to_time = to;
      sightings_.back().exposure += span.factor * visibility * speed_ * (to - from);
    }
  }

  [[nodiscard]] std::vector<Sighting> close() && {
    std::ranges::stable_sort(sightings_, {}, &Sighting::from_time);
    return std::move(sightings_);
  }

 private:
  double speed_;
  double rounding_;
  std::vector<Sighting> sightings_;
};

}  // namespace

void measure_in_time(const PredictedVisibility& prediction, const PathQuery& query,
                     const CancelCheck& cancelled, Path& path) {
  const LevelState& level_state = *prediction.still->level_state();
  const std::vector<Span> spans = spans_of(path, level_state.overlay());
  const ObserverFilter observer_filter = query.profile.observer_filter.for_body(query.radius);
  const SightDisc disc =
      level_state.disc_of(query.profile, query.radius, *observer_filter.sight_radius);
  const Box whole = Box::around(path.points).grown(disc.radius);
  SightingLog sighting_log(path, query.timing->speed);
  std::vector<Glimpse> glimpses;
  for (const auto& view : prediction.still->visibility_field().views()) {
    if (!view->box().meets(whole) || view->observer().intensity == 0) continue;
    throw_if_cancelled(cancelled);
    for (const Span& span : spans) {
      glimpses.clear();
      if (view->box().meets(span.box.grown(disc.radius)))
        add_glimpses(*view, disc, span.stride, glimpses);
      sighting_log.note(view->observer().id, span, span.stride, glimpses);
    }
  }

  std::size_t parts = 0;
  for (const Mover& mover :
       prediction.moving ? prediction.moving->movers() : std::span<const Mover>()) {
    MoverVisibility mover_visibility(mover, level_state, observer_filter.stance, disc, cancelled);
    // Counting is far quicker than measuring, so check the limit first.
    visit_parts(
        mover_visibility, spans, cancelled, [&](const Span& /*span*/, const Stride& /*part*/) {
          if (++parts <= kMostParts) return;
          throw LimitExceeded(
              "speed",
              fmt::format(
                  "at {} the path lasts for more than {} moves of the observers, such as '{}'",
                  query.timing->speed, kMostParts, mover.observer.id));
        });
    visit_parts(mover_visibility, spans, cancelled, [&](const Span& span, const Stride& part) {
      glimpses.clear();
      mover_visibility.add_glimpses(part, glimpses);
      sighting_log.note(mover.observer.id, span, part, glimpses);
    });
  }

  path.sightings = std::move(sighting_log).close();
  path.cost -= query.stealth_weight * std::exchange(path.exposure, 0);
  for (const Sighting& sighting : path.sightings) path.exposure += sighting.exposure;
  path.cost += query.stealth_weight * path.exposure;
}

}  // namespace skulk
