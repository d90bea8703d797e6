#include "server/engine/path/timed/forecast_chunk.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace skulk {
namespace {

constexpr ForecastChunk::Trace kAlwaysDark;
constexpr std::size_t kUsualViewBytes = 1200;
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

ForecastChunk::~ForecastChunk() {
  for (const auto& layer : traces_) {
    for (const auto& size_class : layer) {
      if (size_class.peek() == nullptr) continue;
      for (const Slot& slot : **size_class.peek()) {
        if (slot.trace != &kAlwaysDark) delete slot.trace;
      }
    }
  }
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

const ForecastChunk::Track& ForecastChunk::track(const Tracks& all, std::size_t mover,
                                                 const CancelCheck& cancelled) const {
  return *all.of_mover[mover].get([&] {
    auto made = std::make_unique<Track>();
    std::size_t bytes = sizeof(Track);
    made->radius = forecast_.movers()[mover].observer.radius;
    for (int i = 0; i < kFrames + 2; ++i) {
      throw_if_cancelled(cancelled);
      Observer posed = forecast_.movers()[mover].at(time_of(i - 1));
      if (posed.falloff == Falloff::kNone) posed.range *= kRangeMargin;
      const bool unmoved = i > 0 && made->views[i - 1]->observer() == posed;
      made->views[i] = unmoved ? made->views[i - 1] : forecast_.setting().cast(std::move(posed));
      made->cones[i] = made->views[i]->cone();
      if (!unmoved) bytes += kUsualViewBytes;
    }
    all.bytes += bytes;
    return made;
  });
}

void ForecastChunk::find_views(const Box& box, int frame, Views& views,
                               const CancelCheck& cancelled) const {
  const std::shared_ptr<const Tracks> all = tracks();
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    const auto& [eyes, range] = reaches_[mover];
    if (eyes.grown(range).meets(box))
      views.push_back(track(*all, mover, cancelled).views[frame + 1]);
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
    const double touching = seen.radius > 0 ? squared(seen.radius + disc.radius) : 0;
    // A view that only rotates gives the same visibility while the body stays within its sides.
    const ViewCone* held_in = nullptr;
    double held = 0;
    for (std::size_t i = 0, index = first + 1; i < visibilities.size(); ++i, ++index) {
      const ViewCone& cone = seen.cones[index];
      const auto exactly = [&] { return BodyView(*seen.views[index], disc).visibility(point); };
      if (squared(point - cone.eye) < touching) {
        visibilities[i] += kOverlap * seen.views[index]->observer().intensity;
      } else if (cone.holds(point, disc.radius)) {
        if (held_in == nullptr || held_in->eye != cone.eye) held = exactly();
        held_in = &cone;
        visibilities[i] += held;
      } else if (cone.may_meet(point, disc.radius)) {
        visibilities[i] += exactly();
      }
    }
  }
  const Overlay& overlay = *forecast_.setting().overlay;
  if (overlay.zones().empty() || std::ranges::max(visibilities) == 0) return;
  const double factor = overlay.visibility_factor(point);
  for (double& visibility : visibilities) visibility *= factor;
}

ForecastChunk::Trace ForecastChunk::trace(Vec2 point, const CancelCheck& cancelled) const {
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

ForecastChunk::Traces& ForecastChunk::traces(Layer layer, const FittedGraph& fitted,
                                             std::size_t nodes) const {
  return *traces_[static_cast<int>(layer)][fitted.size_class()].get([&] {
    bytes_ += nodes * sizeof(Traces::value_type);
    return std::make_unique<Traces>(nodes);
  });
}

const ForecastChunk::Trace& ForecastChunk::trace_into(Slot& slot, Vec2 point,
                                                      const CancelCheck& cancelled) const {
  const Trace made = trace(point, cancelled);
  if (made.masks.lit == 0 && made.masks.dips == 0) {
    slot.trace.store(&kAlwaysDark, std::memory_order_release);
    return kAlwaysDark;
  }
  slot.lit.store(made.masks.lit, std::memory_order_relaxed);
  slot.dips.store(made.masks.dips, std::memory_order_relaxed);
  auto mine = std::make_unique<const Trace>(made);
  const Trace* theirs = nullptr;
  if (!slot.trace.compare_exchange_strong(theirs, mine.get())) return *theirs;
  bytes_ += sizeof(Trace);
  return *mine.release();
}

}  // namespace skulk
