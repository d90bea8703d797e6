#include "server/engine/timed/reel.hpp"

#include <optional>
#include <utility>

namespace skulk {
namespace {

constexpr Reel::Trace kAlwaysDark;
constexpr std::size_t kUsualViewBytes = 1200;
/// Between two frames, a view that moves on sees a little beyond both.
constexpr double kRangeMargin = 1.01;

}  // namespace

Reel::Reel(const Forecast& forecast, double frame_seconds, std::int64_t index)
    : forecast_(forecast),
      frame_seconds_(frame_seconds),
      index_(index),
      tracks_(forecast.movers().size()) {
  for (const Mover& mover : forecast.movers()) {
    Box eyes;
    std::optional<Vec2> last;
    for (int frame = -1; frame <= kFrames; ++frame) {
      const Vec2 place = mover.patrol.pose_at(time_of(frame)).position;
      if (std::exchange(last, place) != place) eyes.add(forecast.setting().eye_at(place));
    }
    reaches_.push_back(eyes.grown(kRangeMargin * mover.observer.range));
  }
  bytes_ += reaches_.size() * (sizeof(Box) + sizeof(tracks_[0]));
}

Reel::~Reel() {
  for (const auto& layer : traces_) {
    for (const auto& size_class : layer) {
      if (size_class.peek() == nullptr) continue;
      for (const Slot& slot : **size_class.peek()) {
        if (slot.trace != &kAlwaysDark) delete slot.trace;
      }
    }
  }
}

double Reel::time_of(int frame) const {
  return static_cast<double>(index_ * kFrames + frame) * frame_seconds_;
}

const Reel::Track& Reel::track(std::size_t mover) const {
  return *tracks_[mover].get([&] {
    auto made = std::make_unique<Track>();
    made->radius = forecast_.movers()[mover].observer.radius;
    for (int i = 0; i < kFrames + 2; ++i) {
      Observer posed = forecast_.movers()[mover].at(time_of(i - 1));
      if (posed.falloff == Falloff::kNone) posed.range *= kRangeMargin;
      const bool unmoved = i > 0 && made->views[i - 1]->observer() == posed;
      made->views[i] = unmoved ? made->views[i - 1] : forecast_.setting().cast(std::move(posed));
      made->cones[i] = made->views[i]->cone();
      if (!unmoved) bytes_ += kUsualViewBytes;
    }
    bytes_ += sizeof(Track);
    return made;
  });
}

void Reel::find_views(const Box& box, int frame, std::vector<const View*>& views) const {
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    if (reaches_[mover].meets(box)) views.push_back(track(mover).views[frame + 1].get());
  }
}

double Reel::zone_factor(Vec2 point) const {
  const Overlay& overlay = *forecast_.setting().overlay;
  return overlay.zones().empty() ? 1 : overlay.visibility_factor(point);
}

// To overlap an observer counts as being seen very well, which keeps paths clear of its body.
double Reel::visibility(const Track& track, std::size_t index, Vec2 point, const SightDisc& disc) {
  constexpr double kOverlap = 8;
  const ViewCone& cone = track.cones[index];
  if (track.radius > 0 && squared(point - cone.eye) < squared(track.radius + disc.radius)) {
    return kOverlap * track.views[index]->observer().intensity;
  }
  return cone.may_meet(point, disc.radius) ? BodyView(*track.views[index], disc).visibility(point)
                                           : 0;
}

double Reel::light(Vec2 point, int frame, const SightDisc& disc) const {
  const Box place = Box{point, point}.grown(disc.radius);
  double sum = 0;
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    if (reaches_[mover].meets(place)) sum += visibility(track(mover), frame + 1, point, disc);
  }
  return sum > 0 ? sum * zone_factor(point) : 0;
}

Reel::Trace Reel::trace(Vec2 point) const {
  const SightDisc disc{forecast_.target().sight_radius};
  std::array<double, kFrames + 2> sums{};
  for (std::size_t mover = 0; mover < reaches_.size(); ++mover) {
    if (!reaches_[mover].grown(disc.radius).contains(point)) continue;
    const Track& seen = track(mover);
    double last = 0;
    bool was_inside = false;
    for (std::size_t i = 0; i < sums.size(); ++i) {
      // A view that only turns sees the same of a body that stays within its sides.
      const bool inside = seen.cones[i].depth(point) > disc.radius;
      const bool same =
          i > 0 && (seen.views[i] == seen.views[i - 1] ||
                    (inside && was_inside && seen.cones[i].eye == seen.cones[i - 1].eye));
      if (!same) last = visibility(seen, i, point, disc);
      was_inside = inside;
      sums[i] += last;
    }
  }
  if (sums == decltype(sums){}) return {};
  Trace made;
  const double factor = zone_factor(point);
  const auto on_time = sums;
  const auto margin = static_cast<std::size_t>(
      std::min<double>(forecast_.target().time_margin / frame_seconds_, kFrames));
  for (std::size_t i = 0; i < sums.size(); ++i) {
    const double most = *std::max_element(on_time.begin() + (i - std::min(i, margin)),
                                          on_time.begin() + std::min(i + margin + 1, sums.size()));
    sums[i] = factor * (on_time[i] + kOffTimeShare * (most - on_time[i]));
  }
  for (int frame = 0; frame <= kFrames; ++frame) {
    made.light[frame] = static_cast<float>(sums[frame + 1]);
    if (frame == kFrames) break;
    const std::uint64_t bit = std::uint64_t{1} << frame;
    if (sums[frame + 1] + sums[frame + 2] > 0) made.masks.lit |= bit;
    if (sums[frame] > sums[frame + 1] && sums[frame + 1] <= sums[frame + 2]) made.masks.dips |= bit;
  }
  return made;
}

Reel::Traces& Reel::traces(Layer layer, const FittedGraph& fitted, std::size_t nodes) const {
  return *traces_[static_cast<int>(layer)][fitted.size_class()].get([&] {
    bytes_ += nodes * sizeof(Traces::value_type);
    return std::make_unique<Traces>(nodes);
  });
}

const Reel::Trace& Reel::trace_into(Slot& slot, Vec2 point) const {
  const Trace made = trace(point);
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
