#include "server/engine/path/timed/forecast_chunk.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "server/engine/core/growth.hpp"

namespace skulk {
namespace {

/// A view of the full turn takes about as long to cast as this many narrow ones.
constexpr std::size_t kViewsPerTurn = 4;
/// Between two frames, a moving view sees a little beyond both.
constexpr double kRangeMargin = 1.01;

}  // namespace

ForecastChunk::ForecastChunk(const Forecast& forecast, double frame_seconds, std::int64_t index)
    : forecast_(forecast), frame_seconds_(frame_seconds), index_(index) {
  for (const Mover& mover : forecast.movers()) {
    Box eyes;
    std::optional<Vec2> last;
    for (int frame = -1; frame <= kFrames; ++frame) {
      const Vec2 place = mover.patrol.pose_at(time_of(frame)).position;
      if (std::exchange(last, place) != place) eyes.add(forecast.setting().eye_at(place));
    }
    reaches_.push_back({eyes, kRangeMargin * mover.observer.range});
  }
  bytes_ += reaches_.size() * (sizeof(Reach) + sizeof(Once<std::unique_ptr<Track>>));
}

double ForecastChunk::time_of(int frame) const {
  return static_cast<double>(index_ * kFrames + frame) * frame_seconds_;
}

std::size_t ForecastChunk::bytes() const {
  const std::scoped_lock lock(mutex_);
  return bytes_ + (tracks_ ? tracks_->bytes.load() : 0);
}

void ForecastChunk::drop_views() const {
  std::shared_ptr<const Tracks> dropped;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  dropped.swap(tracks_);
}

std::shared_ptr<const ForecastChunk::Tracks> ForecastChunk::tracks() const {
  const std::scoped_lock lock(mutex_);
  if (!tracks_) tracks_ = std::make_shared<const Tracks>(reaches_.size());
  return tracks_;
}

Observer ForecastChunk::posed(std::size_t mover, std::size_t index) const {
  Observer observer = forecast_.movers()[mover].at(time_of(static_cast<int>(index) - 1));
  if (observer.falloff == Falloff::kNone) observer.range *= kRangeMargin;
  return observer;
}

std::unique_ptr<ForecastChunk::Track> ForecastChunk::cast_track(
    std::size_t mover, const CancelCheck& cancelled) const {
  auto made = std::make_unique<Track>();
  std::vector<Observer> poses;
  poses.reserve(made->views.size());
  for (std::size_t i = 0; i < made->views.size(); ++i) poses.push_back(posed(mover, i));
  for (std::size_t first = 0, end = 0; first < poses.size(); first = end) {
    std::size_t headings = 1;
    for (++end; end < poses.size() && poses[end].position == poses[first].position; ++end)
      headings += poses[end] != poses[end - 1] ? 1 : 0;
    const bool turns = headings > kViewsPerTurn;
    for (std::size_t i = first; i < end; ++i) {
      if (i == first || (!turns && poses[i] != poses[i - 1])) {
        throw_if_cancelled(cancelled);
        Observer observer = poses[i];
        if (turns) observer.fov_degrees = 360;
        made->views[i] = forecast_.setting().cast(std::move(observer));
        made->bytes += made->views[i]->bytes();
      } else {
        made->views[i] = made->views[i - 1];
      }
      made->cones[i] = turns ? cone_of(poses[i], made->views[i]->eye()) : made->views[i]->cone();
    }
  }
  return made;
}

const ForecastChunk::Track& ForecastChunk::track(const Tracks& all, std::size_t mover,
                                                 const CancelCheck& cancelled) const {
  if (const auto* known = all.of_mover[mover].peek()) return **known;
  const Track& made = *all.of_mover[mover].get([&] {
    std::unique_ptr<Track> cast = cast_track(mover, cancelled);
    all.bytes += cast->bytes;
    return cast;
  });
  report_growth(made.bytes, cancelled);
  return made;
}

void ForecastChunk::find_views(const Box& box, int frame, Views& views,
                               const CancelCheck& cancelled) const {
  const std::shared_ptr<const Tracks> all = tracks();
  const std::size_t index = frame + 1;
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    const auto& [eyes, range] = reaches_[mover];
    if (!eyes.grown(range).meets(box)) continue;
    const Track& seen = track(*all, mover, cancelled);
    if (seen.views[index]->cone().right == seen.cones[index].right) {
      views.push_back(seen.views[index]);
      continue;
    }
    const auto& narrow = seen.narrow_views.get(
        [] { return std::vector<Once<std::shared_ptr<const View>>>(kFrames + 2); });
    views.push_back(narrow[index].get([&] {
      std::shared_ptr<const View> view = forecast_.setting().cast(posed(mover, index));
      all->bytes += view->bytes();
      return view;
    }));
  }
}

void ForecastChunk::find_visibilities(Vec2 point, const SightDisc& disc, int first,
                                      std::span<double> visibilities,
                                      const CancelCheck& cancelled) const {
  // Overlapping an observer counts as very high visibility, which keeps paths clear of its body.
  constexpr double kOverlap = 8;
  std::ranges::fill(visibilities, 0);
  std::shared_ptr<const Tracks> all;
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    const auto& [eyes, range] = reaches_[mover];
    if (squared(eyes.nearest(point) - point) > squared(range + disc.radius)) continue;
    if (!all) all = tracks();
    const Track& seen = track(*all, mover, cancelled);
    const Observer& observer = forecast_.movers()[mover].observer;
    const double touching = observer.radius > 0 ? squared(observer.radius + disc.radius) : 0;
    // A view that only rotates gives the same visibility while the body stays within its sides.
    const ViewCone* held_in = nullptr;
    double held = 0;
    for (std::size_t i = 0, index = first + 1; i < visibilities.size(); ++i, ++index) {
      const ViewCone& cone = seen.cones[index];
      if (squared(point - cone.eye) < touching) {
        visibilities[i] += kOverlap * observer.intensity;
        continue;
      }
      if (!cone.may_meet(point, disc.radius)) continue;
      const View& view = *seen.views[index];
      if (!cone.holds(point, disc.radius)) {
        if (!view.full_turn()) {
          visibilities[i] += BodyView(view, disc).visibility(point);
          continue;
        }
        if (cone.depth(point) <= 0 && !cone.has_side_in(point, disc.radius)) continue;
      }
      if (held_in == nullptr || held_in->eye != cone.eye)
        held = BodyView(view, disc).visibility(point);
      held_in = &cone;
      visibilities[i] += held;
    }
  }
  const Overlay& overlay = *forecast_.setting().overlay;
  if (overlay.zones().empty() || std::ranges::max(visibilities) == 0) return;
  const double factor = overlay.visibility_factor(point);
  for (double& visibility : visibilities) visibility *= factor;
}

Trace ForecastChunk::trace(Vec2 point, const CancelCheck& cancelled) const {
  std::array<double, kFrames + 2> sums;
  find_visibilities(point, {forecast_.target().sight_radius}, -1, sums, cancelled);
  if (sums == decltype(sums){}) return {};

  auto most = sums;
  const double margin = std::min<double>(forecast_.target().time_margin / frame_seconds_, kFrames);
  for (std::size_t off = 1; off <= static_cast<std::size_t>(margin); ++off) {
    for (std::size_t i = off; i < sums.size(); ++i) most[i] = std::max(most[i], sums[i - off]);
    for (std::size_t i = off; i < sums.size(); ++i)
      most[i - off] = std::max(most[i - off], sums[i]);
  }
  for (std::size_t i = 0; i < sums.size(); ++i) {
    sums[i] += kOffTimeFraction * (most[i] - sums[i]);
  }
  Trace made;
  for (int frame = 0; frame <= kFrames; ++frame)
    made.visibility[frame] = static_cast<float>(sums[frame + 1]);
  for (unsigned frame = 0; frame < kFrames; ++frame) {
    const double now = sums[frame + 1];
    made.masks.lit |= std::uint64_t{now + sums[frame + 2] > 0} << frame;
    made.masks.dips |= (std::uint64_t{sums[frame] > now} & std::uint64_t{now <= sums[frame + 2]})
                       << frame;
  }
  return made;
}

TraceTable& ForecastChunk::traces(Layer layer, const FittedGraph& fitted, std::size_t nodes) const {
  return *traces_[static_cast<int>(layer)][fitted.size_class()].get([&] {
    auto table = std::make_unique<TraceTable>(nodes);
    bytes_ += table->bytes_when_empty();
    return table;
  });
}

void ForecastChunk::trace_into(TraceTable& table, std::size_t node, Vec2 point,
                               const CancelCheck& cancelled) const {
  const std::size_t added = table.add(node, trace(point, cancelled));
  if (added == 0) return;
  bytes_ += added;
  report_growth(added, cancelled);
}

}  // namespace skulk
